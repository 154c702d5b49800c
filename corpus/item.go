package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/corpus/internal/foz"
)

// An item is a pipeline or a module of an archive, and what reading it gave.
type item struct {
	archive *archive
	key     foz.Key

	stages  []string // those that it is known to have
	shaders []Shader
	library bool // whether it waits until it is known if a pipeline links it
	err     error
}

// readPipeline reads a pipeline's stages. A graphics library is only marked as
// one, unless evenLibrary is set.
func (it *item) readPipeline(evenLibrary bool) error {
	a, key := it.archive, it.key
	if key.Tag == foz.TagCompute {
		it.stages = []string{"cs"}
	}
	p, _, err := find(a.resolver, key, foz.Entry.Pipeline)
	if err != nil {
		return err
	}
	if key.Tag == foz.TagGraphics && p.IsLibrary() && !evenLibrary {
		it.library = true
		return nil
	}
	inputs, err := a.lazyInputs(key.Tag, p)
	it.stages = stagesOf(p) // with those of the libraries that could be linked
	if err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	pipeline := &pipelineRef{a, key}
	for i, l := range inputs {
		s := l.shader(a.app.Name, it.name(i), a.file)
		s.pipeline = pipeline
		it.shaders = append(it.shaders, s)
	}
	return nil
}

func stagesOf(p *foz.Pipeline) []string {
	stages := make([]string, len(p.Stages))
	for i := range p.Stages {
		name, err := p.Stages[i].ShortName()
		if err != nil {
			name = UnknownStage
		}
		stages[i] = name
	}
	return stages
}

// name returns the name of a pipeline's i'th shader.
func (it *item) name(i int) string {
	stage := it.stages[i]
	if slices.Contains(it.stages[:i], stage) || slices.Contains(it.stages[i+1:], stage) {
		return fmt.Sprintf("%s:%d", it.key.Hash, i)
	}
	return it.key.Hash.String()
}

func (it *item) readModule() error {
	b, code, err := it.archive.resolver.readModule(it.key.Hash)
	if err != nil {
		return err
	}
	it.shaders, err = moduleShaders(it.archive.app.Name, it.key.Hash.String(), b, code)
	if err != nil {
		return fmt.Errorf("%s: %w", it.key, err)
	}
	return nil
}

// unreadable returns the shaders that stand for an item that has an error.
func (it *item) unreadable() []Shader {
	// Their names have the key, and without it those that fail alike are listed together.
	shaders := unreadable(it.archive.app.Name, it.key.Hash.String(), it.archive.file, it.stages, cmp.Or(errors.Unwrap(it.err), it.err))
	for i := range it.stages {
		shaders[i].Name = it.name(i)
	}
	return shaders
}
