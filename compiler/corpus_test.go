package compiler_test

import (
	"testing"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/corpus"
)

// A named shader is one of a corpus, loaded.
type named struct {
	compiler.Shader
	id string
}

func load(t testing.TB, shaders []testcorpus.Shader) (loaded []named) {
	t.Helper()
	module := func(m corpus.Module) compiler.Module { return compiler.Module(m) }
	for _, s := range shaders {
		in, err := s.Load()
		if err != nil {
			t.Fatal(err)
		}
		shader := compiler.Shader{Module: module(in.Module)}
		if p := in.Pipeline; p != nil {
			shader.Pipeline = &compiler.Pipeline{Next: (*compiler.Module)(p.Next), Linked: p.Linked, Previous: (*compiler.Module)(p.Previous)}
			for _, a := range p.Attributes {
				shader.Pipeline.Attributes = append(shader.Pipeline.Attributes, compiler.Attribute(a))
			}
			for _, target := range p.Targets {
				shader.Pipeline.Targets = append(shader.Pipeline.Targets, compiler.Target(target))
			}
		}
		loaded = append(loaded, named{shader, s.ID()})
	}
	return loaded
}

// forBothCorpora runs a test on the built-in corpus and on the fossils.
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
	p, err := c.Compile(s.Shader)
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
