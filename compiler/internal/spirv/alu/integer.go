package alu

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// signedModulo returns the remainder that has the divisor's sign.
func signedModulo(t *value.Table, a, b *ir.Value) *ir.Value {
	r := t.ALU(ir.OpIRem, a, b)
	wrongSign := t.ALU(ir.OpIAnd, t.IsNonZero(r), t.WithInt(ir.OpILt, t.ALU(ir.OpIXor, r, b), 0))
	return t.Select(wrongSign, t.ALU(ir.OpIAdd, r, b), r)
}

// extendedArithmetic returns the low half of a result, and the carry or high half.
func extendedArithmetic(t *value.Table) (low, high *ir.Value) {
	a, b := t.SSA(0), t.SSA(1)
	switch t.In.Op {
	case spv.OpIAddCarry:
		low = t.ALU(ir.OpIAdd, a, b)
		return low, t.Convert(ir.OpB2I, a.Type.Bits, t.ALU(ir.OpULt, low, a))
	case spv.OpISubBorrow:
		return t.ALU(ir.OpISub, a, b), t.Convert(ir.OpB2I, a.Type.Bits, t.ALU(ir.OpULt, a, b))
	case spv.OpUMulExtended:
		return t.ALU(ir.OpIMul, a, b), t.ALU(ir.OpUMulHigh, a, b)
	}
	return t.ALU(ir.OpIMul, a, b), t.ALU(ir.OpIMulHigh, a, b)
}

// A field may be as wide as its base, which a shift count or a bfe cannot say.
func fillsBase(t *value.Table, base, width *ir.Value) *ir.Value {
	return t.WithInt(ir.OpUGe, width, int64(base.Type.Bits))
}

// fieldInRange returns x, which is undefined if a field reaches past its size.
func fieldInRange(t *value.Table, x, offset, width *ir.Value) *ir.Value {
	return t.DefinedIf(x, func() *ir.Value {
		end := t.ALU(ir.OpIAdd, t.Convert(ir.OpU2U, 64, offset), t.Convert(ir.OpU2U, 64, width))
		return t.WithInt(ir.OpULt, end, int64(x.Type.Bits)+1)
	})
}

func insertField(t *value.Table, base, field, offset, width *ir.Value) *ir.Value {
	offset = t.Broadcast(offset, base)
	ones := t.WithInt(ir.OpIAdd, t.ALU(ir.OpIShl, t.IntLike(base, 1), t.Broadcast(width, base)), -1)
	mask := t.ALU(ir.OpIShl, ones, offset)
	merged := t.ALU(ir.OpIOr, t.ALU(ir.OpIAnd, t.ALU(ir.OpIShl, field, offset), mask), t.ALU(ir.OpIAnd, base, t.Not(mask)))
	return t.Select(fillsBase(t, base, width), field, merged)
}

func extractField(t *value.Table, signed bool, base, offset, width *ir.Value) *ir.Value {
	extract, shift := ir.OpUBfe, ir.OpUShr
	if signed {
		extract, shift = ir.OpIBfe, ir.OpIShr
	}
	if base.Type.Bits == 32 {
		return t.Select(fillsBase(t, base, width), base, t.ALU(extract, base, t.Broadcast(offset, base), t.Broadcast(width, base)))
	}
	spare := t.ALU(ir.OpISub, t.Word(uint32(base.Type.Bits)), width)
	atTop := t.ALU(ir.OpIShl, base, t.Broadcast(t.ALU(ir.OpISub, spare, offset), base))
	return t.Select(t.IsNonZero(width), t.ALU(shift, atTop, t.Broadcast(spare, base)), t.Zero(base.Type))
}

func integerDot(t *value.Table) *ir.Value {
	op, bits := t.In.Op, t.NumericResult().Bits
	factor := func(x *ir.Value, signed bool) *ir.Value {
		if x.Type.Comps == 1 {
			x = t.Fields(x, 4, signed)
		}
		if signed {
			return t.Convert(ir.OpI2I, bits, x)
		}
		return t.Convert(ir.OpU2U, bits, x)
	}
	var dot *ir.Value
	a, b, signedA, signedB := t.SSA(0), t.SSA(1), op != spv.OpUDot && op != spv.OpUDotAccSat, op == spv.OpSDot || op == spv.OpSDotAccSat
	if signedA == signedB && bits == 32 && a.Type.Bytes() == 4 && a.Type.Comps != 2 {
		dot = t.ALU(map[bool]ir.Op{true: ir.OpSDot4, false: ir.OpUDot4}[signedA], t.Bitcast(a, 32), t.Bitcast(b, 32), t.Word(0))
	} else {
		dot = t.Reduce(ir.OpIAdd, t.ALU(ir.OpIMul, factor(a, signedA), factor(b, signedB)))
	}
	if op < spv.OpSDotAccSat {
		return dot
	}
	addend := t.Scalar(2)
	sum := t.ALU(ir.OpIAdd, dot, addend)
	if op == spv.OpUDotAccSat {
		return t.Select(t.ALU(ir.OpULt, sum, dot), t.IntLike(sum, -1), sum)
	}
	overflows := t.WithInt(ir.OpILt, t.ALU(ir.OpIAnd, t.ALU(ir.OpIXor, sum, dot), t.ALU(ir.OpIXor, sum, addend)), 0)
	limit := t.WithInt(ir.OpIXor, t.Shift(ir.OpIShr, dot, int(bits)-1), int64(ir.Ones(bits)>>1))
	return t.Select(overflows, limit, sum)
}
