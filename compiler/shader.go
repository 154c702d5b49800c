package compiler

// A Shader is one entry point to compile, with what its pipeline fixes.
type Shader struct {
	Module Module
	// Pipeline is nil for a loose shader, which gets the defaults that
	// docs/statistics.md lists.
	Pipeline *Pipeline
}

// A Module names one entry point of a SPIR-V binary.
type Module struct {
	SPIRV []byte // in either byte order
	Entry string
	// Stage is the short name of the entry point's stage: vs, tcs, tes, gs,
	// fs, cs, task or mesh.
	Stage string
	// Specialization holds the little-endian value of each overridden
	// specialization constant, by its ID.
	Specialization map[uint32][]byte
}

// Pipeline is the graphics state that shapes a shader's code.
type Pipeline struct {
	Attributes []Attribute // the vertex inputs, for a vertex shader
	Targets    []Target    // the colour attachments by location, for a fragment shader
	// Next is the following stage, or nil if there is none or it is unknown.
	Next *Module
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
