package image

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/memory"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
)

// A texel is a place in an image, for atomic operations.
type texel struct{ imageOp }

// TexelPointer translates an OpImageTexelPointer, or its untyped form.
func TexelPointer(t *value.Table) value.Place {
	p, ty, next := memory.Base(t)
	h := t.Load(p, ty).Handle
	if h == nil {
		panic(t.Invalid("not a pointer to an image"))
	}
	o := texelOp(t, *h, next)
	if o.Image.Multisampled {
		o.set(ir.TexSample, t.Int32(next+1))
	}
	return texel{*o}
}

func (texel) Part(t *value.Table, _ *value.Type, _ value.Subscript) value.Place {
	panic(t.Invalid("a texel has no parts"))
}

func (p texel) Read(t *value.Table, ty *value.Type) value.Value {
	if ty.SSA.Bits == 64 {
		return value.Value{SSA: t.Bitcast(p.emit(t, ir.OpImageLoad, ir.Word.Vector(2), 0), 64)}
	}
	return value.Value{SSA: p.emit(t, ir.OpImageLoad, ir.Word, 0)}
}

func (p texel) Write(t *value.Table, _ *value.Type, v value.Value) {
	p.set(ir.TexData, texelWords(t, p.Image, v))
	p.emit(t, ir.OpImageStore, ir.Void, 0)
}

func (p texel) WithAccess(access ir.Access) value.Place {
	p.Access |= access
	return p
}

func (p texel) Modify(t *value.Table, op ir.Atomic, data *ir.Value) *ir.Value {
	p.set(ir.TexData, data)
	return p.emit(t, ir.OpImageAtomic, data.Type.Scalar(), uint64(op))
}

// wideTexel returns the channels of a 64-bit texel. Such a format has only one, which
// takes two words, and its descriptor puts the alpha in the other two.
func wideTexel(t *value.Table, words *ir.Value) *ir.Value {
	pairs := t.Split(t.Bitcast(words, 64))
	zero := t.Zero(pairs[0].Type)
	return t.Vec(pairs[0], zero, zero, pairs[1])
}

// texelWords returns a texel as it is stored, without the channels that the image lacks.
func texelWords(t *value.Table, image *ir.Resource, v value.Value) *ir.Value {
	channels := t.Numeric(v)
	if channels.Type.Bits == 64 {
		return t.Bitcast(t.Extract(channels, 0), 32)
	}
	if image.Channels != 0 && image.Channels < channels.Type.Comps {
		channels = t.Vec(t.Split(channels)[:image.Channels]...)
	}
	return t.Resize(v.Type.Kind, 32, channels)
}
