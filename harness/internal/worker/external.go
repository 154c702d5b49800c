package worker

import (
	"errors"
	"slices"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/reflection"
	"github.com/shaderstat/shaderstat/harness/internal/vulkan"
)

// Open returns the backend that a setup asks for.
func Open(setup Setup) (Backend, error) {
	switch {
	case setup.Driver != nil:
		return openDriver(setup.Driver)
	case setup.Command != nil:
		return func(j *Job) []Outcome {
			stats, failure := setup.Command.Run(&j.Input.Module, setup.Limits.Time)
			// Nothing tells a program's refusal from its running out of disk.
			return []Outcome{{Stats: stats, Failure: failure, Transient: failure != nil}}
		}, nil
	}
	return embedded(setup)
}

func openDriver(setup *DriverSetup) (Backend, error) {
	driver := &vulkan.Driver{Device: setup.Device}
	identity, err := driver.Identify(setup.Shim)
	if err != nil {
		return nil, err
	}
	if setup.Build != "" && setup.Build != identity.Build {
		return nil, errors.New("the driver changed during the run: repeat the command")
	}
	return func(j *Job) []Outcome {
		if j.Input == nil && j.Recording == nil {
			return []Outcome{{Driver: identity}}
		}
		return []Outcome{compilePipeline(driver, j)}
	}, nil
}

func compilePipeline(driver *vulkan.Driver, j *Job) Outcome {
	recording, stages := j.Recording, ^uint32(0)
	if recording == nil {
		var err error
		if recording, stages, err = reflection.Pipeline(&j.Input.Module); err != nil {
			return Outcome{Failure: &db.Failure{Kind: "unsupported", Detail: err.Error()}}
		}
	}
	all, err := driver.Compile(recording, j.Listings)
	if e, ok := errors.AsType[*vulkan.Error](err); ok {
		return Outcome{Failure: &db.Failure{Kind: e.Kind, Detail: e.Detail}, Transient: e.Kind == "driver"}
	} else if err != nil {
		return Outcome{Failure: &db.Failure{Kind: "invalid", Detail: err.Error()}}
	}
	if j.Recording == nil { // the partner's code is not the shader's
		all = slices.DeleteFunc(all, func(e vulkan.Executable) bool { return e.Stages&stages == 0 })
	}
	if len(all) == 0 {
		return Outcome{Failure: &db.Failure{Kind: "unsupported", Detail: "the driver reports no executable for the pipeline"}}
	}
	return Outcome{Executables: all}
}
