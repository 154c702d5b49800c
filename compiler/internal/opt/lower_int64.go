package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// halves are the two words of a 64-bit value.
type halves struct{ lo, hi *ir.Value }

func halve(b *ir.Builder, x *ir.Value) halves {
	return halves{b.Convert(ir.OpU2U, 32, x), b.ALU(ir.OpHigh32, x)}
}

// lowerInt64 does a 64-bit integer operation in words. It returns nil for
// reductions and scans, which the back end does itself.
func lowerInt64(b *ir.Builder, v *ir.Value) *ir.Value {
	pack := func(lo, hi *ir.Value) *ir.Value { return b.ALU(ir.OpPack64, lo, hi) }
	switch v.Op {
	case ir.OpINeg:
		return b.ALU(ir.OpISub, b.Const(v.Type, 0), v.Args[0])
	case ir.OpIAbs:
		return b.ALU(ir.OpIMax, v.Args[0], b.ALU(ir.OpINeg, v.Args[0]))
	case ir.OpIMin, ir.OpIMax, ir.OpUMin, ir.OpUMax:
		keepsFirst := map[ir.Op]ir.Op{ir.OpIMin: ir.OpILt, ir.OpIMax: ir.OpIGe, ir.OpUMin: ir.OpULt, ir.OpUMax: ir.OpUGe}[v.Op]
		return b.ALU(ir.OpSelect, b.ALU(keepsFirst, v.Args...), v.Args[0], v.Args[1])
	case ir.OpIShl, ir.OpIShr, ir.OpUShr:
		x := shift64(b, v.Op, halve(b, v.Args[0]), v.Args[1])
		return pack(x.lo, x.hi)
	case ir.OpIAnd, ir.OpIOr, ir.OpIXor, ir.OpINot, ir.OpSelect, ir.OpQuadSwizzle, ir.OpReadFirst, ir.OpReadLane, ir.OpShuffle:
		lo, hi := slices.Clone(v.Args), slices.Clone(v.Args)
		for i, a := range v.Args {
			if a.Type.Bits == 64 {
				x := halve(b, a)
				lo[i], hi[i] = x.lo, x.hi
			}
		}
		return pack(b.Emit(v.Op, ir.Word, v.Attr, lo...), b.Emit(v.Op, ir.Word, v.Attr, hi...))
	case ir.OpBitCount, ir.OpBitReverse, ir.OpFindLSB, ir.OpFindMSB:
		x := halve(b, v.Args[0])
		return joinBitQuery(b, v.Op, b.ALU(v.Op, x.lo), b.ALU(v.Op, x.hi))
	case ir.OpIAdd, ir.OpISub, ir.OpIMul:
		x := arithmetic64(b, v.Op, halve(b, v.Args[0]), halve(b, v.Args[1]))
		return pack(x.lo, x.hi)
	case ir.OpUMulHigh, ir.OpIMulHigh:
		return multiplyHigh64(b, v)
	case ir.OpIEq, ir.OpINe, ir.OpILt, ir.OpIGe, ir.OpULt, ir.OpUGe:
		return compare64(b, v.Op, halve(b, v.Args[0]), halve(b, v.Args[1]))
	}
	return nil
}

func arithmetic64(b *ir.Builder, op ir.Op, x, y halves) halves {
	lo := b.ALU(op, x.lo, y.lo)
	if op == ir.OpIMul {
		cross := b.ALU(ir.OpIAdd, b.ALU(op, x.lo, y.hi), b.ALU(op, x.hi, y.lo))
		return halves{lo, b.ALU(ir.OpIAdd, b.ALU(ir.OpUMulHigh, x.lo, y.lo), cross)}
	}
	carry := b.ALU(ir.OpULt, lo, x.lo)
	if op == ir.OpISub {
		carry = b.ALU(ir.OpULt, x.lo, y.lo)
	}
	return halves{lo, b.ALU(op, b.ALU(op, x.hi, y.hi), b.Convert(ir.OpB2I, 32, carry))}
}

// multiplyHigh64 is long multiplication. No partial sum can wrap.
func multiplyHigh64(b *ir.Builder, v *ir.Value) *ir.Value {
	x, y := halve(b, v.Args[0]), halve(b, v.Args[1])
	mulAdd := func(p, q, addend *ir.Value) halves {
		product := b.ALU(ir.OpPack64, b.ALU(ir.OpIMul, p, q), b.ALU(ir.OpUMulHigh, p, q))
		return halve(b, b.ALU(ir.OpIAdd, product, b.Convert(ir.OpU2U, 64, addend)))
	}
	first := mulAdd(x.hi, y.lo, b.ALU(ir.OpUMulHigh, x.lo, y.lo))
	second := mulAdd(x.lo, y.hi, first.lo)
	top := mulAdd(x.hi, y.hi, first.hi)
	high := b.ALU(ir.OpIAdd, b.ALU(ir.OpPack64, top.lo, top.hi), b.Convert(ir.OpU2U, 64, second.hi))
	for i := 0; i < 2 && v.Op == ir.OpIMulHigh; i++ {
		// A negative factor was read as 2^64 too much.
		high = b.ALU(ir.OpISub, high, b.ALU(ir.OpIAnd, b.ALU(ir.OpIShr, v.Args[i], b.Word(63)), v.Args[1-i]))
	}
	return high
}

