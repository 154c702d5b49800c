// Package dispatch is the model of one draw or dispatch of a driver's pipeline: what
// the checker asks to have bound, and what it gets back.
package dispatch

// Work is a draw or a dispatch, with all that it reads.
type Work struct {
	Resources []Resource
	Push      []byte

	// Groups is the size of a dispatch.
	Groups [3]uint32

	Vertices, FirstVertex, FirstInstance uint32
	// Attributes are the vertex inputs, in case the pipeline leaves them to draw time.
	Attributes []Attribute
	// Targets has the VkFormat of each colour attachment.
	Targets  []uint32
	ViewMask uint32
}

// An Attribute is a vertex input that has the binding of its location to itself.
type Attribute struct{ Location, Format uint32 }

// A Kind is a kind of resource.
type Kind uint8

// The kinds. The two parts of a combined descriptor are an image and a sampler.
const (
	Buffer Kind = iota
	TexelBuffer
	Image
	Sampler
	VertexBuffer // of which only Binding counts
)

// A Resource is what a descriptor refers to.
type Resource struct {
	Set, Binding, Index uint32
	Kind                Kind
	// Storage says that the descriptor is of a type that can be written through.
	Storage bool
	// Null asks for a null descriptor.
	Null bool

	// Bytes is the size of a buffer of any kind, and of an image's Data.
	Bytes uint64
	// Data is the contents, for a [Runner] and for an inline uniform block. An image has
	// each level of its view in turn, tightly packed.
	Data []byte
	// Format is the VkFormat of texels.
	Format uint32
	View   View
	// Number tells a sampler from the others. See [SamplerMark].
	Number uint32
}

// A View is a part of an image.
type View struct {
	Type               uint32    // a VkImageViewType
	Size               [3]uint32 // of the image's first level
	FirstLevel, Levels uint32
	FirstLayer, Layers uint32
	Samples            uint32
}

// Extent returns the size of one of the view's levels.
func (v View) Extent(level uint32) (size [3]uint32) {
	for axis := range size {
		size[axis] = max(v.Size[axis]>>(v.FirstLevel+level), 1)
	}
	return size
}

// A sampler has no address, so it is known by its levels of detail, in 256ths. The
// highest is SamplerMark, and the lowest its number. One that lacks the mark is immutable.
const SamplerMark = 0xe53

// An Unfit is the error for work that the pipeline or the device cannot be given, such
// as an index past a binding's last descriptor. Other inputs may do.
type Unfit string

func (e Unfit) Error() string { return string(e) }

// A Runner is a pipeline on a device that executes it.
type Runner interface {
	// Run leaves in the Data of the resources what the device wrote.
	Run(*Work) error
}

// A Recorder is a pipeline of RADV on a device that executes nothing.
type Recorder interface {
	// Record returns what the driver submits, which is valid until the next call.
	Record(*Work) (*Submission, error)
}

// A Submission is all that the hardware would be given.
type Submission struct {
	Commands []Span // buffers of PM4 packets, in order
	Memory   Memory
	// Places has that of each of the work's resources, or an empty one.
	Places []Span
}

// AddressMask has the bits of an address that the hardware looks at.
const AddressMask = 1<<48 - 1

// A Span is a range of a GPU's addresses.
type Span struct{ Address, Bytes uint64 }

// Memory is that of a GPU.
type Memory interface {
	// Read returns fewer bytes at the end of an allocation, and none outside any.
	Read(address, bytes uint64) []byte
}

// A Listener hears what a driver says to the kernel.
type Listener interface {
	Memory
	// Submitted returns the buffers of commands since the last call.
	Submitted() []Span
}
