package worker

import (
	"errors"
	"slices"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/reflection"
	"github.com/shaderstat/shaderstat/harness/internal/vulkan"
	"github.com/shaderstat/shaderstat/internal/shader"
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
	driver := &vulkan.Driver{Device: setup.Device}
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
		case List:
			o = compilePipeline(driver, r.Source, true)
		case Trace:
			o = compilePipeline(driver, r.Source, true)
		}
		return []Outcome{o}
	}, nil
}

func compilePipeline(driver *vulkan.Driver, s Source, listings bool) Outcome {
	var all []vulkan.Executable
	var err error
	if s.Recording != nil {
		all, err = driver.Compile(s.Recording, listings)
	} else {
		all, err = compileLoose(driver, &s.Input.Module, listings)
	}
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

// compileLoose returns the executables that have the code of a shader with no pipeline.
func compileLoose(driver *vulkan.Driver, m *shader.Module, listings bool) ([]vulkan.Executable, error) {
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
	all, err := driver.Compile(&p.Recording, listings)
	own := withStage(all, p.Stage)
	if len(own) == 0 {
		own = withStage(all, p.Host)
	}
	for i := range own {
		if own[i].Stages != p.Stage { // the driver's name for it is partly a partner's
			own[i].Stage, own[i].Name = m.Stage, ""
		}
	}
	return own, err
}

func withStage(all []vulkan.Executable, stage uint32) []vulkan.Executable {
	return slices.DeleteFunc(slices.Clone(all), func(e vulkan.Executable) bool { return e.Stages&stage == 0 })
}
