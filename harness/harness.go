// Package harness compiles a corpus under one or more configurations and stores
// the runs.
//
// Shaders are compiled in worker processes, which are the running program
// started again with the single argument "worker". A program that calls [Run]
// must answer that argument by calling [Serve].
package harness

import (
	"errors"
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/harness/internal/config"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// Serve makes this process a worker, and returns when the harness is done with it.
func Serve() error { return worker.Serve(worker.Open) }

// A Config says what compiles a corpus.
type Config struct {
	c *config.Config
}

// ParseConfig reads and checks a configuration: "default", a list such as
// "wave=32,dot=any", "git:REV", "vulkan:ICD.json", or the path of a TOML file.
// See docs/configuration.md.
func ParseConfig(text string) (*Config, error) {
	c, err := config.Parse(text)
	if err != nil {
		return nil, err
	}
	return &Config{c}, nil
}

// String returns the configuration as it was written.
func (c *Config) String() string { return c.c.Label }

// CheckEmbedded fails unless the configuration is one of the embedded compiler,
// which alone can show its passes.
func (c *Config) CheckEmbedded() error {
	if c.c.Source != nil && c.c.External == nil {
		return fmt.Errorf("configuration %q: only the running build can do this, so check that revision out", c)
	}
	if c.c.Compiler == nil {
		return fmt.Errorf("configuration %q: only the embedded compiler can do this", c)
	}
	return nil
}

// An Experiment is a named pair of configurations.
type Experiment struct {
	Name, Description string
	Before, After     *Config
}

// Experiments lists the experiments that ship with the program.
func Experiments() ([]Experiment, error) {
	shipped, err := config.Experiments()
	var all []Experiment
	for _, e := range shipped {
		all = append(all, experiment(e))
	}
	return all, err
}

// LoadExperiment reads one of [Experiments] by name, or a TOML file by path.
func LoadExperiment(ref string) (Experiment, error) {
	e, err := config.LoadExperiment(ref)
	if err != nil {
		return Experiment{}, err
	}
	return experiment(e), nil
}

func experiment(e *config.Experiment) Experiment {
	return Experiment{e.Name, e.Description, &Config{e.Before}, &Config{e.After}}
}

// Compile compiles one shader of a corpus. It does so in this process and
// without limits, where a debugger can follow it. The name is the shader's
// app/name/stage or any part of that which is unique, and may be empty if there
// is only one shader. If visit is not nil, it sees the shader after each pass.
func Compile(c *corpus.Corpus, name string, config *Config, visit func(*compiler.Step)) (*compiler.Program, error) {
	if err := config.CheckEmbedded(); err != nil {
		return nil, err
	}
	s, err := choose(c.Shaders, name)
	if err != nil {
		return nil, err
	}
	in, err := s.Load()
	if err != nil {
		return nil, err
	}
	if visit == nil {
		visit = func(*compiler.Step) {}
	}
	p, err := config.c.Compiler.Trace(*in, visit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.ID(), err)
	}
	return p, nil
}

// Only returns a corpus of the one shader that has a name, as [Compile] takes it.
func Only(c *corpus.Corpus, name string) (*corpus.Corpus, error) {
	s, err := choose(c.Shaders, name)
	if err != nil {
		return nil, err
	}
	return &corpus.Corpus{Shaders: []corpus.Shader{s}}, nil
}

func choose(shaders []corpus.Shader, name string) (corpus.Shader, error) {
	s, err := shader.Lookup(slices.Values(shaders), name, func(s corpus.Shader) []string { return []string{s.ID()} })
	if !errors.Is(err, shader.ErrNoMatch) {
		return s, err
	}
	var names []string
	for _, s := range shaders {
		names = append(names, s.ID())
	}
	return s, fmt.Errorf("no shader has %q in its name; there are:%s", name, shader.Choices(names))
}
