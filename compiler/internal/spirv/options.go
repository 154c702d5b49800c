package spirv

import (
	"cmp"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// Options say which entry point to translate, and what its pipeline fixes.
type Options struct {
	Entry    string
	Stage    ir.Stage
	WaveSize int
	Features isa.Features
	// Specialization holds little-endian values by constant ID.
	Specialization map[uint32][]byte
	ViewIsDevice   bool

	// Without a Pipeline, vertex inputs have their declared type and lie one
	// after another in binding 0; float outputs go to RGBA16F targets, and
	// integer ones to 32-bit targets.
	Pipeline    *shader.Pipeline
	Layout      *shader.Layout
	Robust      shader.Robustness
	Unoptimised bool

	// Consumed reports whether the next stage reads a slot. Nil means that it
	// reads all.
	Consumed func(slot uint32) bool
	// FeedsRing says that the next stage is a tessellation control or a geometry
	// shader, which reads its vertices from memory.
	FeedsRing bool
	// First is set if the stage before, which is in FirstBinary, is merged with this one.
	First       *Options
	FirstBinary []byte

	// Lines asks for the origins of values; see [ir.Source].
	Lines bool
	// Reference asks for a shader that shows all that Vulkan leaves to a driver, for
	// the interpreter to judge one by. It cannot be compiled; see [ir.Leeway].
	Reference bool
}

func (o *Options) state() shader.Pipeline {
	if o.Pipeline == nil {
		return shader.Pipeline{}
	}
	return *o.Pipeline
}

// Hardware is what translation must know of the target.
type Hardware struct {
	WaveSize int // unless a pipeline requires another
	Features isa.Features
}

// For returns just what bears on the shaders of a pipeline, which may be nil. Two chips
// for which that is equal can share a translation.
func (h Hardware) For(p *shader.Pipeline) Hardware {
	h.Features = isa.Features{SkewedCoarseDepth: h.Features.SkewedCoarseDepth && p != nil && p.CoarseShading}
	return h
}

// OptionsFor returns the options for a shader. The error is a [*fault.Error].
func OptionsFor(in shader.Input, hardware Hardware) (Options, error) {
	m := &in.Module
	stage, known := ir.ParseStage(m.Stage)
	switch {
	case !known:
		return Options{}, fault.Unsupported.Errorf("stage %s", m.Stage)
	case in.Refusal.Kind != "":
		return Options{}, fault.Kind(in.Refusal.Kind).Errorf("%s", in.Refusal.Detail)
	case m.SubgroupSize != 0 && m.SubgroupSize != 32 && m.SubgroupSize != 64:
		return Options{}, fault.Unsupported.Errorf("a required subgroup size of %d", m.SubgroupSize)
	}
	o := Options{
		Entry: m.Entry, Stage: stage, WaveSize: cmp.Or(m.SubgroupSize, hardware.WaveSize), Features: hardware.Features,
		Specialization: m.Specialization, ViewIsDevice: m.ViewIsDevice,
		Pipeline: in.Pipeline, Layout: in.Layout, Robust: in.Robust, Unoptimised: in.Unoptimised,
	}
	if p := in.Pipeline; p != nil && p.Next != nil {
		o.FeedsRing = p.Next.Stage == "tcs" || p.Next.Stage == "gs"
	}
	if in.First == nil {
		return o, nil
	}
	hardware.WaveSize = o.WaveSize
	first, err := OptionsFor(*in.First, hardware)
	if err == nil && m.SubgroupSize != 0 && m.SubgroupSize != first.WaveSize {
		err = fault.Unsupported.Errorf("different subgroup sizes in two stages that are merged")
	}
	o.First, o.FirstBinary, o.WaveSize = &first, in.First.Module.SPIRV, first.WaveSize
	return o, err
}

// Mentioned returns which outputs a next stage may read, or nil for all of them.
// One that is broken fails when it is compiled itself.
func Mentioned(p *shader.Pipeline) func(slot uint32) bool {
	if p == nil || p.Next == nil {
		return nil
	}
	stage, _ := ir.ParseStage(p.Next.Stage)
	reads, err := InputSlots(p.Next.SPIRV, p.Next.Entry, stage)
	if err != nil {
		return nil
	}
	return reads
}
