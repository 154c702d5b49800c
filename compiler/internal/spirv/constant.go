package spirv

import (
	"encoding/binary"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

type constantKey struct {
	bits  uint64
	typ   ir.Type
	undef bool
}

// constant returns a constant with the same bits in each component.
func (t *translator) constant(ty ir.Type, bits uint64) *ir.Value {
	key := constantKey{bits: bits & ir.Ones(ty.Bits), typ: ty}
	v := t.constants[key]
	if v == nil {
		b := ir.Builder{Shader: t.shader, Cursor: t.prologue}
		if ty.Comps > 1 {
			v = b.Splat(t.constant(ty.Scalar(), bits), int(ty.Comps))
		} else {
			v = b.Const(ty, bits)
		}
		t.constants[key] = v
	}
	return v
}

func (t *translator) undef(ty ir.Type) *ir.Value {
	key := constantKey{typ: ty, undef: true}
	if t.constants[key] == nil {
		t.constants[key] = t.shader.At(t.prologue).Undef(ty)
	}
	return t.constants[key]
}

func (t *translator) uint32(x uint32) *ir.Value { return t.constant(ir.Word, uint64(x)) }

// float returns a float constant of like's type.
func (t *translator) float(like *ir.Value, x float64) *ir.Value {
	return t.constant(like.Type, ir.FloatBits(like.Type.Bits, x))
}

// integer returns an integer constant of like's type.
func (t *translator) integer(like *ir.Value, x int64) *ir.Value {
	return t.constant(like.Type, uint64(x))
}

// filled returns a value of any type, with leaf's result for each scalar or vector.
func (t *translator) filled(ty *typ, leaf func(ir.Type) *ir.Value) value {
	switch {
	case ty.isNumeric():
		return value{typ: ty, ssa: leaf(ty.ssa)}
	case ty.hasParts():
		return t.assemble(ty, func(i int) value { return t.filled(ty.part(i), leaf) })
	}
	return value{typ: ty}
}

func (t *translator) zero(ty ir.Type) *ir.Value { return t.constant(ty, 0) }

// global evaluates an instruction that stands outside the functions.
func (t *translator) global() value {
	in := t.in
	switch in.Op {
	case spv.OpVariable:
		return value{place: t.variable()}
	case spv.OpUndef:
		return t.filled(t.resultType(), t.undef)
	case spv.OpConstantNull:
		return t.filled(t.resultType(), t.zero)
	case spv.OpConstantComposite, spv.OpSpecConstantComposite:
		return t.construct()
	case spv.OpConstantTrue, spv.OpSpecConstantTrue:
		return t.scalarConstant(1)
	case spv.OpConstantFalse, spv.OpSpecConstantFalse:
		return t.scalarConstant(0)
	case spv.OpConstant, spv.OpSpecConstant:
		bits := uint64(in.word(0))
		if t.numericResult().Bits == 64 {
			bits |= uint64(in.word(1)) << 32
		}
		return t.scalarConstant(bits)
	case spv.OpSpecConstantOp:
		t.in = new(*in)
		t.in.Op, t.in.Operands = spv.Op(in.word(0)), in.From(1)
		return t.compute()
	}
	panic(in.unsupported())
}

// scalarConstant returns a constant's value, unless the pipeline overrides it.
func (t *translator) scalarConstant(bits uint64) value {
	ty := t.numericResult().Scalar()
	if q := t.qualifiers(t.in.Result); q.has(spv.DecorationSpecId) {
		t.specialized = true
		if data, ok := t.options.Specialization[q.specID]; ok {
			var padded [8]byte
			copy(padded[:], data)
			if bits = binary.LittleEndian.Uint64(padded[:]); ty == ir.Bool {
				bits = min(bits, 1)
			}
		}
	}
	return value{ssa: t.constant(ty, bits)}
}
