package arith

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

var booleanOps = []ir.Op{ir.OpIAnd, ir.OpIOr, ir.OpIXor, ir.OpINot, ir.OpIEq, ir.OpINe, ir.OpSelect, ir.OpB2F, ir.OpB2I}

func (b *Builder) emitALU(op ir.Op, result ir.Type, args ...*ir.Value) *ir.Value {
	size := args[op.SizedArg()].Type.Bits
	if size == 1 && !slices.Contains(booleanOps, op) || result.Bits == 1 && op.Info().Flags&ir.Conversion != 0 {
		panic(b.Invalid("arithmetic on booleans"))
	}
	if !b.Folding {
		v := b.Emit(op, result, ir.Attr{}, args...)
		v.Exact = v.Exact || !b.Reference && uint32(size)&(b.Preserved|b.Strict) != 0 && op.Info().Args[0].Kind == ir.Float
		v.Relaxed = b.Relaxed
		return v
	}
	return b.Vector(int(result.Comps), func(c int) *ir.Value {
		var x [3]uint64
		for i, a := range args {
			x[i] = b.Extract(a, c).Imm // an undef counts as zero
		}
		bits := op.Eval(result.Bits, size, x[0], x[1], x[2])
		if b.Shader.Truncates(op, result.Bits) {
			bits = op.EvalTowardZero(result.Bits, size, x[0], x[1], x[2])
		}
		if op == ir.OpF2F && b.Shader.FlushDenormals&uint32(result.Bits) != 0 && ir.IsDenormal(result.Bits, bits) {
			bits &= ir.SignBit(result.Bits)
		}
		return b.Const(result.Scalar(), bits)
	})
}

// ALU applies an operation whose operands give the size of its result.
func (b *Builder) ALU(op ir.Op, args ...*ir.Value) *ir.Value {
	result := args[op.SizedArg()].Type
	if bits := op.Info().Result.Bits; bits != 0 {
		result.Bits = bits
	}
	return b.emitALU(op, result, args...)
}

// Convert applies an operation that is told the size of its result.
func (b *Builder) Convert(op ir.Op, bits uint8, a *ir.Value) *ir.Value {
	resizes := op == ir.OpI2I || op == ir.OpU2U
	switch {
	case bits == a.Type.Bits && (resizes || op == ir.OpF2F):
		return a
	case resizes && a.IsConst():
		return b.Const(ir.Type{Bits: bits, Comps: 1}, op.Eval(bits, a.Type.Bits, a.Imm, 0, 0))
	}
	return b.emitALU(op, ir.Type{Bits: bits, Comps: a.Type.Comps}, a)
}

// Resize converts numbers of a kind to another size.
func (b *Builder) Resize(kind ir.Kind, bits uint8, a *ir.Value) *ir.Value {
	switch kind {
	case ir.Float:
		return b.Convert(ir.OpF2F, bits, a)
	case ir.Int:
		return b.Convert(ir.OpI2I, bits, a)
	}
	return b.Convert(ir.OpU2U, bits, a)
}

// Exactly is ALU for an operation whose treatment of NaN matters.
func (b *Builder) Exactly(op ir.Op, args ...*ir.Value) *ir.Value {
	v := b.ALU(op, args...)
	v.Exact = v.IsALU()
	return v
}

// Select returns x where cond holds, and y elsewhere. One cond may serve a vector.
func (b *Builder) Select(cond, x, y *ir.Value) *ir.Value {
	return b.ALU(ir.OpSelect, b.Broadcast(cond, x), x, y)
}

// Add returns the float x + y.
func (b *Builder) Add(x, y *ir.Value) *ir.Value { return b.ALU(ir.OpFAdd, x, y) }

// Sub returns the float x - y.
func (b *Builder) Sub(x, y *ir.Value) *ir.Value { return b.Add(x, b.Neg(y)) }

// Mul returns the float x * y, where y may be a scalar.
func (b *Builder) Mul(x, y *ir.Value) *ir.Value { return b.ALU(ir.OpFMul, x, b.Broadcast(y, x)) }

// Div returns x times the reciprocal of y.
func (b *Builder) Div(x, y *ir.Value) *ir.Value { return b.Mul(x, b.ALU(ir.OpFRcp, y)) }

// Neg returns the float -a.
func (b *Builder) Neg(a *ir.Value) *ir.Value { return b.ALU(ir.OpFNeg, a) }

// Abs returns the float |a|.
func (b *Builder) Abs(a *ir.Value) *ir.Value { return b.ALU(ir.OpFAbs, a) }

// Not inverts each bit.
func (b *Builder) Not(a *ir.Value) *ir.Value { return b.ALU(ir.OpINot, a) }

// Times multiplies floats by a constant.
func (b *Builder) Times(a *ir.Value, x float64) *ir.Value { return b.Mul(a, b.FloatLike(a, x)) }

// Plus adds a constant to floats.
func (b *Builder) Plus(a *ir.Value, x float64) *ir.Value { return b.Add(a, b.FloatLike(a, x)) }

// IsNegative compares floats with zero.
func (b *Builder) IsNegative(a *ir.Value) *ir.Value { return b.ALU(ir.OpFLt, a, b.FloatLike(a, 0)) }

// IsNonZero compares integers with zero.
func (b *Builder) IsNonZero(a *ir.Value) *ir.Value { return b.ALU(ir.OpINe, a, b.Zero(a.Type)) }

// WithInt applies an integer operation to a and a constant of a's type.
func (b *Builder) WithInt(op ir.Op, a *ir.Value, x int64) *ir.Value {
	return b.ALU(op, a, b.IntLike(a, x))
}

// Shift shifts each component by a constant.
func (b *Builder) Shift(op ir.Op, a *ir.Value, count int) *ir.Value {
	if count == 0 {
		return a
	}
	return b.ALU(op, a, b.Const(ir.Word.Vector(int(a.Type.Comps)), uint64(count)))
}
