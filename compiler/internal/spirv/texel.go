package spirv

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// A texel is a place in an image, for atomic operations.
type texel struct{ imageOp }

func (t *table) texelPointer() texel {
	o := t.texelOp(t.loadHandle(), 1)
	if o.image.Multisampled {
		o.set(ir.TexSample, t.word(2))
	}
	return texel{*o}
}

func (t *table) loadHandle() handle {
	h := t.load(t.pointer(0)).handle
	if h == nil {
		panic(t.invalid("not a pointer to an image"))
	}
	return *h
}

func (texel) part(t *table, _ *typ, _ subscript) place {
	panic(t.invalid("a texel has no parts"))
}

func (p texel) read(t *table, _ *typ) value {
	return value{ssa: p.emit(t, ir.OpImageLoad, ir.Word, 0)}
}

func (p texel) write(t *table, _ *typ, v value) {
	p.set(ir.TexData, t.typed(v, ir.Word))
	p.emit(t, ir.OpImageStore, ir.Void, 0)
}

func (p texel) withAccess(access ir.Access) place {
	p.access |= access
	return p
}

func (p texel) modify(t *table, op ir.Atomic, data *ir.Value) *ir.Value {
	p.set(ir.TexData, data)
	return p.emit(t, ir.OpImageAtomic, data.Type.Scalar(), uint64(op))
}
