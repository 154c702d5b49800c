// Package shader is the model of a shader and its pipeline: what a corpus reads,
// a worker is sent, and a compiler compiles.
package shader

// Input is all that a compiler is told about a shader.
type Input struct {
	Module Module
	// Pipeline is nil unless the shader is a stage of a graphics pipeline.
	Pipeline *Pipeline
}

// A Module names one entry point of a SPIR-V binary.
type Module struct {
	SPIRV []byte // little-endian
	Entry string
	Stage string // its short name, such as vs
	// Specialization holds the little-endian value of each overridden
	// specialization constant, by its ID.
	Specialization map[uint32][]byte
}

// Pipeline is the graphics state that shapes a shader's code.
type Pipeline struct {
	Attributes []Attribute // the vertex inputs, for a vertex shader
	Targets    []Target    // the colour attachments by location, for a fragment shader
	Next       *Module     // the following stage, if there is one
	// Linked is set for the two stages on either side of the rasteriser, if the
	// pipeline has both or is whole without a fragment shader. Each then has
	// the other as Next or Previous, and both have the Targets.
	Linked   bool
	Previous *Module
}

// An Attribute says where a vertex input comes from.
type Attribute struct {
	Location    uint32
	Binding     uint32
	Format      uint32 // a VkFormat
	Offset      uint32
	PerInstance bool
}

// A Target is one colour attachment.
type Target struct {
	Format    uint32 // a VkFormat; 0 if the attachment is unused
	WriteMask uint32 // VkColorComponentFlags
	Blend     bool
}
