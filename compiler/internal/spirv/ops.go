package spirv

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

var booleanOps = []ir.Op{ir.OpIAnd, ir.OpIOr, ir.OpIXor, ir.OpINot, ir.OpIEq, ir.OpINe, ir.OpSelect, ir.OpB2F, ir.OpB2I}

func (b *builder) emitALU(op ir.Op, result ir.Type, args ...*ir.Value) *ir.Value {
	size := args[op.SizedArg()].Type.Bits
	if size == 1 && !slices.Contains(booleanOps, op) || result.Bits == 1 && op.Info().Flags&ir.Conversion != 0 {
		panic(b.invalid("arithmetic on booleans"))
	}
	if !b.folding {
		v := b.Emit(op, result, ir.Attr{}, args...)
		v.Exact = v.Exact || uint32(size)&(b.preserved|b.strict) != 0 && op.Info().Args[0].Kind == ir.Float
		return v
	}
	return b.vector(int(result.Comps), func(c int) *ir.Value {
		var x [3]uint64
		for i, a := range args {
			x[i] = b.extract(a, c).Imm // an undef counts as zero
		}
		bits := op.Eval(result.Bits, size, x[0], x[1], x[2])
		if op == ir.OpF2F && b.Shader.FlushDenormals&uint32(result.Bits) != 0 && ir.IsDenormal(result.Bits, bits) {
			bits &= ir.SignBit(result.Bits)
		}
		return b.constant(result.Scalar(), bits)
	})
}

func (b *builder) alu(op ir.Op, args ...*ir.Value) *ir.Value {
	result := args[op.SizedArg()].Type
	if bits := op.Info().Result.Bits; bits != 0 {
		result.Bits = bits
	}
	return b.emitALU(op, result, args...)
}

func (b *builder) convert(op ir.Op, bits uint8, a *ir.Value) *ir.Value {
	resizes := op == ir.OpI2I || op == ir.OpU2U
	switch {
	case bits == a.Type.Bits && (resizes || op == ir.OpF2F):
		return a
	case resizes && a.IsConst():
		return b.constant(ir.Type{Bits: bits, Comps: 1}, op.Eval(bits, a.Type.Bits, a.Imm, 0, 0))
	}
	return b.emitALU(op, ir.Type{Bits: bits, Comps: a.Type.Comps}, a)
}

// resize converts numbers of a kind to another size.
func (b *builder) resize(kind ir.Kind, bits uint8, a *ir.Value) *ir.Value {
	switch kind {
	case ir.Float:
		return b.convert(ir.OpF2F, bits, a)
	case ir.Int:
		return b.convert(ir.OpI2I, bits, a)
	}
	return b.convert(ir.OpU2U, bits, a)
}

// exactly is alu for an operation whose treatment of NaN matters.
func (b *builder) exactly(op ir.Op, args ...*ir.Value) *ir.Value {
	v := b.alu(op, args...)
	v.Exact = v.IsALU()
	return v
}

func (b *builder) choose(cond, x, y *ir.Value) *ir.Value {
	return b.alu(ir.OpSelect, b.spread(cond, x), x, y)
}

func (b *builder) add(x, y *ir.Value) *ir.Value { return b.alu(ir.OpFAdd, x, y) }

func (b *builder) sub(x, y *ir.Value) *ir.Value { return b.add(x, b.neg(y)) }

func (b *builder) mul(x, y *ir.Value) *ir.Value { return b.alu(ir.OpFMul, x, b.spread(y, x)) }

func (b *builder) div(x, y *ir.Value) *ir.Value { return b.mul(x, b.alu(ir.OpFRcp, y)) }

func (b *builder) neg(a *ir.Value) *ir.Value { return b.alu(ir.OpFNeg, a) }

func (b *builder) abs(a *ir.Value) *ir.Value { return b.alu(ir.OpFAbs, a) }

func (b *builder) not(a *ir.Value) *ir.Value { return b.alu(ir.OpINot, a) }

func (b *builder) times(a *ir.Value, x float64) *ir.Value { return b.mul(a, b.float(a, x)) }

func (b *builder) plus(a *ir.Value, x float64) *ir.Value { return b.add(a, b.float(a, x)) }

func (b *builder) isNegative(a *ir.Value) *ir.Value { return b.alu(ir.OpFLt, a, b.float(a, 0)) }

func (b *builder) isNonZero(a *ir.Value) *ir.Value { return b.alu(ir.OpINe, a, b.zero(a.Type)) }

// with applies an integer operation to a and a constant of a's type.
func (b *builder) with(op ir.Op, a *ir.Value, x int64) *ir.Value {
	return b.alu(op, a, b.integer(a, x))
}

// shift shifts each component by a constant.
func (b *builder) shift(op ir.Op, a *ir.Value, count int) *ir.Value {
	if count == 0 {
		return a
	}
	return b.alu(op, a, b.constant(ir.Word.Vector(int(a.Type.Comps)), uint64(count)))
}
