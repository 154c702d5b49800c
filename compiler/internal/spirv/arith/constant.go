package arith

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

type constantKey struct {
	bits  uint64
	Type  ir.Type
	undef bool
}

// Const returns a constant with the same bits in each component.
func (b *Builder) Const(ty ir.Type, bits uint64) *ir.Value {
	key := constantKey{bits: bits & ir.Ones(ty.Bits), Type: ty}
	v := b.constants[key]
	if v == nil {
		at := b.Shader.At(b.prologue)
		if ty.Comps > 1 {
			v = at.Splat(b.Const(ty.Scalar(), bits), int(ty.Comps))
		} else {
			v = at.Const(ty, bits)
		}
		b.constants[key] = v
	}
	return v
}

// Undef returns an undefined value.
func (b *Builder) Undef(ty ir.Type) *ir.Value {
	key := constantKey{Type: ty, undef: true}
	if b.constants[key] == nil {
		b.constants[key] = b.Shader.At(b.prologue).Undef(ty)
	}
	return b.constants[key]
}

// Word returns a constant of 32 bits.
func (b *Builder) Word(x uint32) *ir.Value { return b.Const(ir.Word, uint64(x)) }

// FloatLike returns a float constant of like's type.
func (b *Builder) FloatLike(like *ir.Value, x float64) *ir.Value {
	return b.Const(like.Type, ir.FloatBits(like.Type.Bits, x))
}

// IntLike returns an integer constant of like's type.
func (b *Builder) IntLike(like *ir.Value, x int64) *ir.Value {
	return b.Const(like.Type, uint64(x))
}

// Zero returns a constant with no bit set.
func (b *Builder) Zero(ty ir.Type) *ir.Value { return b.Const(ty, 0) }
