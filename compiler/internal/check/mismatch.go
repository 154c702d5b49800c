package check

import (
	"fmt"
	"math"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// BackEnd is the pass that is blamed when machine code differs from the final IR.
const BackEnd = "the back end"

// A Mismatch is the first wrong result of a miscompiled shader.
type Mismatch struct {
	Seed uint64
	// Failure says why the code did not run to its end. If it did, Output names
	// the wrong result.
	Failure   string
	Output    string
	Lane      int // -1 for memory that no lane should have written
	Want, Got string
	// Pass is the first after which the result is wrong.
	Pass string
	// Rules lists those that the pass applied, as "file:line: name". If leaving
	// out a single one puts the result right, it lists only such rules.
	Rules []string
}

func (m *Mismatch) String() string {
	text := m.Failure
	if text == "" {
		lane := ""
		if m.Lane >= 0 {
			lane = fmt.Sprintf(" in lane %d", m.Lane)
		}
		text = fmt.Sprintf("%s%s is %s, but should be %s", m.Output, lane, m.Got, m.Want)
	}
	text += fmt.Sprintf(" (seed %d)", m.Seed)
	if m.Pass != "" {
		text += "; first wrong after " + m.Pass
	}
	if len(m.Rules) > 0 {
		text += ", which applied " + strings.Join(m.Rules, "; ")
	}
	return text
}

func describeSlot(slot int) string {
	switch {
	case slot < ir.SlotPosition:
		return fmt.Sprintf("output %d.%c", slot/4, "xyzw"[slot%4])
	case slot < ir.SlotPointSize:
		return fmt.Sprintf("position.%c", "xyzw"[slot%4])
	case slot >= ir.SlotDistance && slot < ir.SlotDepth:
		return fmt.Sprintf("distance %d", slot-ir.SlotDistance)
	}
	return map[int]string{
		ir.SlotPointSize: "the point size", ir.SlotLayer: "the layer", ir.SlotViewport: "the viewport",
		ir.SlotDepth: "the depth", ir.SlotStencil: "the stencil value", ir.SlotSampleMask: "the sample mask",
		ir.SlotCoverageAlpha: "the alpha for coverage",
	}[slot]
}

// describeValue shows bits, and the float that they are if that is plausible.
func describeValue(size uint8, bits uint64, s interp.Slack) string {
	x := ir.FloatValue(size, bits)
	switch {
	case s > 0:
		return fmt.Sprintf("%#x (%.8g ± %.2g)", bits, x, s)
	case size >= 16 && (math.Abs(x) > 1e-20 || x != x):
		return fmt.Sprintf("%#x (%.8g)", bits, x)
	}
	return fmt.Sprintf("%#x", bits)
}
