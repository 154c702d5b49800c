package compiler

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/check"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv"
	"github.com/shaderstat/shaderstat/internal/dispatch"
	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

// A Driven is a pipeline that a driver has compiled.
type Driven struct {
	shader.Whole
	// WaveSizes has what the driver reports for each stage, by its short name.
	WaveSizes map[string]int
	// Robust says that no access can leave its buffer.
	Robust bool
	// FixedSamplers has the set and the number of each binding of immutable samplers.
	FixedSamplers [][2]uint32
	// Chip is the value of that option whose emulator runs what a Recorder gives.
	Chip string
	// One of these is set.
	Recorder dispatch.Recorder
	Runner   dispatch.Runner
}

// OtherStage is why a driver's code for most stages is not checked.
const OtherStage = "only a driver's compute, vertex and fragment shaders are executed"

// VerifyDriver executes a driver's code, and compares the results with those of the
// unoptimised shaders. It returns a verdict for each stage, by its short name.
func (c *Compiler) VerifyDriver(p Driven, seeds ...uint64) map[string]verdict.Verdict {
	verdicts := c.verifyDriver(p, seeds, false)
	// A driver may run waves of 32, and tell the shader of subgroups of 64 that are half empty.
	mayBeHalved := slices.ContainsFunc(p.Stages, func(s *shader.Input) bool {
		return verdicts[s.Module.Stage].Status == verdict.Miscompiled && p.WaveSizes[s.Module.Stage] == 32 && s.Module.SubgroupSize == 0
	})
	if !mayBeHalved {
		return verdicts
	}
	for stage, v := range c.verifyDriver(p, seeds, true) {
		if v.Status != verdict.Miscompiled {
			verdicts[stage] = v
		}
	}
	return verdicts
}

func (c *Compiler) verifyDriver(p Driven, seeds []uint64, halved bool) map[string]verdict.Verdict {
	verdicts := map[string]verdict.Verdict{}
	pipeline := check.Pipeline{Chip: &targetNamed(p.Chip).Chip, Recorder: p.Recorder, Runner: p.Runner, Robust: p.Robust, FixedSamplers: p.FixedSamplers}
	pipeline.Draw.ViewMask, pipeline.Draw.Targets = p.ViewMask, p.Targets
	for _, s := range p.Stages {
		subject, err := c.reference(p, s, halved)
		if err == nil && subject.Source.Stage == ir.Fragment && len(subject.Source.Inputs) > 0 && len(pipeline.Stages) == 0 {
			err = errors.New("its inputs come from a stage that was not checked")
		}
		if err != nil {
			verdicts[s.Module.Stage] = verdict.Unchecked(err.Error())
			continue
		}
		pipeline.Stages = append(pipeline.Stages, subject)
	}
	if len(pipeline.Stages) == 0 {
		return verdicts
	}
	for i, r := range check.RunPipeline(pipeline, check.Options{Seeds: seeds}) {
		verdicts[pipeline.Stages[i].Source.Stage.String()] = r.Verdict
	}
	if _, hasFragments := verdicts["fs"]; hasFragments && len(pipeline.Stages) == 1 && verdicts["vs"].Status == verdict.Correct {
		verdicts["vs"] = verdict.Unchecked(check.UnseenOutputs)
	}
	return verdicts
}

// reference translates a stage for comparing with, unless the driver's code for it
// cannot be executed.
func (c *Compiler) reference(p Driven, s *shader.Input, halved bool) (check.Subject, error) {
	stage := s.Module.Stage
	switch {
	case p.Runner != nil && stage != "cs":
		return check.Subject{}, errors.New("only compute shaders are run on a device")
	case stage != "cs" && stage != "vs" && stage != "fs":
		return check.Subject{}, errors.New(OtherStage)
	case stage == "vs" && s.Pipeline.Next != nil && s.Pipeline.Next.Stage != "fs":
		return check.Subject{}, errors.New("the driver merges it with a tessellation or geometry shader")
	case stage == "fs" && (s.Pipeline.SmoothLines || s.Pipeline.Locations != nil):
		return check.Subject{}, errors.New("smooth lines and remapped attachments are not modelled for a driver")
	case p.WaveSizes[stage] == 0:
		return check.Subject{}, errors.New("the driver made no code for it")
	}
	o, err := spirv.OptionsFor(*s, c.linker.hardware)
	if err != nil {
		return check.Subject{}, noReference(err)
	}
	o.Reference, o.WaveSize, o.Robust.Vertices = true, p.WaveSizes[stage], false
	if halved && o.WaveSize == 32 && s.Module.SubgroupSize == 0 {
		o.WaveSize = 64
	}
	source, err := spirv.Translate(s.Module.SPIRV, o)
	if err == nil && source.Stage == ir.Compute && source.Invocations() > 32 && o.WaveSize != p.WaveSizes[stage] {
		return c.reference(p, s, false)
	}
	if err != nil {
		return check.Subject{}, noReference(err)
	}
	source.WaveSize = p.WaveSizes[stage]
	o.Reference = false
	plain, err := spirv.Translate(s.Module.SPIRV, o)
	if err != nil {
		return check.Subject{}, noReference(err)
	}
	plain.WaveSize = source.WaveSize
	optimised := opt.Run(plain, c.config)[c.config]
	return check.Subject{Source: source, Final: cmp.Or(optimised.Shader, source)}, nil
}

func noReference(err error) error {
	return fmt.Errorf("the embedded compiler, which gives the reference, cannot translate it (%w)", failure(err))
}
