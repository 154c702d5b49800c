package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A descriptor is a place that holds images or samplers, or an array of buffers.
type descriptor struct {
	res    *ir.Resource
	index  sum
	access ir.Access
}

// contents returns the memory of d if its type is one buffer, and otherwise d.
func (d descriptor) contents(t *table, ty *typ) place {
	if ty.isArray() || !d.res.IsBuffer() {
		return d
	}
	m := memory{space: ir.SpaceUniform, res: d.res, index: t.total(d.index), access: d.access}
	if d.res.Kind == ir.StorageBuffer {
		m.space = ir.SpaceBuffer
	}
	return m
}

func (d descriptor) part(t *table, ty *typ, i subscript) place {
	d.index = t.flatten(d.index, ty.length, i)
	if i.nonUniform {
		d.access |= ir.NonUniform
	}
	return d.contents(t, ty.part(int(i.n)))
}

func (d descriptor) read(t *table, ty *typ) value {
	h := &handle{access: d.access, subpass: ty.dim == spv.DimSubpassData}
	index := t.total(d.index)
	if d.res.Kind != ir.Sampler {
		h.image, h.imageIndex = d.res, index
	}
	if d.res.Kind == ir.Sampler || d.res.Kind == ir.CombinedImage {
		h.sampler, h.samplerIndex = d.res, index
	}
	return value{handle: h}
}

func (d descriptor) withAccess(access ir.Access) place {
	d.access |= access
	return d
}
