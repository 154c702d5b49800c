package arith

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// Extract returns component c.
func (b *Builder) Extract(a *ir.Value, c int) *ir.Value {
	if c < 0 || c >= int(a.Type.Comps) {
		panic(b.Invalid("no component %d in a vector of %d", c, a.Type.Comps))
	}
	return b.Builder.Extract(a, c)
}

// Vec joins scalars of one type.
func (b *Builder) Vec(comps ...*ir.Value) *ir.Value {
	if len(comps) == 0 || len(comps) > 4 ||
		slices.ContainsFunc(comps, func(c *ir.Value) bool { return c.Type != comps[0].Type.Scalar() }) {
		panic(b.Invalid("the components do not make a vector"))
	}
	return b.Builder.Vec(comps...)
}

// Vector joins n components that come from a function.
func (b *Builder) Vector(n int, comp func(c int) *ir.Value) *ir.Value {
	comps := make([]*ir.Value, 0, 4)
	for c := range n {
		comps = append(comps, comp(c))
	}
	return b.Vec(comps...)
}

// Each applies a function to each component.
func (b *Builder) Each(a *ir.Value, f func(*ir.Value) *ir.Value) *ir.Value {
	return b.Vector(int(a.Type.Comps), func(c int) *ir.Value { return f(b.Extract(a, c)) })
}

// Leading returns the first n components of a.
func (b *Builder) Leading(a *ir.Value, n int) *ir.Value {
	if n == int(a.Type.Comps) {
		return a
	}
	return b.Vector(n, func(c int) *ir.Value { return b.Extract(a, c) })
}

// Broadcast repeats a, if it is a scalar, for each component of like.
func (b *Builder) Broadcast(a, like *ir.Value) *ir.Value {
	if a.Type.Comps > 1 {
		return a
	}
	return b.Splat(a, int(like.Type.Comps))
}

// Reduce folds the components of a with an operation.
func (b *Builder) Reduce(op ir.Op, a *ir.Value) *ir.Value {
	sum := b.Extract(a, 0)
	for c := 1; c < int(a.Type.Comps); c++ {
		sum = b.ALU(op, sum, b.Extract(a, c))
	}
	return sum
}

// Sysvals returns n consecutive system values as a vector.
func (b *Builder) Sysvals(first ir.Sysval, n int) *ir.Value {
	return b.Vector(n, func(c int) *ir.Value { return b.Sysval(first + ir.Sysval(c)) })
}

// Bitcast regroups the bits of x into components of another size, lowest first.
func (b *Builder) Bitcast(x *ir.Value, bits uint8) *ir.Value {
	from, to := int(x.Type.Bits), int(bits)
	switch {
	case from == to:
		return x
	case min(from, to) == 1 || from*int(x.Type.Comps)%to != 0:
		panic(b.Invalid("%s cannot be cut into components of %d bits", x.Type, to))
	case min(from, to) < 32 && max(from, to) == 64:
		return b.Bitcast(b.Bitcast(x, 32), bits)
	}
	return b.Vector(from*int(x.Type.Comps)/to, func(c int) *ir.Value {
		first := b.Extract(x, c*to/from)
		switch {
		case from == 64 && c%2 == 1:
			return b.ALU(ir.OpHigh32, first)
		case from > to:
			return b.Convert(ir.OpU2U, bits, b.Shift(ir.OpUShr, first, c*to%from))
		case to == 64:
			return b.ALU(ir.OpPack64, first, b.Extract(x, 2*c+1))
		}
		joined := b.Convert(ir.OpU2U, bits, first)
		for i := 1; i < to/from; i++ {
			next := b.Convert(ir.OpU2U, bits, b.Extract(x, c*to/from+i))
			joined = b.ALU(ir.OpIOr, joined, b.Shift(ir.OpIShl, next, i*from))
		}
		return joined
	})
}

// Fields cuts a word into n equal fields, each extended to a word.
func (b *Builder) Fields(word *ir.Value, n int, signed bool) *ir.Value {
	op, width := ir.OpUBfe, uint32(32/n)
	if signed {
		op = ir.OpIBfe
	}
	return b.Vector(n, func(c int) *ir.Value { return b.ALU(op, word, b.Word(uint32(c)*width), b.Word(width)) })
}
