package harness

import (
	"context"
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/harness/internal/build"
	"github.com/shaderstat/shaderstat/harness/internal/config"
	"github.com/shaderstat/shaderstat/harness/internal/git"
	"github.com/shaderstat/shaderstat/harness/internal/identity"
)

// Version returns the release that this program is, and the git commit that it
// was built from. Either is empty if it is not known.
func Version() (release, revision string) { return identity.Release(), identity.Revision() }

// build builds the sides that name a revision, and puts the results in their place.
func (p *Plan) build(ctx context.Context) error {
	p.Sides = slices.Clone(p.Sides)
	for i, side := range p.Sides {
		if side.Config.c.Source == nil {
			continue
		}
		built, err := p.buildConfig(ctx, *side.Config.c)
		if err != nil {
			return fmt.Errorf("configuration %q: %w", side.Config, err)
		}
		p.Sides[i].Config = &Config{built}
	}
	return nil
}

func (p *Plan) buildConfig(ctx context.Context, c config.Config) (*config.Config, error) {
	source := c.Source
	repository, err := git.Open(ctx, source.Repository)
	if err != nil {
		return nil, err
	}
	if c.Commit, err = git.Resolve(ctx, source.Repository, source.Revision); err != nil {
		return nil, err
	}
	c.Source = nil
	request := build.Request{Repository: repository, Commit: c.Commit, Starting: func() { p.notify("Building %.12s.", c.Commit) }}
	if c.External == nil {
		c.Executable, err = request.Compiler(ctx)
		return &c, err
	}
	external, vulkan := *c.External, *c.External.Vulkan
	c.External, external.Vulkan = &external, &vulkan
	vulkan.ICD, err = request.Driver(ctx, source.Command, source.ICD)
	return &c, err
}
