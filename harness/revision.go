package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/build"
	"github.com/shaderstat/shaderstat/harness/internal/config"
	"github.com/shaderstat/shaderstat/harness/internal/git"
	"github.com/shaderstat/shaderstat/harness/internal/identity"
)

// Version returns the release that this program is, and the git commit that it
// was built from. Either is empty if it is not known.
func Version() (release, revision string) { return identity.Release(), identity.Revision() }

const (
	// workingTree stands in place of a revision for the files of the checkout.
	workingTree = "."
	// dirty follows the commit of a run that had uncommitted changes.
	dirty = "-dirty"
)

// ParseSides reads the two configurations of a comparison, of which either may be
// empty. That means "default"; or the working tree, if the other is a revision of
// the embedded compiler, since this program may be older than the checkout.
func ParseSides(before, after string) (Experiment, error) {
	var sides [2]*Config
	absent := "default"
	for i, text := range []string{before, after} {
		if text == "" {
			continue
		}
		c, err := ParseConfig(text)
		if err != nil {
			return Experiment{}, err
		}
		sides[i] = c
		if c.c.Source != nil && c.c.External == nil {
			absent = "git:" + workingTree
		}
	}
	c, err := ParseConfig(absent)
	return Experiment{Before: cmp.Or(sides[0], c), After: cmp.Or(sides[1], c)}, err
}

// recorded returns the configuration of a stored run. One of uncommitted changes
// can only be had again from the working tree.
func recorded(r *db.Run) (*config.Config, error) {
	c, err := config.Recorded(&r.Header)
	if err == nil && c.Source != nil && strings.HasSuffix(r.Revision, dirty) {
		c.Source.Revision = workingTree
	}
	return c, err
}

// pinnedConfig returns a run's configuration with the commit in place of a name
// for it, which may move on.
func pinnedConfig(r *db.Run) string {
	if !strings.HasPrefix(r.Config, "git:") || strings.HasSuffix(r.Revision, dirty) {
		return r.Config
	}
	pinned := fmt.Sprintf("git:%.12s", r.Revision)
	_, settings, found := strings.Cut(r.Config, ",")
	if found {
		pinned += "," + settings
	}
	return pinned
}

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
	revision, root, edited := source.Revision, "", false
	if revision == workingTree {
		revision = "HEAD"
		root, edited, err = git.WorkingTree(ctx, source.Repository)
		if err != nil {
			return nil, err
		}
	}
	c.Source = nil
	c.Commit, err = git.Resolve(ctx, source.Repository, revision)
	if err != nil {
		return nil, err
	}
	request := build.Request{Repository: repository, Commit: c.Commit, NoCache: p.Recompile, Starting: func() { p.notify("Building %.12s.", c.Commit) }}
	if edited && c.External != nil {
		return nil, errors.New("a driver is built only from a commit: commit the changes, or build it and name its manifest")
	}
	if edited {
		request.Starting = func() { p.notify("Building the working tree.") }
		c.Commit += dirty
		c.Executable, err = request.WorkingTree(ctx, root)
		return &c, err
	}
	if c.External == nil {
		c.Executable, err = request.Compiler(ctx)
		return &c, err
	}
	external, vulkan := *c.External, *c.External.Vulkan
	c.External, external.Vulkan = &external, &vulkan
	vulkan.ICD, err = request.Driver(ctx, source.Command, source.Inputs, source.ICD)
	return &c, err
}
