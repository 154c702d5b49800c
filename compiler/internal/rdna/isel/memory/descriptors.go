package memory

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel/emit"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// layOutSets places the bindings of each set one after another, in order. They
// are those of the pipeline's layout, or else those that the shader declares.
func layOutSets(iface *ir.Interface) []isa.Binding {
	var bindings []isa.Binding
	declared := slices.Clone(iface.Resources)
	if iface.Layout != nil {
		bindings = recordedBindings(iface.Layout)
		declared = slices.DeleteFunc(declared, func(r *ir.Resource) bool { return r.Set < ir.DriverSet })
	}
	bindings = append(bindings, declaredBindings(declared)...)
	for i := 1; i < len(bindings); i++ {
		if previous := bindings[i-1]; previous.Set == bindings[i].Set {
			bindings[i].Offset = previous.Offset + previous.Count*previous.Stride
		}
	}
	return bindings
}

func recordedBindings(layout *shader.Layout) (bindings []isa.Binding) {
	// VkDescriptorTypes. The others take as much room as a buffer's.
	const combinedImage, sampledImage, storageImage, inputAttachment, inlineBlock = 1, 2, 3, 10, 1000138000
	for set, recorded := range layout.Sets {
		for _, r := range recorded {
			b := isa.Binding{Set: uint32(set), Binding: r.Number, Count: r.Count, Stride: isa.BufferDescriptorBytes}
			for _, t := range r.Types {
				switch t {
				case combinedImage:
					b.Stride, b.SamplerOffset = isa.ImageDescriptorBytes+isa.BufferDescriptorBytes, isa.ImageDescriptorBytes
				case sampledImage, storageImage, inputAttachment:
					b.Stride = max(b.Stride, isa.ImageDescriptorBytes)
				case inlineBlock:
					b.Inline, b.Count, b.Stride = true, 1, (r.Count+15)&^15
				}
			}
			if r.Count > 0 {
				bindings = append(bindings, b)
			}
		}
	}
	return bindings
}

// declaredBindings sorts the resources.
func declaredBindings(resources []*ir.Resource) (bindings []isa.Binding) {
	slices.SortStableFunc(resources, func(a, b *ir.Resource) int {
		return cmp.Or(cmp.Compare(a.Set, b.Set), cmp.Compare(a.Binding, b.Binding))
	})
	for _, r := range resources {
		if n := len(bindings); n == 0 || bindings[n-1].Set != r.Set || bindings[n-1].Binding != r.Binding {
			bindings = append(bindings, isa.Binding{Set: r.Set, Binding: r.Binding, Stride: isa.HeapStride(r.Set)})
		}
		b := &bindings[len(bindings)-1]
		b.Stride, b.Count = max(b.Stride, isa.DescriptorBytes(r)), max(b.Count, cmp.Or(r.Count, ir.OpenArrayLength))
		if r.Kind == ir.CombinedImage {
			b.SamplerOffset = isa.ImageDescriptorBytes
		}
	}
	return bindings
}

// binding returns where the descriptors of a resource are.
func binding(p *mir.Program, r *ir.Resource) isa.Binding {
	i := slices.IndexFunc(p.Bindings, func(b isa.Binding) bool { return b.Set == r.Set && b.Binding == r.Binding })
	if i < 0 {
		panic(fault.Invalid.Errorf("binding %d of set %d is not in the pipeline's layout", r.Binding, r.Set))
	}
	b := p.Bindings[i]
	if b.Inline && r.Kind != ir.UniformBuffer || b.Stride < isa.DescriptorBytes(r) {
		panic(fault.Invalid.Errorf("binding %d of set %d has another type in the pipeline's layout", r.Binding, r.Set))
	}
	return b
}

// descriptor loads the descriptor of a resource, or that of its sampler.
func (s *Selector) descriptor(r *ir.Resource, index *ir.Value, sampler bool) mir.Operand {
	b := binding(s.Program, r)
	if b.Inline {
		return s.Cached(emit.CacheKey{Kind: emit.CachedDescriptor, A: r.Set << 8, B: b.Offset}, func() mir.Operand {
			return s.describe(s.Add(s.Arg(isa.ArgSet, r.Set)[0], b.Offset), b.Stride)
		})
	}
	offset, bytes := b.Offset, min(isa.DescriptorBytes(r), isa.ImageDescriptorBytes)
	if sampler {
		offset, bytes = offset+b.SamplerOffset, isa.BufferDescriptorBytes
	} else if r.Kind == ir.Scene {
		bytes = isa.SceneAddressBytes
	}
	i := s.Word(index)
	if i.IsConst() {
		offset, i = offset+uint32(i.Value)*b.Stride, mir.Operand{}
	}
	return s.Cached(emit.CacheKey{Kind: emit.CachedDescriptor, A: r.Set<<8 | bytes, B: offset, Temp: i.Temp}, func() mir.Operand {
		if i.IsTemp() {
			i = s.elementOffset(index, b.Stride)
		}
		return s.ScalarLoad(isa.SLoad[int(bytes)], s.Pointer(isa.ArgSet, r.Set), i, offset)
	})
}

// elementOffset multiplies an index by a stride. Direct3D's tables give indices that are
// a constant apart, which then share the product. Vulkan promises that all lanes agree,
// unless there is a waterfall.
func (s *Selector) elementOffset(index *ir.Value, stride uint32) mir.Operand {
	var more uint32
	if index.Op == ir.OpIAdd && index.Args[1].IsConst() && s.Word(index.Args[0]).IsTemp() {
		index, more = index.Args[0], uint32(index.Args[1].Imm)*stride
	}
	i := s.Word(index)
	if more != 0 && stride == isa.BufferDescriptorBytes {
		return s.SALU(isa.SLshlAdd[bits.TrailingZeros32(stride)], s.Scalar(i), mir.Word(more))
	}
	product := s.Cached(emit.CacheKey{Kind: emit.CachedProduct, A: stride, Temp: i.Temp}, func() mir.Operand {
		return s.SALU(isa.SMulI32, s.Scalar(i), mir.Word(stride))
	})
	return s.Add(product, more)
}

// describe makes a descriptor for some bytes at an address that arrived in one
// register, so that an index that is out of range reads zero and cannot fault.
func (s *Selector) describe(address mir.Operand, size uint32) mir.Operand {
	return s.Tuple(mir.SGPR, address, mir.Word(isa.AddressHigh&0xffff), mir.Word(size), mir.Word(s.Target.RawBufferFormat))
}

// rawBuffer makes a descriptor for the push constants or the constant data.
func (s *Selector) rawBuffer(space ir.Space) mir.Operand {
	return s.Cached(emit.CacheKey{Kind: emit.CachedRawBuffer, A: uint32(space)}, func() mir.Operand {
		if space == ir.SpacePush {
			return s.describe(s.Arg(isa.ArgPushAddress, 0)[0], (s.Interface.Push.Size()+3)&^3)
		}
		address := s.Split(s.Define(mir.OpConstants, mir.SGPR.Class(2)))
		high := s.SALU(isa.SAnd.B32, address[1], mir.Word(0xffff))
		return s.Tuple(mir.SGPR, address[0], high, mir.Word(uint32(len(s.Interface.Constants))), mir.Word(s.Target.RawBufferFormat))
	})
}
