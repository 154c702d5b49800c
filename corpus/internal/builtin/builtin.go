package builtin

import (
	_ "embed" // for the archive
	"sync"

	"github.com/shaderstat/shaderstat/corpus/internal/builtin/bundle"
)

//go:generate go run ./gen shaders shaders.tar.zst lines.tar.zst

//go:embed shaders.tar.zst
var archive []byte

//go:embed lines.tar.zst
var linesArchive []byte

var (
	unpack      = sync.OnceValues(func() (*bundle.Bundle, error) { return bundle.Decode(archive) })
	unpackLines = sync.OnceValues(func() (*bundle.Bundle, error) { return bundle.Decode(linesArchive) })
)

// Modules returns the built-in modules, which callers share and must not modify.
func Modules() ([]bundle.Module, error) {
	b, err := unpack()
	if err != nil {
		return nil, err
	}
	return b.Modules, nil
}

// WithLines returns the i'th of the [Modules] with its lines and the text of its
// sources. Few commands want those, so they have an archive of their own.
func WithLines(i int) ([]byte, error) {
	b, err := unpackLines()
	if err != nil {
		return nil, err
	}
	return b.Modules[i].SPIRV, nil
}
