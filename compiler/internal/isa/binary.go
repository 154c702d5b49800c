package isa

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// A Binary is machine code, and what a driver must know to launch it.
type Binary struct {
	Chip *Chip
	// Code holds CodeSize bytes of instructions, and then constant data.
	Code     []byte
	CodeSize int
	WaveSize int
	// A wave has VGPRs registers in each lane. If SharedVGPRs is not zero, so
	// many more follow that the two halves of a wave of 64 have in common.
	VGPRs, SharedVGPRs int
	LDSBytes           int
	ScratchBytes       int // for each lane
	Args               []Arg
	Bindings           []Binding
	// Locations gives the location of each parameter that a vertex shader
	// exports, or of each attribute that a fragment shader interpolates.
	Locations []uint32
	// Positions gives the first slot of each position export.
	Positions []uint32
	// EpilogSlots gives the first slot of each four VGPRs, from v0 on, that a
	// fragment shader leaves for its epilog.
	EpilogSlots []uint32
	// HalfTargets has a bit for each colour target that is exported as halves.
	HalfTargets uint8
	// TruncatesHalves has the wave launched rounding halves toward zero, for the sake
	// of its exports alone.
	TruncatesHalves bool
	// NGG says that the wave exports primitives as well as vertices.
	NGG bool
}

// PrologLoads returns the first register of each attribute that a prolog fetches.
// As under RADV, it does not wait for them.
func (b *Binary) PrologLoads() (regs []Reg) {
	for _, a := range b.Args {
		if a.Kind == ArgAttribute {
			regs = append(regs, a.Reg)
		}
	}
	return regs
}

// AddressHigh is the upper half of every address that is passed in one register.
const AddressHigh = 0xffff8000

// An Arg is a register that holds something when a wave starts.
type Arg struct {
	Kind  ArgKind
	Index uint32
	Reg   Reg
}

// ArgKind says what an argument is. Scalar arguments get registers in this order.
type ArgKind uint8

// The kinds of argument.
const (
	ArgSet           ArgKind = iota // the address of descriptor set Index
	ArgVertexBuffers                // the address of a buffer descriptor for each binding
	ArgPushAddress
	ArgEpilog       // the address of the code that exports the colours
	ArgPushWord     // word Index of the push constants
	ArgSysval       // ir.Sysval Index, in two registers if it is a barycentric
	ArgPrimitive    // goes into M0 for interpolation
	ArgCollision    // which earlier wave of fragments this one overlaps; see [ExitingWave]
	ArgWaveInfo     // the wave's number in its workgroup, in bits 6 to 11
	ArgRings        // the address of the attribute ring's descriptor
	ArgGroupCounts  // [GroupVertices] and [GroupPrimitives]
	ArgWaveCounts   // [WaveVertices], [WavePrimitives] and [WaveNumber]
	ArgRingOffset   // [RingOffset]
	ArgScratch      // two registers: the address of the scratch memory
	ArgScratchWave  // the wave's offset in it
	ArgVertexID     // counted from the base vertex
	ArgInstanceID   // counted from the base instance
	ArgConnectivity // the vertices of the lane's primitive, as they are exported
	ArgLocalIDs     // see [Features.PackedLocalIDs]
	ArgAncillary    // log2 of the shading rate's width in bits 2 and 3, and of its height in 4 and 5; the sample in 8 to 11; the layer in 16 to 28
	ArgAttribute    // four registers into which a prolog is loading location Index
)

// A Binding is an array of descriptors in a set's memory.
type Binding struct {
	Set, Binding   uint32
	Offset, Stride uint32
	Count          uint32
	SamplerOffset  uint32 // within an element
	// Inline says that the one element is a uniform buffer itself.
	Inline bool
}

// Sizes and places within descriptors.
const (
	BufferDescriptorBytes = 16 // address, address, size, format; a sampler's is as large
	ImageDescriptorBytes  = 32 // a combined descriptor's sampler follows
	BufferSizeWord        = 2
	SceneAddressBytes     = 8 // at the start of an acceleration structure's
)

// A Field is some bits of a word of a descriptor, or of an argument.
type Field struct{ Word, Offset, Width uint32 }

// The fields of an image's descriptor. Sizes are those of the image's first
// level, less one, and the view may start at a later level and layer.
var (
	ImageWidthLow   = Field{1, 30, 2}
	ImageWidthHigh  = Field{2, 0, 12}
	ImageHeight     = Field{2, 14, 14}
	ImageFirstLevel = Field{3, 12, 4}
	ImageLastLevel  = Field{3, 16, 4} // or the base 2 logarithm of the samples
	ImageDepth      = Field{4, 0, 13} // or the last layer; a cube has six
	ImageFirstLayer = Field{4, 16, 13}
)

// The fields of the arguments of an NGG wave. Its vertices and its primitives each
// fill the lanes from the first on.
var (
	GroupVertices   = Field{0, 12, 9}
	GroupPrimitives = Field{0, 22, 9}
	WaveVertices    = Field{0, 0, 8}
	WavePrimitives  = Field{0, 8, 8}
	WaveNumber      = Field{0, 24, 4}
	RingOffset      = Field{0, 0, 15} // of the workgroup's vertices, in units of 1<<RingOffsetShift bytes
)

// BufferStride is the field of a buffer's descriptor that an index is multiplied by.
var BufferStride = Field{1, 16, 14}

// More of how values are packed.
const (
	LocalIDBits     = 10
	RingOffsetShift = 9
	// AllocatedPrimitivesShift is where M0 has their number for [MessageAllocate].
	// That of the vertices is below.
	AllocatedPrimitivesShift = 12
)

// DescriptorBytes returns the size of a resource's descriptor.
func DescriptorBytes(r *ir.Resource) uint32 {
	switch {
	case !r.IsImage() || r.Dim == ir.DimBuffer:
		return BufferDescriptorBytes
	case r.Kind == ir.CombinedImage:
		return ImageDescriptorBytes + BufferDescriptorBytes
	}
	return ImageDescriptorBytes
}
