package corpus

import (
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/shaderstat/shaderstat/corpus/internal/foz"
	"github.com/shaderstat/shaderstat/corpus/internal/source"
	"github.com/shaderstat/shaderstat/internal/apps"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A foundFile is a file of the corpus, and what reading it gave.
type foundFile struct {
	file, name string
	below      string // its path from the root
	app        apps.App
	archiveApp apps.App // in place of app, should it be an archive

	archive bool   // whether it is one, and so is yet to be read
	build   *build // likewise if it is a source
	shaders []Shader
	err     error
}

// addFound adds the SPIR-V among the files that were found, and returns the
// archives and the sources.
func (c *collector) addFound() (archives, sources []foundFile) {
	inParallel(c.found, func(f *foundFile) {
		if f.err == nil && f.build == nil {
			f.err = f.read()
		}
	})
	c.Shaders = slices.Grow(c.Shaders, len(c.found))
	for _, f := range c.found {
		switch {
		case f.err != nil:
			c.fail(f, f.err)
		case f.archive:
			archives = append(archives, f)
		case f.build != nil:
			sources = append(sources, f)
		default:
			c.add(f.app, f.shaders...)
		}
	}
	return archives, sources
}

// fail reports a file that could not be read, and adds shaders in its place.
func (c *collector) fail(f foundFile, err error) {
	f.err = err
	c.report(f.file, err)
	c.addUnreadable(f)
}

// addUnreadable adds the shaders that stand for a file that has an error.
func (c *collector) addUnreadable(f foundFile) {
	app := f.app
	if f.archive || hasExtension(f.file, ".foz") {
		app = f.archiveApp
	}
	name := f.name
	if app != f.app {
		name = filepath.Base(f.file)
	}
	stages := source.Stages(f.file)
	if f.build != nil && f.build.Recipe.Stage != "" {
		name, stages = f.planned().Name, []string{f.build.Recipe.Stage}
	}
	c.add(app, unreadable(app.Name, name, f.file, stages, f.err)...)
}

// read goes by a file's content. Its extension only decides which reader
// explains what is wrong with an unrecognised one.
func (f *foundFile) read() error {
	file, err := openFile(f.file)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	head, err := io.ReadAll(io.LimitReader(file, 16))
	switch {
	case err != nil:
		return err
	case len(head) == 0:
		return errors.New("empty file")
	case spv.HasMagic(head):
		return f.readLoose(file)
	case foz.HasMagic(head), hasExtension(f.file, ".foz"):
		f.archive = true
	case hasExtension(f.file, ".spv"):
		return f.readLoose(file)
	case hasExtension(f.file, ".ir"):
		return f.readIR()
	case source.IsShader(f.file):
		f.build = f.looseBuild()
	case hasExtension(f.file, ".glsl"), hasExtension(f.file, ".hlsl"):
		return errors.New("its name must give its stage, as in blur.frag.glsl or blur.ps.hlsl, or a shaderstat.toml must list it")
	case hasExtension(f.file, ".slang"):
		return errors.New(`a shaderstat.toml must list it, with front-end = "slangc"`)
	default:
		return errors.New("neither a SPIR-V module nor a Fossilize archive")
	}
	return nil
}
