package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A descriptor is a place that holds images or samplers, or an array of buffers.
type descriptor struct {
	res    *ir.Resource
	index  sum
	access ir.Access
}

// A handle is a loaded image, sampler, or both.
type handle struct {
	image, sampler           *ir.Resource
	imageIndex, samplerIndex *ir.Value
	access                   ir.Access
	subpass                  bool // coordinates are relative to the fragment
}

var dims = map[spv.Dim]ir.Dim{
	spv.Dim1D: ir.Dim1D, spv.Dim2D: ir.Dim2D, spv.Dim3D: ir.Dim3D, spv.DimCube: ir.DimCube, spv.DimBuffer: ir.DimBuffer, spv.DimSubpassData: ir.Dim2D,
}

func (t *translator) newDescriptor(class spv.StorageClass, ty *typ, q qualifiers) place {
	res := &ir.Resource{ID: len(t.shader.Resources), Set: q.set, Binding: q.binding, Count: 1}
	elem := ty
	for ; elem.isArray(); elem = elem.elem {
		res.Count = uint32(min(uint64(res.Count)*uint64(elem.length), huge))
	}
	switch {
	case elem.op == spv.OpTypeStruct && class != spv.StorageClassUniformConstant:
		if res.Layout = t.layout(elem, matrixLayout{}); class == spv.StorageClassStorageBuffer || elem.has(spv.DecorationBufferBlock) {
			res.Kind = ir.StorageBuffer
		}
	case elem.op == spv.OpTypeSampler:
		res.Kind = ir.Sampler
	case elem.op == spv.OpTypeImage:
		describeImage(res, elem)
	case elem.op == spv.OpTypeSampledImage:
		if describeImage(res, elem.elem); res.Dim != ir.DimBuffer {
			res.Kind = ir.CombinedImage
		}
	default:
		panic(fault.Unsupported.Errorf("a descriptor of type %s in storage class %s", elem.op, class))
	}
	t.bind(res)
	t.shader.Resources = append(t.shader.Resources, res)
	return descriptor{res: res, access: q.access}.contents(t, ty)
}

func describeImage(res *ir.Resource, image *typ) {
	d, ok := dims[image.dim]
	if !ok {
		panic(fault.Unsupported.Errorf("image dimensionality %s", image.dim))
	}
	res.Kind, res.Dim, res.Texel = ir.SampledImage, d, image.kind
	res.Arrayed, res.Multisampled = image.arrayed && d != ir.Dim3D && d != ir.DimBuffer, image.multisampled
	if image.dim == spv.DimSubpassData {
		res.Arrayed = true // by the layer of the framebuffer
	} else if image.storage {
		res.Kind = ir.StorageImage
	}
}

// contents returns the memory of d if its type is one buffer, and otherwise d.
func (d descriptor) contents(t *translator, ty *typ) place {
	if ty.isArray() || !d.res.IsBuffer() {
		return d
	}
	m := memory{space: ir.SpaceUniform, res: d.res, index: t.total(d.index), access: d.access}
	if d.res.Kind == ir.StorageBuffer {
		m.space = ir.SpaceBuffer
	}
	return m
}

func (d descriptor) part(t *translator, ty *typ, i subscript) place {
	if d.index = t.flatten(d.index, ty.length, i); i.nonUniform {
		d.access |= ir.NonUniform
	}
	return d.contents(t, ty.part(int(i.n)))
}

func (d descriptor) read(t *translator, ty *typ) value {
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

// handle returns operand i, an image or a sampler.
func (t *translator) handle(i int) handle {
	v := t.arg(i)
	if v.handle == nil {
		panic(t.invalid("operand %d is not an image or a sampler", i))
	}
	h := *v.handle
	if v.nonUniform {
		h.access |= ir.NonUniform
	}
	return h
}

// pairImage joins an image to a sampler, or takes it from one.
func (t *translator) pairImage() *handle {
	h, sampler := t.handle(0), handle{}
	if t.in.Op == spv.OpSampledImage {
		sampler = t.handle(1)
	}
	h.sampler, h.samplerIndex, h.access = sampler.sampler, sampler.samplerIndex, h.access|sampler.access&ir.NonUniform
	return &h
}
