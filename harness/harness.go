// Package harness compiles a corpus under one or more configurations and stores
// the runs.
//
// Shaders are compiled in worker processes, which are the running program
// started again with the single argument "worker". A program that calls [Run]
// must answer that argument by calling [Serve].
package harness

import (
	"cmp"
	"fmt"

	"github.com/shaderstat/shaderstat/harness/internal/config"
	"github.com/shaderstat/shaderstat/harness/internal/identity"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
)

// Serve makes this process a worker, and returns when the harness is done with it.
func Serve() error { return worker.Serve(worker.Open) }

type (
	// A Config says what compiles a corpus.
	Config = config.Config
	// An Experiment is a named pair of configurations.
	Experiment = config.Experiment
)

// ParseConfig reads and checks a configuration: "default", a list such as
// "wave=32,dot=any", "git:REV", "vulkan:ICD.json", or the path of a TOML file.
// See docs/configuration.md.
func ParseConfig(text string) (*Config, error) { return config.Parse(text) }

// Experiments lists the experiments that ship with the program.
func Experiments() ([]*Experiment, error) { return config.Experiments() }

// LoadExperiment reads one of [Experiments] by name, or a TOML file by path.
func LoadExperiment(ref string) (*Experiment, error) { return config.LoadExperiment(ref) }

// ParseSides reads the two configurations of a comparison, of which either may be
// empty. That means "default", or the working tree if the other is a revision.
func ParseSides(before, after string) (_ *Experiment, err error) {
	var sides [2]*Config
	for i, text := range []string{before, after} {
		if text == "" {
			text, err = config.Counterpart(cmp.Or(before, after, "default"))
			if err != nil {
				return nil, err
			}
		}
		sides[i], err = ParseConfig(text)
		if err != nil {
			return nil, err
		}
	}
	return &Experiment{Before: sides[0], After: sides[1]}, nil
}

// Version returns the release that this program is, and the git commit that it
// was built from. Either is empty if it is not known.
func Version() (release, revision string) { return identity.Release(), identity.Revision() }

// A Notifier is told of slow steps, such as a build. It may be nil.
type Notifier func(message string)

func (n Notifier) printf(format string, args ...any) {
	if n != nil {
		n(fmt.Sprintf(format, args...))
	}
}
