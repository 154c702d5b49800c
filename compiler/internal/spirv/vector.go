package spirv

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

func (b *builder) extract(a *ir.Value, c int) *ir.Value {
	if c < 0 || c >= int(a.Type.Comps) {
		panic(b.invalid("no component %d in a vector of %d", c, a.Type.Comps))
	}
	return b.Builder.Extract(a, c)
}

func (b *builder) vec(comps ...*ir.Value) *ir.Value {
	if len(comps) == 0 || len(comps) > 4 ||
		slices.ContainsFunc(comps, func(c *ir.Value) bool { return c.Type != comps[0].Type.Scalar() }) {
		panic(b.invalid("the components do not make a vector"))
	}
	return b.Builder.Vec(comps...)
}

// vector joins n components that come from a function.
func (b *builder) vector(n int, comp func(c int) *ir.Value) *ir.Value {
	comps := make([]*ir.Value, 0, 4)
	for c := range n {
		comps = append(comps, comp(c))
	}
	return b.vec(comps...)
}

// each applies a function to each component.
func (b *builder) each(a *ir.Value, f func(*ir.Value) *ir.Value) *ir.Value {
	return b.vector(int(a.Type.Comps), func(c int) *ir.Value { return f(b.extract(a, c)) })
}

// leading returns the first n components of a.
func (b *builder) leading(a *ir.Value, n int) *ir.Value {
	if n == int(a.Type.Comps) {
		return a
	}
	return b.vector(n, func(c int) *ir.Value { return b.extract(a, c) })
}

// spread repeats a, if it is a scalar, for each component of like.
func (b *builder) spread(a, like *ir.Value) *ir.Value {
	if a.Type.Comps > 1 {
		return a
	}
	return b.Splat(a, int(like.Type.Comps))
}

// combine folds the components of a with an operation.
func (b *builder) combine(op ir.Op, a *ir.Value) *ir.Value {
	sum := b.extract(a, 0)
	for c := 1; c < int(a.Type.Comps); c++ {
		sum = b.alu(op, sum, b.extract(a, c))
	}
	return sum
}

// sysvals returns n consecutive system values as a vector.
func (b *builder) sysvals(first ir.Sysval, n int) *ir.Value {
	return b.vector(n, func(c int) *ir.Value { return b.Sysval(first + ir.Sysval(c)) })
}

// bitcast regroups the bits of x into components of another size, lowest first.
func (b *builder) bitcast(x *ir.Value, bits uint8) *ir.Value {
	from, to := int(x.Type.Bits), int(bits)
	switch {
	case from == to:
		return x
	case min(from, to) == 1 || from*int(x.Type.Comps)%to != 0:
		panic(b.invalid("%s cannot be cut into components of %d bits", x.Type, to))
	case min(from, to) < 32 && max(from, to) == 64:
		return b.bitcast(b.bitcast(x, 32), bits)
	}
	return b.vector(from*int(x.Type.Comps)/to, func(c int) *ir.Value {
		first := b.extract(x, c*to/from)
		switch {
		case from == 64 && c%2 == 1:
			return b.alu(ir.OpHigh32, first)
		case from > to:
			return b.convert(ir.OpU2U, bits, b.shift(ir.OpUShr, first, c*to%from))
		case to == 64:
			return b.alu(ir.OpPack64, first, b.extract(x, 2*c+1))
		}
		joined := b.convert(ir.OpU2U, bits, first)
		for i := 1; i < to/from; i++ {
			next := b.convert(ir.OpU2U, bits, b.extract(x, c*to/from+i))
			joined = b.alu(ir.OpIOr, joined, b.shift(ir.OpIShl, next, i*from))
		}
		return joined
	})
}

// fields cuts a word into n equal fields, each extended to a word.
func (b *builder) fields(word *ir.Value, n int, signed bool) *ir.Value {
	op, width := ir.OpUBfe, uint32(32/n)
	if signed {
		op = ir.OpIBfe
	}
	return b.vector(n, func(c int) *ir.Value { return b.alu(op, word, b.uint32(uint32(c)*width), b.uint32(width)) })
}
