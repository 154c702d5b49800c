package isa

import (
	"fmt"
	"strings"
)

// A Delay is the constant of s_delay_alu, which lets other waves issue while one would
// stall in an ALU. It has a cause for the next instruction, and perhaps a second for
// the same or a later one. A wrong delay costs only time.
type Delay uint16

// A cause is one of these, plus a distance from one up to a limit.
const (
	DelayVector         Delay = 0 // the result of an earlier vector instruction
	DelayTranscendental Delay = 4 // of an earlier transcendental one
	DelayScalar         Delay = 8 // some cycles of the scalar unit

	MaxVectorDelay, MaxTranscendentalDelay, MaxScalarDelay = 4, 3, 3
	// MaxDelaySkip is how far after the first the second cause's instruction can be.
	MaxDelaySkip = 5
)

// Then adds a second cause, for the instruction that is so many after the first's.
func (d Delay) Then(skip int, cause Delay) Delay { return d | Delay(skip)<<4 | cause<<7 }

var (
	delayCauses = [16]string{
		"NO_DEP", "VALU_DEP_1", "VALU_DEP_2", "VALU_DEP_3", "VALU_DEP_4", "TRANS32_DEP_1", "TRANS32_DEP_2", "TRANS32_DEP_3",
		"FMA_ACCUM_CYCLE_1", "SALU_CYCLE_1", "SALU_CYCLE_2", "SALU_CYCLE_3",
	}
	delaySkips = [8]string{"SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"}
)

// String returns the constant as assemblers write it.
func (d Delay) String() string {
	var fields []string
	add := func(name string, value Delay, names []string) {
		if value != 0 {
			fields = append(fields, fmt.Sprintf("%s(%s)", name, names[value]))
		}
	}
	add("instid0", d&15, delayCauses[:])
	add("instskip", d>>4&7, delaySkips[:])
	add("instid1", d>>7&15, delayCauses[:])
	if fields == nil {
		return "0"
	}
	return strings.Join(fields, " | ")
}
