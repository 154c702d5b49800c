package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// allFastMath has the flags of FPFastMathMode that together allow what the
// optimiser does to an inexact operation: NotNaN, NotInf, NSZ, AllowRecip,
// AllowContract, AllowReassoc and AllowTransform.
const allFastMath = 0x7000f

// isStrict reports whether fast-math flags withhold any of those.
func isStrict(flags uint32) bool {
	const fast = 0x10 // the older name for them all
	return flags&fast == 0 && flags&allFastMath != allFastMath
}

// floatControls holds, as sums of bit sizes, what the execution modes ask of
// arithmetic. Operations of either sort are exact.
type floatControls struct {
	preserved uint32 // NaNs, infinities and the sign of zero must be kept
	strict    uint32 // some rewrite or other is forbidden
}

// floatMode takes note of an execution mode, and reports whether it is one of
// the float controls that the IR can honour.
func (t *translator) floatMode(mode spv.ExecutionMode) bool {
	switch mode {
	case spv.ExecutionModeRoundingModeRTE:
		// The IR knows no other.
	case spv.ExecutionModeDenormPreserve:
		t.shader.KeepDenormals |= t.floatSize(t.in.word(2))
	case spv.ExecutionModeDenormFlushToZero:
		t.shader.FlushDenormals |= t.floatSize(t.in.word(2))
	case spv.ExecutionModeSignedZeroInfNanPreserve:
		t.preserved |= t.floatSize(t.in.word(2))
	case spv.ExecutionModeFPFastMathDefault:
		if size := t.floatSize(uint32(t.typ(t.in.id(2)).ssa.Bits)); isStrict(t.literal(3)) {
			t.strict |= size
		}
	default:
		return false
	}
	return true
}

func (t *translator) floatSize(bits uint32) uint32 {
	if bits != 16 && bits != 32 && bits != 64 {
		panic(t.invalid("no float has %d bits", bits))
	}
	return bits
}

// flushed returns the result of a negation or a magnitude, which SPIR-V counts as
// arithmetic. The optimiser drops the multiply where it makes no difference.
func (t *translator) flushed(x *ir.Value) *ir.Value {
	if t.shader.FlushDenormals&uint32(x.Type.Bits) == 0 {
		return x
	}
	return t.times(x, 1)
}

// multiplyAdd returns a * b + c, within one instruction. Preserving special
// values does not forbid fusing the two, but would stop the optimiser from it.
func (t *translator) multiplyAdd(a, b, c *ir.Value) *ir.Value {
	if size := uint32(a.Type.Bits); t.preserved&^t.strict&size != 0 && !t.b.Exact {
		return t.alu(ir.OpFFma, a, t.spread(b, a), c)
	}
	return t.add(t.mul(a, b), c)
}
