package worker

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/reflection"
	"github.com/shaderstat/shaderstat/harness/internal/vulkan"
	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/verdict"
	"github.com/shaderstat/shaderstat/internal/vk"
)

// Open returns the backend that a setup asks for.
func Open(setup Setup) (Backend, error) {
	switch {
	case setup.Driver != nil:
		return openDriver(setup.Driver)
	case setup.Command != nil:
		return func(r Request) []Outcome {
			if r.input().Module.IR != "" {
				return []Outcome{{Failure: &db.Failure{Kind: "unsupported", Detail: notSPIRV}}}
			}
			stats, failure := setup.Command.Run(&r.input().Module, setup.Limits.Time)
			// Nothing tells a program's refusal from its running out of disk.
			return []Outcome{{Stats: stats, Failure: failure, Transient: failure != nil || !setup.Command.Cached}}
		}, nil
	}
	return embedded(setup)
}

const notSPIRV = "only the embedded compiler takes its IR"

func openDriver(setup *DriverSetup) (Backend, error) {
	driver := &vulkan.Driver{Device: setup.Device, Unmeasured: setup.Unmeasured}
	identity, err := driver.Identify(setup.Shim)
	if err != nil {
		return nil, err
	}
	if setup.Build != "" && setup.Build != identity.Build {
		return nil, errors.New("the driver changed during the run: repeat the command")
	}
	return func(r Request) []Outcome {
		var o Outcome
		switch r := r.(type) {
		case Identify:
			o.Driver = identity
		case Compile:
			o = compilePipeline(driver, r.Source, false)
		case Time:
			o = compilePipeline(driver, r.Source, false)
		case Verify:
			o = verifyPipeline(driver, r)
		case List:
			o = compilePipeline(driver, r.Source, true)
		case Trace:
			o = compilePipeline(driver, r.Source, true)
		}
		return []Outcome{o}
	}, nil
}

func compilePipeline(driver *vulkan.Driver, s Source, listings bool) Outcome {
	if s.Recording != nil {
		return driverOutcome(driver.Compile(s.Recording, listings))
	}
	p, err := surround(driver, &s.Input.Module)
	if err != nil {
		return driverOutcome(nil, err)
	}
	all, err := driver.Compile(&p.Recording, listings)
	return driverOutcome(ownExecutables(all, p, s.Input.Module.Stage), err)
}

func verifyPipeline(driver *vulkan.Driver, r Verify) Outcome {
	reference, err := compiler.New(compiler.Config{})
	if err == nil {
		err = driver.PrepareToVerify()
	}
	if err != nil {
		return driverOutcome(nil, err)
	}
	if r.Recording != nil {
		all, verdicts, err := driver.Verify(r.Recording, cmp.Or(r.Whole, new(shader.Whole)), reference, r.Seeds)
		o := driverOutcome(all, err)
		o.Verdicts = verdicts
		return o
	}
	stage := r.Input.Module.Stage
	p, err := surround(driver, &r.Input.Module)
	if err != nil {
		return driverOutcome(nil, err)
	}
	all, verdicts, err := driver.Verify(&p.Recording, &p.Whole, reference, r.Seeds)
	o := driverOutcome(ownExecutables(all, p, stage), err)
	o.Verdict = looseVerdict(verdicts, stage)
	o.Verdicts = map[string]verdict.Verdict{stage: o.Verdict}
	return o
}

// looseVerdict gives a shader the miscompile of a partner, which has no row of its own.
func looseVerdict(verdicts map[string]verdict.Verdict, stage string) verdict.Verdict {
	own := verdicts[stage]
	for _, partner := range []string{"vs", "fs"} {
		if v := verdicts[partner]; v.Status == verdict.Miscompiled && own.Status != verdict.Miscompiled {
			v.Reason = strings.TrimSuffix("seen in the "+partner+" that was made up for it: "+v.Reason, ": ")
			return v
		}
	}
	if own.Status == "" {
		return verdict.Unchecked(compiler.OtherStage)
	}
	return own
}

func driverOutcome(all []vulkan.Executable, err error) Outcome {
	e, classed := errors.AsType[*vk.Error](err)
	switch {
	case classed:
		return Outcome{Failure: &db.Failure{Kind: e.Kind, Detail: e.Detail}, Transient: e.Kind == "driver"}
	case err != nil:
		return Outcome{Failure: &db.Failure{Kind: "invalid", Detail: err.Error()}}
	case len(all) == 0:
		return Outcome{Failure: &db.Failure{Kind: "unsupported", Detail: "the driver reports no executable for the pipeline"}}
	}
	return Outcome{Executables: all}
}

// surround makes up a pipeline for a shader that has none.
func surround(driver *vulkan.Driver, m *shader.Module) (*reflection.Pipeline, error) {
	if m.IR != "" {
		return nil, &vk.Error{Kind: "unsupported", Detail: notSPIRV}
	}
	limits, err := driver.Admit(m.SPIRV)
	if err != nil {
		return nil, err
	}
	p, err := reflection.New(m, limits)
	if err != nil {
		return nil, &vk.Error{Kind: "unsupported", Detail: err.Error()}
	}
	return p, nil
}

// ownExecutables returns those that have the code of a shader with no pipeline.
func ownExecutables(all []vulkan.Executable, p *reflection.Pipeline, stage string) []vulkan.Executable {
	own := withStage(all, p.Stage)
	if len(own) == 0 {
		own = withStage(all, p.Host)
	}
	for i := range own {
		if own[i].Stages != p.Stage { // the driver's name for it is partly a partner's
			own[i].Stage, own[i].Name = stage, ""
		}
	}
	return own
}

func withStage(all []vulkan.Executable, stage uint32) []vulkan.Executable {
	return slices.DeleteFunc(slices.Clone(all), func(e vulkan.Executable) bool { return e.Stages&stage == 0 })
}
