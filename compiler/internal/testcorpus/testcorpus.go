// Package testcorpus gives tests real shaders as IR. Only tests import it.
package testcorpus

import (
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/compiler/internal/options"
	"github.com/shaderstat/shaderstat/compiler/internal/rules"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv"
	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/internal/testenv"
)

// A Shader is one of a corpus.
type Shader struct{ corpus.Shader }

// Open returns the shaders at paths, leaving out repeats and ray tracing.
func Open(t testing.TB, paths ...string) (shaders []Shader) {
	t.Helper()
	c, err := corpus.Open(paths...)
	if err != nil {
		t.Fatal(err)
	}
	seen := map[corpus.Digest]bool{}
	for _, s := range c.Shaders {
		if _, ok := ir.ParseStage(s.Stage); ok && !seen[s.Digest] {
			seen[s.Digest], shaders = true, append(shaders, Shader{s})
		}
	}
	return shaders
}

// BuiltIn returns the built-in corpus.
func BuiltIn(t testing.TB) []Shader { return Open(t) }

// Fossils returns the archives of the Vulkan samples in the shared folder.
func Fossils(t testing.TB) []Shader { return Open(t, testenv.Shared(t, "fossils")) }

// Modern returns the archives of llama.cpp, Zink and vkd3d in the shared folder.
func Modern(t testing.TB) []Shader { return Open(t, testenv.Shared(t, "modern")) }

// Config returns the optimiser's configuration for some options and extra rules.
func Config(t testing.TB, changes map[string]string, extra ...*rules.Rule) *opt.Config {
	t.Helper()
	set, err := options.Parse(changes)
	if err != nil {
		t.Fatal(err)
	}
	config, err := opt.NewConfig(set, nil, extra)
	if err != nil {
		t.Fatal(err)
	}
	return config
}

// Translate returns the shader's unoptimised IR.
func (s Shader) Translate(waveSize int) (*ir.Shader, error) { return s.translate(waveSize, false) }

// Reference returns the shader's IR with all the leeway that a driver has.
func (s Shader) Reference(waveSize int) (*ir.Shader, error) { return s.translate(waveSize, true) }

func (s Shader) translate(waveSize int, reference bool) (*ir.Shader, error) {
	in, err := s.Load()
	if err != nil {
		return nil, err
	}
	o, err := spirv.OptionsFor(*in, spirv.Hardware{WaveSize: waveSize, Features: isa.Navi21.Features})
	if err != nil {
		return nil, err
	}
	o.Consumed, o.Reference = spirv.Mentioned(in.Pipeline), reference
	return spirv.Translate(in.Module.SPIRV, o)
}
