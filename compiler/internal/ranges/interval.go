package ranges

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// rank returns a number that sorts, without sign, as a constant does with or without.
func rank(constant *ir.Value, signed bool) uint64 {
	if signed {
		return constant.Imm ^ ir.SignBit(constant.Type.Bits)
	}
	return constant.Imm
}

// An interval has the ranks that a value can take.
type interval struct{ low, high uint64 }

// interval returns what the facts leave of a value's range.
func (f *Facts) interval(v *ir.Value, signed bool) interval {
	i := interval{high: ir.Ones(v.Type.Bits)}
	switch {
	case signed:
	case v.Op == ir.OpISub:
		i = f.difference(v.Args[0], v.Args[1])
	case v.Op == ir.OpUMin && v.Args[1].IsConst():
		i = f.interval(v.Args[0], false)
		i = interval{min(i.low, v.Args[1].Imm), min(i.high, v.Args[1].Imm)}
	}
	for r := range f.relations {
		if r.a == v && r.b.IsConst() && (r.signed == signed || r.isEquality()) {
			i = i.narrowed(r.orders, rank(r.b, signed))
		}
	}
	return i
}

// difference returns the interval of a - b, without sign. If b ≤ a < b + k, the sum
// has not wrapped, and the difference is below k.
func (f *Facts) difference(a, b *ir.Value) interval {
	i, order := interval{high: ir.Ones(a.Type.Bits)}, f.orders(a, b, false)
	if order&equal == 0 {
		i.low = 1
	}
	for r := range f.relations {
		if r.b == a {
			r = r.reversed()
		}
		bounds := r.a == a && !r.signed && r.orders&greater == 0 && r.b.Op == ir.OpIAdd && r.b.Args[0] == b && r.b.Args[1].IsConst()
		if bounds && order&less == 0 {
			i = i.narrowed(r.orders, r.b.Args[1].Imm)
		}
	}
	return i
}

// narrowed returns the members of i that stand in some orders to a rank.
func (i interval) narrowed(o orders, k uint64) interval {
	if o&less == 0 {
		i.low = max(i.low, k)
	}
	if o&greater == 0 {
		i.high = min(i.high, k)
	}
	if o&equal == 0 && i.low < i.high {
		switch k {
		case i.low:
			i.low++
		case i.high:
			i.high--
		}
	}
	return i
}

// against returns the orders in which the members of i stand to a rank.
func (i interval) against(k uint64) (o orders) {
	if i.low < k {
		o |= less
	}
	if i.low <= k && k <= i.high {
		o |= equal
	}
	if i.high > k {
		o |= greater
	}
	return o
}
