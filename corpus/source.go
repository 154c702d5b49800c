package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/shaderstat/shaderstat/corpus/internal/source"
	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A build says how a source becomes SPIR-V.
type build struct {
	source.Source
	constants []string // NAME=VALUE or ID=VALUE
}

// looseBuild is for a source that no corpus file describes.
func (f *foundFile) looseBuild() *build {
	b := &build{Source: source.Source{File: f.file, Name: f.below}}
	b.Recipe.Stage = source.StageOf(f.file)
	if b.Recipe.Stage != "" {
		b.Recipe.Entry = "main"
	}
	return b
}

// entryName returns the name of the shader that an entry point of a source is.
func entryName(name, entry string) string {
	if entry == "" || entry == "main" {
		return name
	}
	return name + ":" + entry
}

// planned returns the identity that a source's one shader will have. Its Stage is
// empty if only building will tell what shaders there are.
func (f *foundFile) planned() Shader {
	return Shader{App: f.app.Name, Name: entryName(f.name, f.build.Recipe.Entry), Stage: f.build.Recipe.Stage, File: f.file}
}

// narrow leaves out the sources that a name rules out, if it stands for just one of them.
func narrow(sources []foundFile, name string) []foundFile {
	if name == "" {
		return sources
	}
	ids := func(f foundFile) []string { return []string{f.planned().ID()} }
	chosen, err := shader.Lookup(slices.Values(sources), name, ids)
	if err != nil {
		return sources
	}
	id := chosen.planned().ID()
	return slices.DeleteFunc(sources, func(f foundFile) bool { return f.planned().Stage != "" && f.planned().ID() != id })
}

// addSources has tools turn sources into SPIR-V, several at once.
func (c *collector) addSources(sources []foundFile, r Reader) {
	converter := source.NewConverter(r.NoCache)
	var mu sync.Mutex
	done := 0
	inParallel(sources, func(f *foundFile) {
		f.err = f.convert(converter)
		mu.Lock()
		defer mu.Unlock()
		done++
		if r.Progress != nil && converter.Built() > 0 {
			r.Progress(done, len(sources))
		}
	})
	c.Built = converter.Built()

	stranded := map[source.MissingToolError][]string{}
	for _, f := range sources {
		missing, isMissing := errors.AsType[*source.MissingToolError](f.err)
		switch {
		case f.err == nil:
			c.add(f.app, f.shaders...)
			continue
		case isMissing:
			stranded[*missing] = append(stranded[*missing], f.file)
		default:
			c.report(f.file, f.err)
		}
		c.addUnreadable(f)
	}
	for missing, files := range stranded {
		var err error = &missing
		files = slices.Compact(slices.Sorted(slices.Values(files)))
		if len(files) > 1 {
			err = fmt.Errorf("skipped with %d more, since %w", len(files)-1, err)
		}
		c.report(files[0], err)
	}
}

func (f *foundFile) convert(converter *source.Converter) error {
	modules, err := converter.Convert(f.build.Source)
	if err != nil {
		return err
	}
	for _, m := range modules {
		m, err := m.Specialize(f.build.constants)
		if err != nil {
			return err
		}
		b := newBlob(f.file, m.Code, m.Read)
		b.withLines = m.WithLines
		shaders, err := f.shadersOf(b, m.Code)
		if err != nil {
			return err
		}
		f.shaders = append(f.shaders, shaders...)
	}
	return nil
}

// shadersOf returns those of a module's shaders that were asked for. A front end may make
// others beside them, as dxc does of a library.
func (f *foundFile) shadersOf(b *blob, code []byte) ([]Shader, error) {
	wanted := f.build.Recipe
	if wanted.Entry == "" {
		return moduleShaders(f.app.Name, f.name, b, code)
	}
	entries, err := spv.EntryPoints(code)
	if err != nil {
		return nil, err
	}
	var shaders []Shader
	for _, e := range entries {
		if wanted.Stage == "" || e.Stage == wanted.Stage && e.Name == wanted.Entry {
			l := &lazyInput{code: b, entry: e.Name, stage: e.Stage}
			shaders = append(shaders, l.shader(f.app.Name, entryName(f.name, e.Name), b.file))
		}
	}
	if len(shaders) == 0 {
		return nil, fmt.Errorf("it has no entry point %s for the stage %s", wanted.Entry, wanted.Stage)
	}
	return shaders, nil
}

// A Plan says how a shader is built from its source.
type Plan struct {
	ID        string // its stage is * if only building will tell
	FrontEnd  string
	Defines   []string
	Constants []string
}

// Expand returns the shaders that a front end would build for [Open], and builds none.
// The corpus has only problems and notes.
func Expand(paths ...string) ([]Plan, *Corpus, error) {
	c := newCollector()
	err := c.addRoots(paths)
	if err != nil {
		return nil, nil, c.shownError(err)
	}
	_, sources := c.addFound()
	var plans []Plan
	for _, f := range sources {
		s, r := f.planned(), f.build.Recipe
		s.Stage = cmp.Or(s.Stage, "*")
		if r.Entry != "" {
			plans = append(plans, Plan{s.ID(), r.WithDefaults().FrontEnd, r.Defines, f.build.constants})
		}
	}
	slices.SortFunc(plans, func(a, b Plan) int { return cmp.Compare(a.ID, b.ID) })
	c.finish()
	return plans, &Corpus{Problems: c.Problems, Notes: c.Notes}, nil
}
