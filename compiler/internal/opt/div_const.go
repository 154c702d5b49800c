package opt

import (
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/ranges"
)

// divConst turns division and remainder by a constant into a multiplication by
// its rounded-up reciprocal (Granlund and Montgomery, 1994).
//
//	x / 3    becomes    umul_high(x, 0xaaaaaaab) >> 1
func divConst(c *context) bool {
	analysis := ranges.New(c.Shader)
	return c.rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if !isDivision(v) || v.Type.Bits > 32 || !v.Args[1].IsConst() {
			return nil
		}
		if v.Args[1].Is(0) {
			return v.Args[1] // the result is undefined, and NIR too makes it zero
		}
		var n, q *ir.Value
		d := uint32(v.Args[1].Imm)
		if v.Op == ir.OpUDiv || v.Op == ir.OpUMod {
			n = b.Convert(ir.OpU2U, 32, v.Args[0])
			q = unsignedQuotient(b, n, d, analysis.Int(v.Args[0]).Max)
		} else {
			n, d = b.Convert(ir.OpI2I, 32, v.Args[0]), uint32(ir.Signed(v.Type.Bits, v.Args[1].Imm))
			q = signedQuotient(b, n, int32(d))
		}
		if v.Op == ir.OpUMod || v.Op == ir.OpIRem {
			q = b.ALU(ir.OpISub, n, b.ALU(ir.OpIMul, q, b.Word(d)))
		}
		return b.Convert(ir.OpU2U, v.Type.Bits, q)
	})
}

func isDivision(v *ir.Value) bool {
	return v.Op == ir.OpUDiv || v.Op == ir.OpIDiv || v.Op == ir.OpUMod || v.Op == ir.OpIRem
}

// reciprocal finds the least shift for which n*m >> (32+shift) is n/d for every
// n up to limit. m is 2^(32+shift)/d rounded up, and may need 33 bits.
func reciprocal(d uint32, limit uint64) (m uint64, shift uint32) {
	for ; shift < 32; shift++ {
		power := uint64(1) << (32 + shift)
		m = power/uint64(d) + 1
		if excess := m*uint64(d) - power; excess*limit < power {
			return m, shift
		}
	}
	m, _ = bits.Div64(1, 0, uint64(d))
	return m + 1, 32
}

func unsignedQuotient(b *ir.Builder, n *ir.Value, d uint32, limit uint64) *ir.Value {
	if d&(d-1) == 0 {
		return b.ALU(ir.OpUShr, n, b.Word(uint32(bits.TrailingZeros32(d))))
	}
	m, shift := reciprocal(d, limit)
	q := b.ALU(ir.OpUMulHigh, n, b.Word(uint32(m)))
	if m>>32 != 0 {
		// Add n for the 33rd bit, halving first so that the sum cannot wrap.
		q = b.ALU(ir.OpIAdd, b.ALU(ir.OpUShr, b.ALU(ir.OpISub, n, q), b.Word(1)), q)
		shift--
	}
	return b.ALU(ir.OpUShr, q, b.Word(shift))
}

func signedQuotient(b *ir.Builder, n *ir.Value, d int32) *ir.Value {
	size := uint32(max(int64(d), -int64(d)))
	sign := b.ALU(ir.OpIShr, n, b.Word(31))
	var q *ir.Value
	if size&(size-1) == 0 {
		// A shift rounds down, so first add size-1 to a negative n.
		biased := b.ALU(ir.OpIAdd, n, b.ALU(ir.OpIAnd, sign, b.Word(size-1)))
		q = b.ALU(ir.OpIShr, biased, b.Word(uint32(bits.TrailingZeros32(size))))
	} else {
		m, shift := reciprocal(size, 1<<31)
		q = b.ALU(ir.OpIMulHigh, n, b.Word(uint32(m)))
		if m>>31 != 0 {
			q = b.ALU(ir.OpIAdd, q, n) // m was read as negative
		}
		q = b.ALU(ir.OpISub, b.ALU(ir.OpIShr, q, b.Word(shift)), sign)
	}
	if d < 0 {
		return b.ALU(ir.OpINeg, q)
	}
	return q
}
