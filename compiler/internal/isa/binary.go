package isa

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// A Binary is machine code, and what a driver must know to launch it.
type Binary struct {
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
	ArgPushWord    // word Index of the push constants
	ArgSysval      // ir.Sysval Index, in two registers if it is a barycentric
	ArgPrimitive   // goes into M0 for interpolation
	ArgWaveInfo    // the wave's number in its workgroup, in bits 6 to 11
	ArgScratch     // two registers: the address of the scratch memory
	ArgScratchWave // the wave's offset in it
	ArgVertexID    // counted from the base vertex
	ArgInstanceID  // counted from the base instance
	ArgAncillary   // log2 of the shading rate's width in bits 2 and 3, and of its height in 4 and 5; the sample in 8 to 11
)

// A Binding is an array of descriptors in a set's memory.
type Binding struct {
	Set, Binding   uint32
	Offset, Stride uint32
	Count          uint32
}

// Sizes and places within descriptors.
const (
	BufferDescriptorBytes        = 16 // address, address, size, format; a sampler's is as large
	ImageDescriptorBytes         = 32 // a combined descriptor's sampler follows
	BufferSizeWord               = 2
	ImageSamplesWord             = 3 // has their base 2 logarithm in bits 16 to 19
	RawBufferFormat       uint32 = 0x31016fac
)

// DescriptorBytes returns the size of a resource's descriptor.
func DescriptorBytes(r *ir.Resource) uint32 {
	switch {
	case r.IsBuffer() || r.Kind == ir.Sampler || r.Dim == ir.DimBuffer:
		return BufferDescriptorBytes
	case r.Kind == ir.CombinedImage:
		return ImageDescriptorBytes + BufferDescriptorBytes
	}
	return ImageDescriptorBytes
}
