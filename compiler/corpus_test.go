package compiler_test

import (
	"testing"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// A named shader is one of a corpus, loaded.
type named struct {
	shader.Input
	id string
}

func load(t testing.TB, shaders []testcorpus.Shader) (loaded []named) {
	t.Helper()
	for _, s := range shaders {
		in, err := s.Load()
		if err != nil {
			t.Fatal(err)
		}
		loaded = append(loaded, named{*in, s.ID()})
	}
	return loaded
}

// forBothCorpora runs a test on the built-in corpus and on the old fossils.
func forBothCorpora(t *testing.T, test func(*testing.T, []named)) {
	for name, open := range map[string]func(testing.TB) []testcorpus.Shader{"builtin": testcorpus.BuiltIn, "fossils": testcorpus.Fossils} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, load(t, open(t)))
		})
	}
}

// newCompiler returns a compiler with options given as name, value, name, value.
func newCompiler(t testing.TB, options ...string) *compiler.Compiler {
	t.Helper()
	config := compiler.Config{Options: map[string]string{}}
	for i := 0; i < len(options); i += 2 {
		if options[i] == "disable" {
			config.Disable = append(config.Disable, options[i+1])
		} else {
			config.Options[options[i]] = options[i+1]
		}
	}
	c, err := compiler.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func mustCompile(t testing.TB, c *compiler.Compiler, s named) *compiler.Program {
	t.Helper()
	p, err := c.Compile(s.Input)
	if err != nil {
		t.Fatalf("%s: %v", s.id, err)
	}
	return p
}

func statistic(p *compiler.Program, name string) int64 {
	for _, s := range p.Stats {
		if s.Name == name {
			return s.Value
		}
	}
	panic("no statistic " + name)
}
