package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/harness/internal/config"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// Compile compiles one shader of a corpus. It does so in this process and
// without limits, where a debugger can follow it. The name is the shader's
// app/name/stage or any part of that which is unique, and may be empty if there
// is only one shader. If visit is not nil, it sees the shader after each pass.
func Compile(shaders *corpus.Corpus, name string, c *Config, visit func(*compiler.Step)) (*compiler.Program, error) {
	if _, ok := c.Kind.(config.Revision); ok {
		return nil, fmt.Errorf("configuration %q: only the running build can do this, so check that revision out", c)
	}
	embedded, ok := c.Embedded()
	if !ok {
		return nil, fmt.Errorf("configuration %q: only the embedded compiler can do this", c)
	}
	own, err := compiler.New(embedded.Settings)
	if err != nil {
		return nil, err
	}
	s, err := choose(shaders.Shaders, name)
	if err != nil {
		return nil, err
	}
	s = s.Merged()
	in, err := s.LoadWithLines()
	if err != nil {
		return nil, err
	}
	if visit == nil {
		visit = func(*compiler.Step) {}
	}
	p, err := own.Trace(*in, visit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.ID(), err)
	}
	return p, nil
}

// Only returns a corpus of the one shader that has a name, as [Compile] takes it.
func Only(c *corpus.Corpus, name string) (*corpus.Corpus, error) {
	s, err := choose(c.Shaders, name)
	if err != nil {
		return nil, err
	}
	return &corpus.Corpus{Shaders: []corpus.Shader{s}}, nil
}

func choose(shaders []corpus.Shader, name string) (corpus.Shader, error) {
	id := func(s corpus.Shader) []string { return []string{s.ID()} }
	s, err := shader.Lookup(slices.Values(shaders), name, id)
	if errors.Is(err, shader.ErrNoMatch) {
		s, err = shader.Lookup(slices.Values((&corpus.Corpus{Shaders: shaders}).Merged().Shaders), name, id)
	}
	if !errors.Is(err, shader.ErrNoMatch) {
		return s, err
	}
	var names []string
	for _, s := range shaders {
		names = append(names, s.ID())
	}
	return s, fmt.Errorf("no shader has %q in its name; there are:%s", name, shader.Choices(names))
}

// A Listing is text that a driver gives for one executable of a pipeline.
type Listing struct {
	Stage    string // as in a run
	Name     string // the driver's own
	Assembly bool   // whether it is the final code, and not an earlier form
	Text     string
}

// Disassemble returns a driver's listings for all of a shader's pipeline. The
// name is as [Compile] takes it.
func Disassemble(ctx context.Context, shaders *corpus.Corpus, name string, c *Config) ([]Listing, error) {
	if !c.IsDriver() {
		return nil, fmt.Errorf("configuration %q is not a driver", c)
	}
	s, err := choose(shaders.Shaders, name)
	if err != nil {
		return nil, err
	}
	c, err = builder{}.build(ctx, c)
	if err != nil {
		return nil, err
	}
	driver, err := Workers{}.open(ctx, c)
	if err != nil {
		return nil, err
	}
	executables, err := driver.Pool.Disassemble(ctx, &s)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.ID(), err)
	}
	var listings []Listing
	for _, e := range executables {
		for _, l := range e.Listings {
			listings = append(listings, Listing{e.Stage, l.Name, l.IsAssembly(), l.Text})
		}
	}
	return listings, nil
}
