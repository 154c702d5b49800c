package corpus

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/shaderstat/shaderstat/internal/shader"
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
	// rmiss or rcall; or [UnknownStage]. See also [Shader.Merged].
	Stage string
	// File is where the shader was found; it is empty for a built-in one.
	File string
	// Archive is the base name of File if that is a Fossilize archive.
	Archive string
	// Digest is equal for two shaders exactly if their Inputs are.
	Digest Digest
	// Source covers the module, the attributes or targets, and the next stage.
	// Runs record it, to tell which shaders were edited.
	Source Digest
	// Size is the size of the module in bytes.
	Size int
	// Err is set if the shader could not be read, and is what Load returns. Where
	// not even its name is known, it has that of its file or folder.
	Err error

	input    *lazyInput
	merged   bool         // with input's feeder
	pipeline *pipelineRef // nil for a module by itself
}

// A Digest is a SHA-256 hash.
type Digest [sha256.Size]byte

// String returns the digest in hexadecimal.
func (d Digest) String() string { return hex.EncodeToString(d[:]) }

// ID returns the shader's identity as reports print it: app/name/stage.
func (s Shader) ID() string { return s.App + "/" + s.Name + "/" + s.Stage }

// Load reads the shader's input. It fails if a file has changed since [Open].
// It is safe for concurrent use; the result shares memory with other results
// and must not be modified.
func (s Shader) Load() (*shader.Input, error) {
	if s.Err != nil {
		return nil, s.Err
	}
	in, err := s.input.load()
	if err == nil && s.merged {
		in.First, err = s.input.feeder.load()
	}
	if err != nil {
		return nil, fmt.Errorf("loading %s: %w", s.ID(), err)
	}
	return in, nil
}

// LoadWithLines is [Shader.Load] for a caller that shows source lines. The module of
// a built-in shader, or of one that was built from a source, has OpLine, and OpSource
// with the text of each file. Files are named by their paths from the corpus's root.
//
// Such a module is built apart, and only when asked for. So statistics and digests
// never depend on debug information, nor on a comment.
func (s Shader) LoadWithLines() (*shader.Input, error) {
	in, err := s.Load()
	if err != nil || s.input.code.withLines == nil {
		return in, err
	}
	in.Module.SPIRV, err = s.input.code.withLines()
	if err != nil {
		return nil, fmt.Errorf("loading the lines of %s: %w", s.ID(), err)
	}
	return in, nil
}
