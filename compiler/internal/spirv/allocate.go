package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// MaxSharedBytes is the most shared memory that a workgroup may have.
const MaxSharedBytes = 64 << 10

// An allocator gives places to the variables that are in shared memory, push
// constants and descriptor sets.
type allocator struct {
	*table
	robust shader.Robustness
	// sharedBlocks says that shared variables are explicit views of one memory.
	sharedBlocks bool
}

// newPush returns the place of the push constants.
func (a *allocator) newPush(ty *typ) memory {
	a.Shader.Push = a.layout(ty, matrixLayout{})
	return memory{space: ir.SpacePush}
}

// newShared allocates a variable in shared memory.
func (a *allocator) newShared(ty *typ) memory {
	explicit, used := ty.has(spv.DecorationBlock), uint64(a.Shader.SharedBytes)
	if len(a.in.Operands) > 1 {
		panic(fault.Unsupported.Errorf("a shared variable with an initial value"))
	}
	if !a.Shader.Stage.HasWorkgroups() {
		a.requireStage(ir.Compute)
	}
	if used > 0 && explicit != a.sharedBlocks {
		panic(a.invalid("only some shared variables are blocks"))
	}
	start, size := alignUp(used, max(ty.align, 4)), ty.size
	if size >= 16 {
		start = alignUp(used, 16) // so that wide accesses can be used
	}
	a.sharedBlocks = explicit
	if explicit {
		layout := a.layout(ty, matrixLayout{})
		start, size = 0, uint64(layout.Size())
	}
	if start+size > MaxSharedBytes {
		panic(fault.Limit.Errorf("shared variables need more than %d bytes", MaxSharedBytes))
	}
	a.Shader.SharedBytes = uint32(max(used, alignUp(start+size, 4)))
	return memory{space: ir.SpaceShared, offset: sum{constant: int64(start)}, packed: !explicit}
}

func (a *allocator) newDescriptor(class spv.StorageClass, ty *typ, q qualifiers) place {
	res := &ir.Resource{ID: len(a.Shader.Resources), Set: q.set, Binding: q.binding, Count: 1}
	elem := ty
	for ; elem.isArray(); elem = elem.elem {
		res.Count = uint32(min(uint64(res.Count)*uint64(elem.length), huge))
	}
	switch {
	case elem.op == spv.OpTypeStruct && class != spv.StorageClassUniformConstant:
		res.Layout = a.layout(elem, matrixLayout{})
		if class == spv.StorageClassStorageBuffer || elem.has(spv.DecorationBufferBlock) {
			res.Kind = ir.StorageBuffer
		}
	case elem.op == spv.OpTypeSampler:
		res.Kind = ir.Sampler
	case elem.op == spv.OpTypeImage:
		describeImage(res, elem)
	case elem.op == spv.OpTypeSampledImage:
		describeImage(res, elem.elem)
		if res.Dim != ir.DimBuffer {
			res.Kind = ir.CombinedImage
		}
	default:
		panic(fault.Unsupported.Errorf("a descriptor of type %s in storage class %s", elem.op, class))
	}
	a.bind(res)
	a.Shader.Resources = append(a.Shader.Resources, res)
	return descriptor{res: res, access: q.access}.contents(a.table, ty)
}

var dims = map[spv.Dim]ir.Dim{
	spv.Dim1D: ir.Dim1D, spv.Dim2D: ir.Dim2D, spv.Dim3D: ir.Dim3D, spv.DimCube: ir.DimCube, spv.DimBuffer: ir.DimBuffer, spv.DimSubpassData: ir.Dim2D,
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

// bind applies the pipeline's state to a resource.
func (a *allocator) bind(r *ir.Resource) {
	r.Robust = r.Kind == ir.UniformBuffer && a.robust.UniformBuffers || r.Kind == ir.StorageBuffer && a.robust.StorageBuffers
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
