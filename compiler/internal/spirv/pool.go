package spirv

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

type constantKey struct {
	bits  uint64
	typ   ir.Type
	undef bool
}

// constant returns a constant with the same bits in each component.
func (b *builder) constant(ty ir.Type, bits uint64) *ir.Value {
	key := constantKey{bits: bits & ir.Ones(ty.Bits), typ: ty}
	v := b.constants[key]
	if v == nil {
		at := b.Shader.At(b.prologue)
		if ty.Comps > 1 {
			v = at.Splat(b.constant(ty.Scalar(), bits), int(ty.Comps))
		} else {
			v = at.Const(ty, bits)
		}
		b.constants[key] = v
	}
	return v
}

func (b *builder) undef(ty ir.Type) *ir.Value {
	key := constantKey{typ: ty, undef: true}
	if b.constants[key] == nil {
		b.constants[key] = b.Shader.At(b.prologue).Undef(ty)
	}
	return b.constants[key]
}

func (b *builder) uint32(x uint32) *ir.Value { return b.constant(ir.Word, uint64(x)) }

// float returns a float constant of like's type.
func (b *builder) float(like *ir.Value, x float64) *ir.Value {
	return b.constant(like.Type, ir.FloatBits(like.Type.Bits, x))
}

// integer returns an integer constant of like's type.
func (b *builder) integer(like *ir.Value, x int64) *ir.Value {
	return b.constant(like.Type, uint64(x))
}

func (b *builder) zero(ty ir.Type) *ir.Value { return b.constant(ty, 0) }
