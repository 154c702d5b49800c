// Package shader is the model of a shader and its pipeline: what a corpus reads,
// a worker is sent, and a compiler compiles.
//
// Workers may be built from other commits, and know other fields. So a field is
// never renamed, and its zero value stands for state that was not recorded.
package shader

// Input is all that a compiler is told about a shader.
type Input struct {
	Module Module
	// Pipeline is nil unless the shader is a stage of a graphics pipeline.
	Pipeline *Pipeline
	// Layout is nil unless the shader's pipeline names one.
	Layout *Layout
	Robust Robustness
	// Unoptimised is set if the application asked for a quick compilation.
	Unoptimised bool
	// First is set if the stage before this one is to run in the same program.
	First *Input
	// Refusal is set if the pipeline has state that an Input cannot express.
	Refusal Refusal
}

// A Refusal is a named failure. Its zero value is none.
type Refusal struct {
	Kind   string // "unsupported", "unreadable" or "invalid"
	Detail string
}

// A Module names one entry point of a SPIR-V binary.
type Module struct {
	SPIRV []byte // little-endian
	// IR, the text of the embedded compiler's own form, may take the place of SPIRV.
	IR    string
	Entry string
	Stage string // its short name, such as vs
	// Specialization holds the little-endian value of each overridden
	// specialization constant, by its ID.
	Specialization map[uint32][]byte
	// SubgroupSize is the one that the pipeline requires, or 0.
	SubgroupSize int
	// ViewIsDevice is set if the index of the view reads as that of the device.
	ViewIsDevice bool
}

// Robustness says which accesses out of bounds must do what.
type Robustness struct {
	// Each access to such a buffer is bounded by itself, as robustBufferAccess2
	// has it. Otherwise one may share the fate of its neighbours.
	UniformBuffers, StorageBuffers bool
	// Vertices says that no fetch may leave its buffer.
	Vertices bool
	// NullDescriptors says that a descriptor may refer to nothing, and then reads as zeros.
	NullDescriptors bool
}

// A Layout has the bindings of each descriptor set, in the order of their numbers.
type Layout struct{ Sets [][]Binding }

// A Binding is an array of descriptors.
type Binding struct {
	Number uint32
	Count  uint32 // of bytes, for an inline uniform block
	// Types has the one VkDescriptorType, or all those that a mutable descriptor can take.
	Types []uint32
}
