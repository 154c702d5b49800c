package generate

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

var (
	integerOps = []ir.Op{
		ir.OpIAdd, ir.OpIAdd, ir.OpIAdd, ir.OpISub, ir.OpIMul, ir.OpIMulHigh, ir.OpUMulHigh, ir.OpINeg, ir.OpIAbs,
		ir.OpIMin, ir.OpIMax, ir.OpUMin, ir.OpUMax, ir.OpUDiv, ir.OpIDiv, ir.OpUMod, ir.OpIRem,
		ir.OpIAnd, ir.OpIOr, ir.OpIXor, ir.OpIXor, ir.OpINot, ir.OpIShl, ir.OpIShr, ir.OpUShr, ir.OpBitReverse, ir.OpSelect,
	}
	wordOps  = append([]ir.Op{ir.OpUMul24, ir.OpFunnel, ir.OpUBfe, ir.OpIBfe, ir.OpSDot4, ir.OpUDot4}, integerOps...)
	floatOps = []ir.Op{
		ir.OpFAdd, ir.OpFAdd, ir.OpFAdd, ir.OpFMul, ir.OpFMul, ir.OpFMul, ir.OpFFma, ir.OpFNeg, ir.OpFAbs, ir.OpFSat,
		ir.OpFMin, ir.OpFMax, ir.OpFSign, ir.OpFFloor, ir.OpFCeil, ir.OpFTrunc, ir.OpFRound, ir.OpFFract,
		ir.OpFRcp, ir.OpFRsq, ir.OpFSqrt, ir.OpFLdexp, ir.OpFrexpMant, ir.OpSelect,
	}
	// No language has these for doubles.
	narrowFloatOps = append([]ir.Op{ir.OpFExp2, ir.OpFLog2, ir.OpFSin, ir.OpFCos}, floatOps...)
	booleanOps     = []ir.Op{ir.OpIAnd, ir.OpIOr, ir.OpIXor, ir.OpINot, ir.OpIEq, ir.OpINe, ir.OpSelect}
)

// operand returns a scalar of a class, usually one that exists already.
func (g *generator) operand(c class, uniform bool) *ir.Value {
	if g.oneIn(8) {
		return g.constant(c)
	}
	if v := pick(g, append(g.variables[:len(g.variables):len(g.variables)], variable{})...); v.class == c && (v.uniform || !uniform) {
		return g.Extract(g.LoadVar(v.Variable, g.Word(g.below(v.Len))), g.rand.IntN(int(v.Type.Comps)))
	}
	for _, v := range slices.Backward(g.pool) {
		if v.class == c && (v.uniform == uniform && g.oneIn(3) || v.uniform && g.oneIn(12)) {
			return v.Value
		}
	}
	return g.source(c, uniform)
}

func (g *generator) constant(c class) *ir.Value {
	switch {
	case c.float:
		return g.Float(c.typ(), pick(g, 0, 1, -1, 0.5, 2, 3, -4, 0.1, 8*g.rand.Float64()-4))
	case g.oneIn(4):
		return g.Const(c.typ(), g.rand.Uint64())
	}
	return g.Const(c.typ(), pick(g, 0, 1, 2, 3, 7, 8, 16, 31, 32, 65, 0xff, 0xffff, ^uint64(0), ^uint64(16), ir.SignBit(c.bits)))
}

// vector returns a new value of n components.
func (g *generator) vector(c class, n int, uniform bool) *ir.Value {
	comps := make([]*ir.Value, n)
	for i := range comps {
		comps[i] = g.expression(c, uniform)
	}
	return g.Vec(comps...)
}

// expression returns a new scalar.
func (g *generator) expression(c class, uniform bool) *ir.Value {
	var v *ir.Value
	switch {
	case c == boolean && !g.oneIn(3):
		v = g.comparison(uniform)
	case c != boolean && g.oneIn(6):
		v = g.conversion(c, uniform)
	default:
		v = g.arithmetic(c, uniform)
	}
	return g.keep(v, c, uniform)
}

func (g *generator) arithmetic(c class, uniform bool) *ir.Value {
	ops := integerOps
	switch {
	case c == boolean:
		ops = booleanOps
	case c == word:
		ops = wordOps
	case c.float && c.bits == 64:
		ops = floatOps
	case c.float:
		ops = narrowFloatOps
	}
	op := pick(g, ops...)
	var args []*ir.Value
	for _, operand := range op.Info().Args {
		from := c
		if operand.Bits != 0 {
			from = class{bits: operand.Bits}
		}
		if g.oneIn(4) {
			args = append(args, g.expression(from, uniform))
		} else {
			args = append(args, g.operand(from, uniform))
		}
	}
	switch op {
	case ir.OpUDiv, ir.OpIDiv, ir.OpUMod, ir.OpIRem:
		args[1] = g.with(ir.OpIOr, args[1], 1<<g.below(3))
	case ir.OpFLdexp:
		args[1] = g.with(ir.OpIRem, args[1], 5)
	case ir.OpFRcp, ir.OpFRsq, ir.OpFSqrt, ir.OpFLog2:
		// A NaN would be defined, but would hide every mistake after it.
		if !g.oneIn(16) {
			args[0] = g.ALU(ir.OpFAdd, g.ALU(ir.OpFAbs, args[0]), g.Float(c.typ(), 0.25))
		}
	}
	return g.ALU(op, args...)
}

func (g *generator) comparison(uniform bool) *ir.Value {
	switch c := pick(g, g.classes...); {
	case c.float:
		return g.ALU(pick(g, ir.OpFLt, ir.OpFLt, ir.OpFGe, ir.OpFGe, ir.OpFEq, ir.OpFNe), g.operand(c, uniform), g.operand(c, uniform))
	case c == boolean:
		bit := g.with(ir.OpIAnd, g.operand(word, uniform), 1<<g.below(4))
		return g.with(pick(g, ir.OpIEq, ir.OpINe), bit, 0)
	default:
		return g.ALU(pick(g, ir.OpILt, ir.OpIGe, ir.OpULt, ir.OpUGe, ir.OpIEq, ir.OpINe), g.operand(c, uniform), g.operand(c, uniform))
	}
}

func (g *generator) conversion(to class, uniform bool) *ir.Value {
	from := pick(g, g.classes...)
	x := g.operand(from, uniform)
	switch {
	case from == boolean && to.float:
		return g.Convert(ir.OpB2F, to.bits, x)
	case from == boolean:
		return g.Convert(ir.OpB2I, to.bits, x)
	case from.float && to.float:
		return g.Convert(ir.OpF2F, to.bits, g.Convert(ir.OpF2F, 32, x))
	case from.float && to == word && g.oneIn(4):
		return g.ALU(ir.OpFrexpExp, x)
	case from.float:
		return g.Convert(pick(g, ir.OpF2I, ir.OpF2U), to.bits, x)
	case to.float && !g.oneIn(8):
		return g.Convert(pick(g, ir.OpI2F, ir.OpU2F), to.bits, g.with(ir.OpIAnd, x, 15))
	case to.float:
		return g.Convert(pick(g, ir.OpI2F, ir.OpU2F), to.bits, x)
	case to == word && g.oneIn(2):
		return g.ALU(pick(g, ir.OpBitCount, ir.OpFindLSB, ir.OpFindMSB), x)
	case to.bits == 64 && from == word && g.oneIn(2):
		return g.ALU(ir.OpPack64, x, g.operand(word, uniform))
	}
	return g.Convert(pick(g, ir.OpI2I, ir.OpU2U), to.bits, x)
}