func compare64(b *ir.Builder, op ir.Op, x, y halves) *ir.Value {
	switch op {
	case ir.OpIEq:
		return b.ALU(ir.OpIAnd, b.ALU(op, x.lo, y.lo), b.ALU(op, x.hi, y.hi))
	case ir.OpINe:
		return b.ALU(ir.OpIOr, b.ALU(op, x.lo, y.lo), b.ALU(op, x.hi, y.hi))
	}
	low := ir.OpULt
	if op == ir.OpIGe || op == ir.OpUGe {
		low = ir.OpUGe
	}
	return b.ALU(ir.OpSelect, b.ALU(ir.OpIEq, x.hi, y.hi), b.ALU(low, x.lo, y.lo), b.ALU(op, x.hi, y.hi))
}

// shift64 shifts by count modulo 32, and then by a whole word if need be. The
// bits that cross between the words move by 32-count in two steps, since a
// shift by 32 would be one by 0.
func shift64(b *ir.Builder, op ir.Op, x halves, count *ir.Value) halves {
	lead, trail, toward, back := x.hi, x.lo, ir.OpUShr, ir.OpIShl
	if op == ir.OpIShl {
		lead, trail, toward, back = x.lo, x.hi, ir.OpIShl, ir.OpUShr
	}
	fill := b.Word(0)
	if op == ir.OpIShr {
		fill = b.ALU(op, x.hi, b.Word(31))
	}
	rest := b.ALU(ir.OpIAnd, b.ALU(ir.OpINot, count), b.Word(31))
	crossing := b.ALU(back, b.ALU(back, lead, b.Word(1)), rest)
	lead, trail = b.ALU(op, lead, count), b.ALU(ir.OpIOr, b.ALU(toward, trail, count), crossing)
	whole := b.ALU(ir.OpINe, b.ALU(ir.OpIAnd, count, b.Word(32)), b.Word(0))
	lead, trail = b.ALU(ir.OpSelect, whole, fill, lead), b.ALU(ir.OpSelect, whole, lead, trail)
	if op == ir.OpIShl {
		return halves{lead, trail}
	}
	return halves{trail, lead}
}

// joinBitQuery combines an operation's results for the two words.
func joinBitQuery(b *ir.Builder, op ir.Op, lo, hi *ir.Value) *ir.Value {
	switch op {
	case ir.OpBitCount:
		return b.ALU(ir.OpIAdd, lo, hi)
	case ir.OpBitReverse:
		return b.ALU(ir.OpPack64, hi, lo)
	case ir.OpFindLSB:
		return b.ALU(ir.OpUMin, lo, b.ALU(ir.OpIOr, hi, b.Word(32))) // -1 stays -1
	}
	return b.ALU(ir.OpIMax, lo, b.ALU(ir.OpIOr, hi, b.Word(32)))
}

// floatToInt64 converts the two words of the magnitude separately. Each step is
// exact in double precision.
func floatToInt64(b *ir.Builder, op ir.Op, x *ir.Value) *ir.Value {
	b.Exact = true
	x = b.Convert(ir.OpF2F, 64, x)
	size := b.ALU(ir.OpFTrunc, b.ALU(ir.OpFAbs, x))
	hi := b.ALU(ir.OpFFloor, b.ALU(ir.OpFMul, size, b.Float(x.Type, 0x1p-32)))
	lo := b.ALU(ir.OpFFma, hi, b.Float(x.Type, -0x1p32), size)
	n := b.ALU(ir.OpPack64, b.Convert(ir.OpF2U, 32, lo), b.Convert(ir.OpF2U, 32, hi))
	negative, limit, largest := b.Const(n.Type, 0), 0x1p64, ^uint64(0)
	if op == ir.OpF2I {
		limit, largest = 0x1p63, largest>>1
	}
	huge := b.ALU(ir.OpFGe, size, b.Float(x.Type, limit))
	if op == ir.OpF2I {
		negative = b.ALU(ir.OpSelect, huge, b.Const(n.Type, 1<<63), b.ALU(ir.OpINeg, n))
	}
	positive := b.ALU(ir.OpSelect, huge, b.Const(n.Type, largest), n)
	return b.ALU(ir.OpSelect, b.ALU(ir.OpFLt, x, b.Float(x.Type, 0)), negative, positive)
}

// int64ToFloat adds the converted words, which rounds once in double precision.
// For single precision, the bits that a double could lose are first folded into
// one sticky bit, so that narrowing is the only rounding.
func int64ToFloat(b *ir.Builder, op ir.Op, to uint8, n *ir.Value) *ir.Value {
	b.Exact = true
	x := halve(b, n)
	if to == 32 {
		magnitude := x.hi
		if op == ir.OpI2F {
			magnitude = b.ALU(ir.OpIAbs, x.hi)
		}
		lost := b.ALU(ir.OpIAdd, b.ALU(ir.OpIAnd, x.lo, b.Word(0x7ff)), b.Word(0x7ff))
		sticky := b.ALU(ir.OpIAnd, b.ALU(ir.OpIOr, x.lo, lost), b.Word(^uint32(0x7ff)))
		x.lo = b.ALU(ir.OpSelect, b.ALU(ir.OpULt, magnitude, b.Word(1<<16)), x.lo, sticky)
	}
	hi := b.Convert(op, 64, x.hi)
	return b.Convert(ir.OpF2F, to, b.ALU(ir.OpFFma, hi, b.Float(hi.Type, 0x1p32), b.Convert(ir.OpU2F, 64, x.lo)))
}
