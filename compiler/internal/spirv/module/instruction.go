package module

import (
	"fmt"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// An Instruction raises a fault when it is asked for an operand that it lacks.
type Instruction struct{ spv.Instruction }

// String names the instruction, for faults.
func (in *Instruction) String() string {
	if in.Result != 0 {
		return fmt.Sprintf("%s %%%d", in.Op, in.Result)
	}
	return in.Op.String()
}

// Invalid returns a fault in the instruction.
func (in *Instruction) Invalid(cause string) *fault.Error {
	return fault.Invalid.Errorf("%s: %s", in.String(), cause)
}

// Unsupported returns the fault for an instruction that is not translated.
func (in *Instruction) Unsupported() *fault.Error {
	if capability := in.Op.Info().Capability; capability != "" {
		return fault.Unsupported.Errorf("%s (capability %s)", in.Op, capability)
	}
	return fault.Unsupported.Errorf("%s", in.Op)
}

// Word returns operand i.
func (in *Instruction) Word(i int) uint32 {
	if i >= len(in.Operands) {
		panic(in.Invalid("too few operands"))
	}
	return in.Operands[i]
}

// ID returns an operand that is an ID, and so is not zero.
func (in *Instruction) ID(i int) uint32 {
	if in.Word(i) == 0 {
		panic(in.Invalid("ID 0"))
	}
	return in.Operands[i]
}
