package alu

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// WithoutWrapping returns r, the current instruction's result, which is undefined
// where it breaks a promise not to overflow.
func WithoutWrapping(t *value.Table, r *ir.Value, q *value.Qualifiers) *ir.Value {
	if q.NoSignedWrap {
		r = t.DefinedIf(r, func() *ir.Value { return fitsSigned(t, r) })
	}
	if q.NoUnsignedWrap {
		r = t.DefinedIf(r, func() *ir.Value { return fitsUnsigned(t, r) })
	}
	return r
}

func fitsSigned(t *value.Table, r *ir.Value) *ir.Value {
	switch t.In.Op {
	case spv.OpIAdd:
		return t.ALU(ir.OpIEq, t.ALU(ir.OpILt, r, t.SSA(0)), t.WithInt(ir.OpILt, t.SSA(1), 0))
	case spv.OpISub:
		return t.ALU(ir.OpIEq, t.ALU(ir.OpILt, t.SSA(0), r), t.WithInt(ir.OpILt, t.SSA(1), 0))
	case spv.OpIMul:
		return t.ALU(ir.OpIEq, t.ALU(ir.OpIMulHigh, t.SSA(0), t.SSA(1)), t.Shift(ir.OpIShr, r, int(r.Type.Bits)-1))
	case spv.OpShiftLeftLogical:
		return shiftsBack(t, ir.OpIShr, r)
	}
	// A negation or a magnitude.
	return t.WithInt(ir.OpINe, r, int64(ir.SignBit(r.Type.Bits)))
}

func fitsUnsigned(t *value.Table, r *ir.Value) *ir.Value {
	switch t.In.Op {
	case spv.OpIAdd:
		return t.ALU(ir.OpUGe, r, t.SSA(0))
	case spv.OpISub:
		return t.ALU(ir.OpUGe, t.SSA(0), r)
	case spv.OpIMul:
		return t.WithInt(ir.OpIEq, t.ALU(ir.OpUMulHigh, t.SSA(0), t.SSA(1)), 0)
	case spv.OpShiftLeftLogical:
		return shiftsBack(t, ir.OpUShr, r)
	}
	return t.Const(ir.Bool, 1)
}

func shiftsBack(t *value.Table, right ir.Op, r *ir.Value) *ir.Value {
	return t.ALU(ir.OpIEq, t.ALU(right, r, t.Convert(ir.OpU2U, 32, t.SSA(1))), t.SSA(0))
}
