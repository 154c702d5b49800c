package ir

import "github.com/shaderstat/shaderstat/internal/shader"

// Stage is a pipeline stage.
type Stage uint8

// The stages.
const (
	Vertex Stage = iota
	Fragment
	Compute
	Geometry
	TessControl
	TessEval
	Task
	Mesh
)

var stageNames = []string{"vs", "fs", "cs", "gs", "tcs", "tes", "task", "mesh"}

func (s Stage) String() string { return stageNames[s] }

// HasWorkgroups reports whether s runs in workgroups, as a compute shader does.
func (s Stage) HasWorkgroups() bool { return s == Compute || s == Task || s == Mesh }

// MakesVertex reports whether each invocation of s has one vertex as its outputs.
func (s Stage) MakesVertex() bool { return s == Vertex || s == TessEval }

// ParseStage returns the stage with a short name such as "fs".
func ParseStage(name string) (Stage, bool) { return lookup[Stage](stageNames, name) }

// Interface is what a shader shows to the pipeline around it. Clones of a
// shader share its slices, so replace them and do not write to them.
type Interface struct {
	// Source is nil unless the origins of values are being followed.
	Source   *Source
	Stage    Stage
	WaveSize int
	// Workgroup is the size of a workgroup, whose lanes are numbered with x
	// varying fastest. In a geometry or tessellation control shader, x is the
	// number of invocations for each primitive. Otherwise it is 1, 1, 1.
	Workgroup    [3]uint32
	SharedBytes  uint32
	ScratchBytes uint32 // per invocation
	// FeedsRing says that the next stage reads this one's vertices from memory.
	FeedsRing bool
	Merge     Merge
	// Prolog says that code which is made at draw time fetches the attributes, and
	// Epilog that such code exports the colours, or with DepthInEpilog all outputs.
	Prolog, Epilog, DepthInEpilog bool
	// NullDescriptors says that any descriptor but a sampler may refer to nothing.
	NullDescriptors bool
	// Unoptimised says that no time is to be spent on moving and merging code.
	Unoptimised bool
	// FlushDenormals is the sum of the float sizes for which a wave is launched
	// with the hardware flushing denormals. [Op.Eval] does not,
	// so a pass must leave the operations that would flush one to the hardware.
	FlushDenormals uint32
	// KeepDenormals is likewise for the sizes whose denormals must be kept.
	// Where neither is asked for, the hardware flushes those of 32 bits.
	KeepDenormals uint32
	// RoundToZero is likewise for those that are rounded toward zero.
	RoundToZero uint32
	// KeepSpecials is likewise for those whose NaNs, infinities and signed zeros must be
	// kept, and RoundToEven for those that must round so. Only a shader for reference
	// has them, since the compiler goes by Exact, and otherwise rounds to even.
	KeepSpecials, RoundToEven uint32
	// Constants is the memory that load_constant reads.
	Constants []byte
	Push      Layout
	Resources []*Resource
	// Layout is the pipeline's, or nil if descriptors may lie anywhere.
	Layout  *shader.Layout
	Inputs  []Input
	Targets []Target
}

// ExportsVertices reports whether the outputs go to the rasteriser.
func (i *Interface) ExportsVertices() bool {
	return i.Stage.MakesVertex() && !i.FeedsRing || i.Merge.Emitted > 0
}

// Invocations returns the number of invocations in a workgroup.
func (i *Interface) Invocations() int {
	return int(i.Workgroup[0] * i.Workgroup[1] * i.Workgroup[2])
}

// Input returns the input at a location, or nil.
func (i *Interface) Input(location uint32) *Input {
	for k := range i.Inputs {
		if i.Inputs[k].Location == location {
			return &i.Inputs[k]
		}
	}
	return nil
}

// Target returns the colour target at a location, or nil.
func (i *Interface) Target(location uint32) *Target {
	for k := range i.Targets {
		if i.Targets[k].Location == location {
			return &i.Targets[k]
		}
	}
	return nil
}

// Kind says how bits are read.
type Kind uint8

// The kinds. Untyped bits are only moved.
const (
	Untyped Kind = iota
	Float
	Int
	Uint
	Address // of global memory; only in a Layout
)

var kindNames = []string{"untyped", "float", "int", "uint", "address"}

// An Input is one location, of four 32-bit components, that a vertex or
// fragment shader reads.
type Input struct {
	Location uint32
	Kind     Kind
	// The rest says where a vertex shader's input is fetched from.
	Format      Format
	Binding     uint32
	Offset      uint32
	PerInstance bool
	Divisor     uint32 // as in [shader.Attribute]
}

