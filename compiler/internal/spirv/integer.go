package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// signedModulo returns the remainder that has the divisor's sign.
func (t *table) signedModulo(a, b *ir.Value) *ir.Value {
	r := t.alu(ir.OpIRem, a, b)
	wrongSign := t.alu(ir.OpIAnd, t.isNonZero(r), t.with(ir.OpILt, t.alu(ir.OpIXor, r, b), 0))
	return t.choose(wrongSign, t.alu(ir.OpIAdd, r, b), r)
}

// extendedArithmetic returns the low half of a result, and the carry or high half.
func (t *table) extendedArithmetic() (low, high *ir.Value) {
	a, b := t.ssa(0), t.ssa(1)
	switch t.in.Op {
	case spv.OpIAddCarry:
		low = t.alu(ir.OpIAdd, a, b)
		return low, t.convert(ir.OpB2I, a.Type.Bits, t.alu(ir.OpULt, low, a))
	case spv.OpISubBorrow:
		return t.alu(ir.OpISub, a, b), t.convert(ir.OpB2I, a.Type.Bits, t.alu(ir.OpULt, a, b))
	case spv.OpUMulExtended:
		return t.alu(ir.OpIMul, a, b), t.alu(ir.OpUMulHigh, a, b)
	}
	return t.alu(ir.OpIMul, a, b), t.alu(ir.OpIMulHigh, a, b)
}

// A field may be as wide as its base, which a shift count or a bfe cannot say.
func (t *table) fillsBase(base, width *ir.Value) *ir.Value {
	return t.with(ir.OpUGe, width, int64(base.Type.Bits))
}

func (t *table) insertField(base, field, offset, width *ir.Value) *ir.Value {
	offset = t.spread(offset, base)
	ones := t.with(ir.OpIAdd, t.alu(ir.OpIShl, t.integer(base, 1), t.spread(width, base)), -1)
	mask := t.alu(ir.OpIShl, ones, offset)
	merged := t.alu(ir.OpIOr, t.alu(ir.OpIAnd, t.alu(ir.OpIShl, field, offset), mask), t.alu(ir.OpIAnd, base, t.not(mask)))
	return t.choose(t.fillsBase(base, width), field, merged)
}

func (t *table) extractField(signed bool, base, offset, width *ir.Value) *ir.Value {
	extract, shift := ir.OpUBfe, ir.OpUShr
	if signed {
		extract, shift = ir.OpIBfe, ir.OpIShr
	}
	if base.Type.Bits == 32 {
		return t.choose(t.fillsBase(base, width), base, t.alu(extract, base, t.spread(offset, base), t.spread(width, base)))
	}
	spare := t.alu(ir.OpISub, t.uint32(uint32(base.Type.Bits)), width)
	atTop := t.alu(ir.OpIShl, base, t.spread(t.alu(ir.OpISub, spare, offset), base))
	return t.choose(t.isNonZero(width), t.alu(shift, atTop, t.spread(spare, base)), t.zero(base.Type))
}

func (t *table) integerDot() *ir.Value {
	op, bits := t.in.Op, t.numericResult().Bits
	factor := func(x *ir.Value, signed bool) *ir.Value {
		if x.Type.Comps == 1 {
			x = t.fields(x, 4, signed)
		}
		if signed {
			return t.convert(ir.OpI2I, bits, x)
		}
		return t.convert(ir.OpU2U, bits, x)
	}
	var dot *ir.Value
	a, b, signedA, signedB := t.ssa(0), t.ssa(1), op != spv.OpUDot && op != spv.OpUDotAccSat, op == spv.OpSDot || op == spv.OpSDotAccSat
	if signedA == signedB && bits == 32 && a.Type.Bytes() == 4 && a.Type.Comps != 2 {
		dot = t.alu(map[bool]ir.Op{true: ir.OpSDot4, false: ir.OpUDot4}[signedA], t.bitcast(a, 32), t.bitcast(b, 32), t.uint32(0))
	} else {
		dot = t.combine(ir.OpIAdd, t.alu(ir.OpIMul, factor(a, signedA), factor(b, signedB)))
	}
	if op < spv.OpSDotAccSat {
		return dot
	}
	addend := t.scalar(2)
	sum := t.alu(ir.OpIAdd, dot, addend)
	if op == spv.OpUDotAccSat {
		return t.choose(t.alu(ir.OpULt, sum, dot), t.integer(sum, -1), sum)
	}
	overflows := t.with(ir.OpILt, t.alu(ir.OpIAnd, t.alu(ir.OpIXor, sum, dot), t.alu(ir.OpIXor, sum, addend)), 0)
	limit := t.with(ir.OpIXor, t.shift(ir.OpIShr, dot, int(bits)-1), int64(ir.Ones(bits)>>1))
	return t.choose(overflows, limit, sum)
}
