package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/alu"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/memory"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// rearranging has the flags of FPFastMathMode that each allow a finite result to
// change: AllowRecip, Fast, AllowContract, AllowReassoc and AllowTransform.
const rearranging = 0x70018

// referenceExpression is expression for [Options.Reference].
func (t *translator) referenceExpression(q *value.Qualifiers) value.Value {
	op, relaxed := t.In.Op, q.Has(spv.DecorationRelaxedPrecision)
	if q.Has(spv.DecorationFPFastMathMode) {
		t.Shader.KeepSpecials = 0 // the instruction may waive the mode, and the IR cannot say which did
	}
	if q.Rounding != spv.FPRoundingModeRTE {
		t.Shader.RoundToEven = 0 // likewise
	}
	t.Exact, t.Relaxed = t.mustBeExact(q), relaxed && computes(op)
	v := t.As(t.expression(), t.ResultType())
	if q.NoSignedWrap || q.NoUnsignedWrap {
		v.SSA = alu.WithoutWrapping(t.Table, t.Numeric(v), q)
	}
	t.Relaxed = false
	if op == spv.OpLoad {
		pointer := t.Arg(0)
		_, isLocal := pointer.Place.(memory.Local)
		if isLocal && pointer.Relaxed {
			return v // it was narrowed when it was stored
		}
		return t.Narrowed(v, relaxed || pointer.Relaxed)
	}
	if relaxed {
		return t.Narrowed(v, true)
	}
	return v
}

// computes reports whether RelaxedPrecision on an instruction reaches its operands.
func computes(op spv.Op) bool {
	return op == spv.OpExtInst || op >= spv.OpConvertFToU && op <= spv.OpFwidthCoarse ||
		op >= spv.OpGroupNonUniformIAdd && op <= spv.OpGroupNonUniformFMax
}

// mustBeExact reports whether no driver may merge the current instruction with
// others. One whose precision is that of a formula can always be rearranged within.
func (t *translator) mustBeExact(q *value.Qualifiers) bool {
	switch t.In.Op {
	case spv.OpFConvert, spv.OpConvertSToF, spv.OpConvertUToF:
		return true
	case spv.OpFAdd, spv.OpFSub, spv.OpFMul, spv.OpFNegate, spv.OpVectorTimesScalar:
		if q.Has(spv.DecorationFPFastMathMode) {
			return q.FastMath&rearranging == 0
		}
		return q.Has(spv.DecorationNoContraction) || t.unarranged&uint32(t.NumericResult().Bits) != 0
	}
	return false
}

// stored returns the value that an OpStore leaves in a place. A float in a private
// or shared variable keeps its bits, since translators from other languages hold
// integers in those.
func (t *translator) stored(p value.Place) value.Value {
	v := t.Narrowed(t.Arg(1), t.Arg(0).Relaxed && !t.Arg(1).Relaxed)
	local, isLocal := p.(memory.Local)
	address, _ := p.(memory.Address)
	if isLocal && local.Written == nil || address.Space == ir.SpaceShared {
		return v
	}
	return t.AsFloats(v)
}
