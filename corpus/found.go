package corpus

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/shaderstat/shaderstat/corpus/internal/foz"
	"github.com/shaderstat/shaderstat/corpus/internal/source"
	"github.com/shaderstat/shaderstat/corpus/internal/spirv"
)

// A foundFile is a file of the corpus, and what reading it gave.
type foundFile struct {
	file, app, name string

	archive, source bool // whether it is one, and so is yet to be read
	shaders         []Shader
	err             error
}

// addFound adds the SPIR-V among the files that were found, and returns the
// archives and the sources.
func (c *collector) addFound() (archives, sources []foundFile) {
	inParallel(c.found, func(f *foundFile) {
		if f.err == nil {
			f.err = f.read()
		}
	})
	for _, f := range c.found {
		switch {
		case f.err != nil:
			c.report(f.file, f.err)
			f.shaders = f.unreadable()
		case f.archive:
			archives = append(archives, f)
		case f.source:
			sources = append(sources, f)
		}
		c.add(f.shaders...)
	}
	return archives, sources
}

// unreadable returns the shaders that stand for a file that has an error.
func (f *foundFile) unreadable() []Shader {
	if hasExtension(f.file, ".foz") {
		base := filepath.Base(f.file)
		return unreadable(archiveApp(base), base, f.file, nil, f.err)
	}
	return unreadable(f.app, f.name, f.file, source.Stages(f.file), f.err)
}

// read goes by a file's content. Its extension only decides which reader
// explains what is wrong with an unrecognised one.
func (f *foundFile) read() error {
	head, err := readHead(f.file)
	switch {
	case err != nil:
		return err
	case len(head) == 0:
		return errors.New("empty file")
	case spirv.HasMagic(head):
		return f.readLoose()
	case foz.HasMagic(head), hasExtension(f.file, ".foz"):
		f.archive = true
	case hasExtension(f.file, ".spv"):
		return f.readLoose()
	case source.IsShader(f.file):
		f.source = true
	case hasExtension(f.file, ".glsl"), hasExtension(f.file, ".hlsl"):
		return errors.New("its name must give its stage, as in blur.frag.glsl or blur.ps.hlsl")
	default:
		return errors.New("neither a SPIR-V module nor a Fossilize archive")
	}
	return nil
}

func readHead(file string) ([]byte, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return io.ReadAll(io.LimitReader(f, 16))
}
