// Package testcorpus gives tests real shaders as IR. Only tests import it.
package testcorpus

import (
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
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
func (s Shader) Translate(waveSize int) (*ir.Shader, error) {
	in, err := s.Load()
	if err != nil {
		return nil, err
	}
	o := spirv.Options{Entry: in.Module.Entry, WaveSize: waveSize, Specialization: in.Module.Specialization}
	o.Stage, _ = ir.ParseStage(s.Stage)
	if p := in.Pipeline; p != nil {
		o.HasPipeline = true
		for _, a := range p.Attributes {
			o.Attributes = append(o.Attributes, ir.Input{
				Location: a.Location, Format: ir.Format(a.Format), Binding: a.Binding, Offset: a.Offset, PerInstance: a.PerInstance,
			})
		}
		for i, target := range p.Targets {
			o.Targets = append(o.Targets, ir.Target{Location: uint32(i), Format: ir.Format(target.Format), Mask: uint8(target.WriteMask)})
		}
		if p.Next != nil {
			stage, _ := ir.ParseStage(p.Next.Stage)
			o.FeedsRing = stage == ir.TessControl || stage == ir.Geometry
			if o.Consumed, err = spirv.InputSlots(p.Next.SPIRV, p.Next.Entry, stage); err != nil {
				return nil, err
			}
		}
	}
	return spirv.Translate(in.Module.SPIRV, o)
}
