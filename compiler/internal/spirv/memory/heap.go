package memory

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A heap is a place in the resource heap or in the sampler heap. All descriptors of one
// take the same room, so an offset stands for an index.
type heap struct {
	allocator *Allocator
	set       uint32
	index     Sum
	access    ir.Access
}

// A view is a type that the descriptors of a heap are taken for.
type view struct {
	set   uint32
	class spv.StorageClass
	ty    *value.Type
}

// Heap returns the start of the heap that a built-in names.
func (a *Allocator) Heap(q value.Qualifiers) value.Place {
	switch q.BuiltIn {
	case spv.BuiltInResourceHeapEXT:
		return heap{allocator: a, set: ir.ResourceHeap}
	case spv.BuiltInSamplerHeapEXT:
		return heap{allocator: a, set: ir.SamplerHeap}
	}
	panic(a.Invalid("the variable has no type, and is no heap"))
}

// DescriptorSize translates an OpConstantSizeOfEXT.
func DescriptorSize(t *value.Table) *ir.Value {
	set := uint32(ir.ResourceHeap)
	if t.Type(t.In.ID(0)).Op == spv.OpTypeSampler {
		set = ir.SamplerHeap
	}
	return t.Const(t.NumericResult(), uint64(isa.HeapStride(set)))
}

// descriptors returns how many of the heap's take some bytes.
func (h heap) descriptors(bytes uint32) uint64 {
	stride := isa.HeapStride(h.set)
	if bytes%stride != 0 {
		panic(fault.Unsupported.Errorf("an offset or stride of %d bytes in a heap whose descriptors have %d", bytes, stride))
	}
	return uint64(bytes / stride)
}

func (h heap) Part(t *value.Table, ty *value.Type, i value.Subscript) value.Place {
	switch {
	case ty.Op == spv.OpTypeStruct:
		member := &ty.Members[i.N].Own
		h.index.Constant += int64(h.descriptors(member.Offset))
		h.access |= member.Access
	case ty.IsArray():
		h.index = Advance(t, h.index, i, h.descriptors(ty.ArrayStride), 32)
	default:
		panic(fault.Unsupported.Errorf("plain data in a descriptor heap"))
	}
	return h
}

func (h heap) Read(t *value.Table, ty *value.Type) value.Value {
	if ty.IsNumeric() && ty.Op != spv.OpTypeAccelerationStructureKHR {
		panic(fault.Unsupported.Errorf("plain data in a descriptor heap"))
	}
	return h.viewAs(spv.StorageClassUniformConstant, ty).Read(t, ty)
}

func (h heap) WithAccess(access ir.Access) value.Place {
	h.access |= access
	return h
}

// viewAs returns the descriptor at h. An index into a heap may differ between lanes
// without saying so.
func (h heap) viewAs(class spv.StorageClass, ty *value.Type) descriptor {
	a, key := h.allocator, view{h.set, class, ty}
	if (ty.Op == spv.OpTypeSampler) != (h.set == ir.SamplerHeap) || ty.Op == spv.OpTypeSampledImage {
		panic(a.Invalid("an %s is not in that heap", ty.Op))
	}
	if a.views == nil {
		a.views = map[view]*ir.Resource{}
	}
	if a.views[key] == nil {
		a.views[key] = &ir.Resource{Set: h.set}
		a.declare(a.views[key], class, ty)
	}
	return descriptor{res: a.views[key], index: h.index, access: h.access | ir.NonUniform}
}

// anyWords is what a buffer holds if its pointer has no type.
var anyWords = &value.Type{Op: spv.OpTypeStruct, Members: []value.Member{{Type: &value.Type{
	Op: spv.OpTypeRuntimeArray, Qualifiers: value.Qualifiers{ArrayStride: 4},
	Elem: &value.Type{Op: spv.OpTypeInt, SSA: ir.Word, Kind: ir.Uint},
}}}}

// BufferPointer translates an OpBufferPointerEXT.
func BufferPointer(t *value.Table) value.Place {
	h, inHeap := t.Arg(0).Place.(heap)
	if !inHeap {
		panic(t.Invalid("the pointer is not into a heap"))
	}
	pointer, ty := t.ResultType(), anyWords
	if pointer.Op == spv.OpTypePointer {
		ty = t.Pointee(pointer)
	}
	h.access |= t.Qualifiers(t.In.Result).Access
	return h.viewAs(pointer.Class, ty).contents(t, ty)
}
