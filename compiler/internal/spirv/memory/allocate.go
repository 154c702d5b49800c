package memory

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// MaxSharedBytes is the most shared memory that a workgroup may have.
const MaxSharedBytes = 64 << 10

// An Allocator gives places to the variables that are in shared memory, push
// constants and descriptor sets.
type Allocator struct {
	*value.Table
	Robust shader.Robustness
	// sharedBlocks says that shared variables are explicit views of one memory.
	sharedBlocks bool
	// views has a resource for each type that a heap's descriptors are taken for.
	views map[view]*ir.Resource
}

// Push returns the place of the push constants.
func (a *Allocator) Push(ty *value.Type) Address {
	a.Shader.Push = layout(a.Table, ty, matrixLayout{})
	return Address{Space: ir.SpacePush}
}

// Shared allocates a variable in shared memory.
func (a *Allocator) Shared(ty *value.Type) Address {
	explicit, used := ty.Has(spv.DecorationBlock), uint64(a.Shader.SharedBytes)
	if !a.Shader.Stage.HasWorkgroups() {
		a.RequireStage(ir.Compute)
	}
	if used > 0 && explicit != a.sharedBlocks {
		panic(a.Invalid("only some shared variables are blocks"))
	}
	start, size := value.AlignUp(used, max(ty.Align, 4)), ty.Size
	if size >= 16 {
		start = value.AlignUp(used, 16) // so that wide accesses can be used
	}
	a.sharedBlocks = explicit
	if explicit {
		layout := layout(a.Table, ty, matrixLayout{})
		start, size = 0, uint64(layout.Size())
	}
	if start+size > MaxSharedBytes {
		panic(fault.Limit.Errorf("shared variables need more than %d bytes", MaxSharedBytes))
	}
	a.Shader.SharedBytes = uint32(max(used, value.AlignUp(start+size, 4)))
	return Address{Space: ir.SpaceShared, Offset: Sum{Constant: int64(start)}, Packed: !explicit}
}

// Descriptor declares a resource, and returns its place.
func (a *Allocator) Descriptor(class spv.StorageClass, ty *value.Type, q value.Qualifiers) value.Place {
	res := &ir.Resource{Set: q.Set, Binding: q.Binding, Count: 1}
	elem := ty
	for ; elem.IsArray(); elem = elem.Elem {
		res.Count = uint32(min(uint64(res.Count)*uint64(elem.Length), value.Huge))
	}
	a.declare(res, class, elem)
	return descriptor{res: res, access: q.Access}.contents(a.Table, ty)
}

// declare adds a resource whose descriptors have a type.
func (a *Allocator) declare(res *ir.Resource, class spv.StorageClass, elem *value.Type) {
	switch {
	case elem.Op == spv.OpTypeStruct && class != spv.StorageClassUniformConstant:
		res.Layout = layout(a.Table, elem, matrixLayout{})
		if class == spv.StorageClassStorageBuffer || elem.Has(spv.DecorationBufferBlock) {
			res.Kind = ir.StorageBuffer
		}
	case elem.Op == spv.OpTypeSampler:
		res.Kind = ir.Sampler
	case elem.Op == spv.OpTypeAccelerationStructureKHR:
		res.Kind = ir.Scene
	case elem.Op == spv.OpTypeImage:
		describeImage(res, elem)
	case elem.Op == spv.OpTypeSampledImage:
		describeImage(res, elem.Elem)
		if res.Dim != ir.DimBuffer {
			res.Kind = ir.CombinedImage
		}
	default:
		panic(fault.Unsupported.Errorf("a descriptor of type %s in storage class %s", elem.Op, class))
	}
	a.bind(res)
	res.ID = len(a.Shader.Resources)
	a.Shader.Resources = append(a.Shader.Resources, res)
}

var dims = map[spv.Dim]ir.Dim{
	spv.Dim1D: ir.Dim1D, spv.Dim2D: ir.Dim2D, spv.Dim3D: ir.Dim3D, spv.DimCube: ir.DimCube, spv.DimBuffer: ir.DimBuffer, spv.DimSubpassData: ir.Dim2D,
}

func describeImage(res *ir.Resource, image *value.Type) {
	d, ok := dims[image.Dim]
	if !ok {
		panic(fault.Unsupported.Errorf("image dimensionality %s", image.Dim))
	}
	res.Kind, res.Dim, res.Texel = ir.SampledImage, d, image.Kind
	res.Arrayed, res.Multisampled = image.Arrayed && d != ir.Dim3D && d != ir.DimBuffer, image.Multisampled
	res.Channels, res.Format = image.Channels, image.Format
	if image.Dim == spv.DimSubpassData {
		res.Arrayed = true // by the layer of the framebuffer
	} else if image.Storage {
		res.Kind = ir.StorageImage
	}
}

// bind applies the pipeline's state to a resource.
func (a *Allocator) bind(r *ir.Resource) {
	r.Robust = r.Kind == ir.UniformBuffer && a.Robust.UniformBuffers || r.Kind == ir.StorageBuffer && a.Robust.StorageBuffers
	layout := a.Shader.Layout
	if layout == nil || int64(r.Set) >= int64(len(layout.Sets)) {
		return
	}
	for _, b := range layout.Sets[r.Set] {
		if b.Number == r.Binding && (r.Count == 0 || b.Count < r.Count) {
			r.Count = b.Count
		}
	}
}
