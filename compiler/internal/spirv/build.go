package spirv

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// The methods in this file emit IR as [ir.Builder] does. They check what the
// builder takes on trust, and fold while a constant is being evaluated.

var booleanOps = []ir.Op{ir.OpIAnd, ir.OpIOr, ir.OpIXor, ir.OpINot, ir.OpIEq, ir.OpINe, ir.OpSelect, ir.OpB2F, ir.OpB2I}

func (t *translator) emitALU(op ir.Op, result ir.Type, args ...*ir.Value) *ir.Value {
	size := args[op.SizedArg()].Type.Bits
	if size == 1 && !slices.Contains(booleanOps, op) || result.Bits == 1 && op.Info().Flags&ir.Conversion != 0 {
		panic(t.invalid("arithmetic on booleans"))
	}
	if !t.folding {
		v := t.b.Emit(op, result, ir.Attr{}, args...)
		v.Exact = v.Exact || uint32(size)&(t.preserved|t.strict) != 0 && op.Info().Args[0].Kind == ir.Float
		return v
	}
	return t.vector(int(result.Comps), func(c int) *ir.Value {
		var x [3]uint64
		for i, a := range args {
			x[i] = t.extract(a, c).Imm // an undef counts as zero
		}
		bits := op.Eval(result.Bits, size, x[0], x[1], x[2])
		if op == ir.OpF2F && t.shader.FlushDenormals&uint32(result.Bits) != 0 && ir.IsDenormal(result.Bits, bits) {
			bits &= ir.SignBit(result.Bits)
		}
		return t.constant(result.Scalar(), bits)
	})
}

func (t *translator) alu(op ir.Op, args ...*ir.Value) *ir.Value {
	result := args[op.SizedArg()].Type
	if bits := op.Info().Result.Bits; bits != 0 {
		result.Bits = bits
	}
	return t.emitALU(op, result, args...)
}

func (t *translator) convert(op ir.Op, bits uint8, a *ir.Value) *ir.Value {
	resizes := op == ir.OpI2I || op == ir.OpU2U
	switch {
	case bits == a.Type.Bits && (resizes || op == ir.OpF2F):
		return a
	case resizes && a.IsConst():
		return t.constant(ir.Type{Bits: bits, Comps: 1}, op.Eval(bits, a.Type.Bits, a.Imm, 0, 0))
	}
	return t.emitALU(op, ir.Type{Bits: bits, Comps: a.Type.Comps}, a)
}

// resize converts numbers of a kind to another size.
func (t *translator) resize(kind ir.Kind, bits uint8, a *ir.Value) *ir.Value {
	switch kind {
	case ir.Float:
		return t.convert(ir.OpF2F, bits, a)
	case ir.Int:
		return t.convert(ir.OpI2I, bits, a)
	}
	return t.convert(ir.OpU2U, bits, a)
}

// exactly is alu for an operation whose treatment of NaN matters.
func (t *translator) exactly(op ir.Op, args ...*ir.Value) *ir.Value {
	v := t.alu(op, args...)
	v.Exact = v.IsALU()
	return v
}

func (t *translator) extract(a *ir.Value, c int) *ir.Value {
	if c < 0 || c >= int(a.Type.Comps) {
		panic(t.invalid("no component %d in a vector of %d", c, a.Type.Comps))
	}
	return t.b.Extract(a, c)
}

func (t *translator) split(a *ir.Value) []*ir.Value { return t.b.Split(a) }

func (t *translator) vec(comps ...*ir.Value) *ir.Value {
	if len(comps) == 0 || len(comps) > 4 ||
		slices.ContainsFunc(comps, func(c *ir.Value) bool { return c.Type != comps[0].Type.Scalar() }) {
		panic(t.invalid("the components do not make a vector"))
	}
	return t.b.Vec(comps...)
}

// vector joins n components that come from a function.
func (t *translator) vector(n int, comp func(c int) *ir.Value) *ir.Value {
	comps := make([]*ir.Value, 0, 4)
	for c := range n {
		comps = append(comps, comp(c))
	}
	return t.vec(comps...)
}

// each applies a function to each component.
func (t *translator) each(a *ir.Value, f func(*ir.Value) *ir.Value) *ir.Value {
	return t.vector(int(a.Type.Comps), func(c int) *ir.Value { return f(t.extract(a, c)) })
}

// leading returns the first n components of a.
func (t *translator) leading(a *ir.Value, n int) *ir.Value {
	if n == int(a.Type.Comps) {
		return a
	}
	return t.vector(n, func(c int) *ir.Value { return t.extract(a, c) })
}

// spread repeats a, if it is a scalar, for each component of like.
func (t *translator) spread(a, like *ir.Value) *ir.Value {
	if a.Type.Comps > 1 {
		return a
	}
	return t.b.Splat(a, int(like.Type.Comps))
}

// combine folds the components of a with an operation.
func (t *translator) combine(op ir.Op, a *ir.Value) *ir.Value {
	sum := t.extract(a, 0)
	for c := 1; c < int(a.Type.Comps); c++ {
		sum = t.alu(op, sum, t.extract(a, c))
	}
	return sum
}

func (t *translator) choose(cond, a, b *ir.Value) *ir.Value {
	return t.alu(ir.OpSelect, t.spread(cond, a), a, b)
}

func (t *translator) add(a, b *ir.Value) *ir.Value { return t.alu(ir.OpFAdd, a, b) }
func (t *translator) sub(a, b *ir.Value) *ir.Value { return t.add(a, t.neg(b)) }
func (t *translator) mul(a, b *ir.Value) *ir.Value { return t.alu(ir.OpFMul, a, t.spread(b, a)) }
func (t *translator) div(a, b *ir.Value) *ir.Value { return t.mul(a, t.alu(ir.OpFRcp, b)) }
func (t *translator) neg(a *ir.Value) *ir.Value    { return t.alu(ir.OpFNeg, a) }
func (t *translator) abs(a *ir.Value) *ir.Value    { return t.alu(ir.OpFAbs, a) }
func (t *translator) not(a *ir.Value) *ir.Value    { return t.alu(ir.OpINot, a) }

func (t *translator) times(a *ir.Value, x float64) *ir.Value { return t.mul(a, t.float(a, x)) }
func (t *translator) plus(a *ir.Value, x float64) *ir.Value  { return t.add(a, t.float(a, x)) }

func (t *translator) isNegative(a *ir.Value) *ir.Value { return t.alu(ir.OpFLt, a, t.float(a, 0)) }
func (t *translator) isNonZero(a *ir.Value) *ir.Value  { return t.alu(ir.OpINe, a, t.zero(a.Type)) }

// with applies an integer operation to a and a constant of a's type.
func (t *translator) with(op ir.Op, a *ir.Value, x int64) *ir.Value {
	return t.alu(op, a, t.integer(a, x))
}

// shift shifts each component by a constant.
func (t *translator) shift(op ir.Op, a *ir.Value, count int) *ir.Value {
	if count == 0 {
		return a
	}
	return t.alu(op, a, t.constant(ir.Word.Vector(int(a.Type.Comps)), uint64(count)))
}
