package corpus

import (
	"crypto/sha256"
	"fmt"
)

// A Shader is one entry point of one pipeline or file. It holds no code: see
// [Shader.Load].
type Shader struct {
	App string
	// Name is the pipeline's hash, or the file's path below the app. Where that
	// has several shaders of one stage, a colon and the entry point follow (in
	// a ray-tracing pipeline, the stage's index).
	Name string
	// Stage is vs, tcs, tes, gs, fs, cs, task, mesh, rgen, rint, rahit, rchit,
	// rmiss or rcall.
	Stage string
	// File is where the shader was found; it is empty for a built-in one.
	File string
	// Archive is the base name of File if that is a Fossilize archive.
	Archive string
	// Digest is equal for two shaders exactly if their Inputs are.
	Digest Digest
	// Source is Digest without what only linking reads. Runs record it, to
	// tell which shaders were edited.
	Source Digest
	// Size is the size of the module in bytes.
	Size int

	recipe   *recipe
	pipeline *recorded // nil for a module by itself
}

// A Digest is a SHA-256 hash.
type Digest [sha256.Size]byte

// String returns the digest in hexadecimal.
func (d Digest) String() string { return fmt.Sprintf("%x", d[:]) }

// ID returns the shader's identity as reports print it: app/name/stage.
func (s Shader) ID() string { return s.App + "/" + s.Name + "/" + s.Stage }

// Load reads the shader's input. It fails if a file has changed since [Open].
// It is safe for concurrent use; the result shares memory with other results
// and must not be modified.
func (s Shader) Load() (*Input, error) {
	in, err := s.recipe.load()
	if err != nil {
		return nil, fmt.Errorf("loading %s: %w", s.ID(), err)
	}
	return in, nil
}

// Input is all that a compiler is told about a shader.
type Input struct {
	Module Module
	// Pipeline is nil unless the shader is a stage of a graphics pipeline.
	Pipeline *Pipeline
}

// A Module names one entry point of a SPIR-V binary.
type Module struct {
	SPIRV []byte // little-endian, whatever the file's order
	Entry string
	Stage string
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
