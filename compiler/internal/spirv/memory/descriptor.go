package memory

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A descriptor is a place that holds images or samplers, or an array of buffers.
type descriptor struct {
	res    *ir.Resource
	index  Sum
	access ir.Access
}

// contents returns the memory of d if its type is one buffer, and otherwise d.
func (d descriptor) contents(t *value.Table, ty *value.Type) value.Place {
	if ty.IsArray() || !d.res.IsBuffer() {
		return d
	}
	m := Address{Space: ir.SpaceUniform, Res: d.res, Index: total(t, d.index), Access: d.access}
	if d.res.Kind == ir.StorageBuffer {
		m.Space = ir.SpaceBuffer
	}
	return m
}

func (d descriptor) Part(t *value.Table, ty *value.Type, i value.Subscript) value.Place {
	d.index = flatten(t, d.index, ty.Length, i)
	if i.NonUniform {
		d.access |= ir.NonUniform
	}
	return d.contents(t, ty.Part(int(i.N)))
}

func (d descriptor) Read(t *value.Table, ty *value.Type) value.Value {
	index := total(t, d.index)
	if d.res.Kind == ir.Scene {
		// Only the loaded structure need say that it differs between lanes.
		access := (d.access | t.Qualifiers(t.In.Result).Access) & ir.NonUniform
		return value.Value{SSA: t.Emit(ir.OpSceneAddress, ir.Type{Bits: 64, Comps: 1}, ir.Attr{Res: d.res, Access: access}, index)}
	}
	h := &value.Handle{Access: d.access, Subpass: ty.Dim == spv.DimSubpassData}
	if d.res.Kind != ir.Sampler {
		h.Image, h.ImageIndex = d.res, index
	}
	if d.res.Kind == ir.Sampler || d.res.Kind == ir.CombinedImage {
		h.Sampler, h.SamplerIndex = d.res, index
	}
	return value.Value{Handle: h}
}

func (d descriptor) WithAccess(access ir.Access) value.Place {
	d.access |= access
	return d
}
