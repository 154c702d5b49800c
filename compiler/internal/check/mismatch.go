package check

import (
	"cmp"
	"fmt"
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

// BackEnd is the pass that is blamed when machine code differs from the final IR.
const BackEnd = "the back end"

// String describes a report in a sentence.
func (r Report) String() string {
	if r.Status != verdict.Miscompiled {
		return string(r.Status) + ": " + r.Reason
	}
	text := cmp.Or(r.Reason, fmt.Sprintf("%s in lane %d is %s, but should be %s", r.Output, r.Lane, r.Got, r.Want))
	return fmt.Sprintf("%s (seed %d); first wrong after %s, which applied %q", text, r.Seed, r.Pass, r.Rules)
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
func describeValue(size uint8, bits uint64, s interp.Tolerance) string {
	x := ir.FloatValue(size, bits)
	switch {
	case s > 0:
		return fmt.Sprintf("%#x (%.8g ± %.2g)", bits, x, s)
	case size >= 16 && (math.Abs(x) > 1e-20 || x != x):
		return fmt.Sprintf("%#x (%.8g)", bits, x)
	}
	return fmt.Sprintf("%#x", bits)
}
