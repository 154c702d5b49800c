package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/harness/internal/batch"
	"github.com/shaderstat/shaderstat/harness/internal/config"
	"github.com/shaderstat/shaderstat/harness/internal/identity"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
)

// externalPhase identifies a driver or a command, and returns a phase for it.
func (p *Plan) externalPhase(ctx context.Context, self *identity.Executable, e *config.External) (*phase, error) {
	env, shim, err := e.Environment()
	if err != nil {
		return nil, err
	}
	c := batch.Compiler{Environment: fmt.Sprintf("%x %q", self.Hash, env), Pipelines: e.Vulkan != nil}
	if e.Vulkan == nil {
		c.Build, err = identity.HashInputs(slices.Concat(e.Command.Args[:1], e.Command.Inputs)...)
		if err != nil {
			return nil, err
		}
		return &phase{batch.New(p.Corpus, c), p.pool(self, worker.Setup{Command: e.Command}, env)}, nil
	}
	pool := p.pool(self, worker.Setup{Driver: &worker.DriverSetup{Device: e.Vulkan.Device, Shim: shim}}, env)
	driver, err := pool.Identify(ctx)
	if errors.Is(err, worker.ErrNoStart) && shim != "" {
		return nil, fmt.Errorf("chip=%s gives no device (docs/drivers.md has the chips, such as navi21 and navi31, and what the shim needs): %w", e.Vulkan.Chip, err)
	}
	if err != nil {
		return nil, err
	}
	c.Build, c.Chip, pool.Setup.Driver.Build = []byte(driver.Build), driver.Device, driver.Build
	return &phase{batch.New(p.Corpus, c), pool}, nil
}

// A Listing is text that a driver gives for one executable of a pipeline.
type Listing struct {
	Stage    string // as in a run
	Name     string // the driver's own
	Assembly bool   // whether it is the final code, and not an earlier form
	Text     string
}

// IsDriver reports whether the configuration is that of a Vulkan driver.
func (c *Config) IsDriver() bool { return c.c.External != nil && c.c.External.Vulkan != nil }

// Disassemble returns a driver's listings for all of a shader's pipeline. The
// name is as [Compile] takes it.
func Disassemble(ctx context.Context, c *corpus.Corpus, name string, config *Config) ([]Listing, error) {
	if !config.IsDriver() {
		return nil, fmt.Errorf("configuration %q is not a driver", config)
	}
	s, err := choose(c.Shaders, name)
	if err != nil {
		return nil, err
	}
	self, err := identity.Self()
	if err != nil {
		return nil, err
	}
	p := Plan{Corpus: new(corpus.Corpus), Sides: []Side{{Config: config}}}
	if err := p.build(ctx); err != nil {
		return nil, err
	}
	driver, err := p.externalPhase(ctx, self, p.Sides[0].Config.c.External)
	if err != nil {
		return nil, fmt.Errorf("configuration %q: %w", config, err)
	}
	executables, err := driver.pool.Disassemble(ctx, &s)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.ID(), err)
	}
	var listings []Listing
	for _, e := range executables {
		for _, l := range e.Listings {
			listings = append(listings, Listing{e.Stage, l.Name, l.IsAssembly(), l.Text})
		}
	}
	return listings, nil
}
