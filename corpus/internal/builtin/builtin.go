package builtin

import (
	_ "embed" // for the archive
	"sync"

	"github.com/shaderstat/shaderstat/corpus/internal/builtin/bundle"
)

//go:generate go run ./gen -o shaders.tar.zst shaders

//go:embed shaders.tar.zst
var archive []byte

var unpack = sync.OnceValues(func() (*bundle.Bundle, error) { return bundle.Decode(archive) })

// Modules returns the built-in modules, which callers share and must not modify.
func Modules() ([]bundle.Module, error) {
	b, err := unpack()
	if err != nil {
		return nil, err
	}
	return b.Modules, nil
}