// A Target is a colour attachment. An output with no target is not exported.
type Target struct {
	Location uint32
	Format   Format
	Mask     uint8 // the components that reach the attachment or its blending
}

// An input's or output's slot is its location times four, plus its component.
// Built-in outputs have these slots, past the 32 locations.
const (
	NumLocations = 32

	SlotPosition  = NumLocations * 4 // four components
	SlotPointSize = SlotPosition + 4
	// SlotShadingRate is like the system value, and asks for at most two pixels each way.
	SlotShadingRate = SlotPosition + 5
	SlotLayer       = SlotPosition + 6
	SlotViewport    = SlotPosition + 7
	SlotDistance    = SlotPosition + 8 // eight components: clip, then cull
	SlotDepth       = SlotPosition + 16
	SlotStencil     = SlotPosition + 17
	SlotSampleMask  = SlotPosition + 18
	// SlotCoverageAlpha is the alpha that decides coverage, if the colour's does not.
	SlotCoverageAlpha = SlotPosition + 19
	NumSlots          = SlotPosition + 20
)

// ResourceKind is a Vulkan descriptor type.
type ResourceKind uint8

// The kinds of resource. Texel buffers are images of dimension DimBuffer, and
// input attachments are two-dimensional sampled images.
const (
	UniformBuffer ResourceKind = iota
	StorageBuffer
	SampledImage
	StorageImage
	Sampler
	CombinedImage // an image and a sampler
	Scene         // an acceleration structure
)

var resourceKindNames = []string{"uniform", "storage", "texture", "image", "sampler", "combined", "scene"}

// Dim is an image's dimensionality.
type Dim uint8

// The dimensionalities.
const (
	Dim1D Dim = iota
	Dim2D
	Dim3D
	DimCube
	DimBuffer
)

var dimNames = []string{"1d", "2d", "3d", "cube", "buffer"}

// Axes returns the number of coordinates of a direction or point, without a layer.
func (d Dim) Axes() int { return [...]int{1, 2, 3, 3, 1}[d] }

// A Resource is a descriptor binding as the shader declares it. Resources with
// the same set and binding are views of the same memory.
type Resource struct {
	ID      int // its index in Interface.Resources
	Kind    ResourceKind
	Set     uint32
	Binding uint32
	Count   uint32 // descriptors in the array; 0 if the shader does not say

	Layout Layout // of a buffer
	// Robust says that each access to the buffer is bounded by itself: a load past
	// the end gives zero, and a store there does nothing.
	Robust bool
	// Measured says that the shader asks for the buffer's length.
	Measured bool

	Dim          Dim
	Arrayed      bool
	Multisampled bool
	Texel        Kind
	// Channels is how many a storage image's format has, or 0 if that is not stated.
	Channels uint8
	Format   Format
}

const (
	// OpenArrayLength is the number of descriptors in an array of unstated length.
	OpenArrayLength = 1024
	// DriverSet holds the rings. It is past any set that a pipeline can bind.
	DriverSet = 1 << 16
	// A descriptor heap is a set of one binding, which has a resource for each type
	// that its descriptors are taken for.
	ResourceHeap = DriverSet + 1
	SamplerHeap  = DriverSet + 2
)

// IsBuffer reports whether r is a uniform or storage buffer.
func (r *Resource) IsBuffer() bool { return r.Kind == UniformBuffer || r.Kind == StorageBuffer }

// IsImage reports whether r has texels.
func (r *Resource) IsImage() bool {
	return r.Kind == SampledImage || r.Kind == StorageImage || r.Kind == CombinedImage
}

// A Layout gives the types that a shader declares for some memory, so that
// test inputs can be shaped by them. It is a scalar if Bits is not zero, and
// otherwise a group of Fields. If Stride is not zero, that repeats Count
// times, or to the end of the memory if Count is zero. Where fields overlap,
// the later one counts.
type Layout struct {
	Offset        uint32 // from the start of the enclosing group
	Count, Stride uint32
	Kind          Kind
	Bits          uint8
	Fields        []Layout
}

// Size returns the offset of l's end, with one element in an open array.
func (l *Layout) Size() uint32 {
	size := uint32(l.Bits / 8)
	for i := range l.Fields {
		size = max(size, l.Fields[i].Size())
	}
	if l.Count > 1 {
		size += (l.Count - 1) * l.Stride
	}
	return l.Offset + size
}

func lookup[T ~uint8](names []string, name string) (T, bool) {
	for i, n := range names {
		if n == name {
			return T(i), true
		}
	}
	return 0, false
}
