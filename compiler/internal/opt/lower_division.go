package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// divide expands one of the four divisions around an unsigned one, which gives
// the quotient and the remainder.
func divide(b *ir.Builder, v *ir.Value, unsigned func(b *ir.Builder, n, d *ir.Value) (q, r *ir.Value)) *ir.Value {
	n, d := v.Args[0], v.Args[1]
	if v.Op == ir.OpIDiv || v.Op == ir.OpIRem {
		n, d = b.ALU(ir.OpIAbs, n), b.ALU(ir.OpIAbs, d)
	}
	q, r := unsigned(b, n, d)
	withSignOf := func(x, sign *ir.Value) *ir.Value {
		sign = b.ALU(ir.OpIShr, sign, b.Word(uint32(v.Type.Bits-1)))
		return b.ALU(ir.OpISub, b.ALU(ir.OpIXor, x, sign), sign)
	}
	switch v.Op {
	case ir.OpUDiv:
		return q
	case ir.OpUMod:
		return r
	case ir.OpIDiv:
		return withSignOf(q, b.ALU(ir.OpIXor, v.Args...))
	}
	return withSignOf(r, v.Args[0])
}

// quotient32 starts from a float estimate of 2^32/d that errs on the low side.
// After one Newton step in integers, the quotient is short by at most two
// (Rodeheffer, "Software Integer Division", 2008).
func quotient32(b *ir.Builder, n, d *ir.Value) (q, r *ir.Value) {
	b.Exact = true
	estimate := b.ALU(ir.OpFMul, b.ALU(ir.OpFRcp, b.Convert(ir.OpU2F, 32, d)), b.Float(ir.Word, 1<<32-512))
	inverse := b.Convert(ir.OpF2U, 32, estimate)
	b.Exact = false
	shortfall := b.ALU(ir.OpIMul, inverse, b.ALU(ir.OpINeg, d))
	inverse = b.ALU(ir.OpIAdd, inverse, b.ALU(ir.OpUMulHigh, inverse, shortfall))
	q = b.ALU(ir.OpUMulHigh, n, inverse)
	r = b.ALU(ir.OpISub, n, b.ALU(ir.OpIMul, q, d))
	for range 2 {
		short := b.ALU(ir.OpUGe, r, d)
		q = b.ALU(ir.OpSelect, short, b.ALU(ir.OpIAdd, q, b.Word(1)), q)
		r = b.ALU(ir.OpSelect, short, b.ALU(ir.OpISub, r, d), r)
	}
	return q, r
}

// expandLongDivision turns each 64-bit division into a loop.
func expandLongDivision(c *context) bool {
	var divisions []*ir.Value
	for v := range c.Values() {
		if v.Type.Bits == 64 && isDivision(v) {
			divisions = append(divisions, v)
		}
	}
	for _, v := range slices.Backward(divisions) {
		v.Replace(divide(c.Replacing(v), v, quotient64))
	}
	if len(divisions) > 0 {
		c.UpdateCFG()
	}
	return len(divisions) > 0
}

// quotient64 is long division, a bit at a time. The dividend is shifted out of
// q as the quotient is shifted in.
func quotient64(b *ir.Builder, n, d *ir.Value) (q, r *ir.Value) {
	start := []*ir.Value{n, b.Const(n.Type, 0), b.Word(0)}
	loop := b.Loop()
	loop.DontUnroll = true
	phis := make([]*ir.Value, len(start))
	for i, x := range start {
		phis[i] = b.Shader.NewPhi(b.Block, x.Type)
		phis[i].AddSource(loop.Before, x)
	}
	q, r, count := phis[0], phis[1], phis[2]
	done := b.If(b.ALU(ir.OpUGe, count, b.Word(64)))
	b.Break()
	b.Leave(done)
	one := b.Word(1)
	wider := b.ALU(ir.OpIOr, b.ALU(ir.OpIShl, r, one), b.ALU(ir.OpUShr, q, b.Word(63)))
	goes := b.ALU(ir.OpUGe, wider, d)
	q.AddSource(b.Block, b.ALU(ir.OpIOr, b.ALU(ir.OpIShl, q, one), b.Convert(ir.OpB2I, 64, goes)))
	r.AddSource(b.Block, b.ALU(ir.OpSelect, goes, b.ALU(ir.OpISub, wider, d), wider))
	count.AddSource(b.Block, b.ALU(ir.OpIAdd, count, one))
	b.Leave(loop)
	return q, r
}
