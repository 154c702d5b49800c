package harness

import (
	"context"
	"fmt"
	"strings"

	"github.com/shaderstat/shaderstat/harness/internal/build"
	"github.com/shaderstat/shaderstat/harness/internal/config"
	"github.com/shaderstat/shaderstat/internal/git"
)

// A builder builds the revisions that configurations name.
type builder struct {
	noCache bool
	notify  Notifier
	drivers map[string]builtDriver // by their source, if not nil
}

// A builtDriver is the manifest that was made of a commit.
type builtDriver struct{ manifest, commit string }

// buildSides builds a driver once for all its chips, so that an edit or a commit
// that is made meanwhile cannot come between them.
func (b builder) buildSides(ctx context.Context, sides []Side) (built []Side, err error) {
	b.drivers = map[string]builtDriver{}
	for _, side := range sides {
		side.Config, err = b.build(ctx, side.Config)
		if err != nil {
			return nil, err
		}
		built = append(built, side)
	}
	return built, nil
}

// build returns a configuration of a kind that needs no building.
func (b builder) build(ctx context.Context, c *Config) (*Config, error) {
	built := *c
	var err error
	switch k := c.Kind.(type) {
	case config.Revision:
		built.Kind, built.Commit, err = b.buildCompiler(ctx, k)
		built.Subject = git.Subject(ctx, ".", strings.TrimSuffix(built.Commit, config.Dirty))
	case config.DriverRevision:
		built.Kind, built.Commit, err = b.buildDriver(ctx, k)
		built.Subject = git.Subject(ctx, k.Source.Repository, strings.TrimSuffix(built.Commit, config.Dirty))
	}
	if err != nil {
		return nil, fmt.Errorf("configuration %q: %w", c, err)
	}
	return &built, nil
}

func (b builder) buildCompiler(ctx context.Context, r config.Revision) (p config.Program, commit string, err error) {
	request, edited, err := b.request(ctx, ".", r.Name)
	if err != nil {
		return p, "", err
	}
	p.Embedded = r.Embedded
	if edited != "" {
		p.Path, err = request.WorkingTree(ctx, edited)
		return p, request.Commit + config.Dirty, err
	}
	p.Path, err = request.Compiler(ctx)
	return p, request.Commit, err
}

func (b builder) buildDriver(ctx context.Context, r config.DriverRevision) (d config.Driver, commit string, err error) {
	key := fmt.Sprintf("%q", r.Source)
	built, found := b.drivers[key]
	if !found {
		built, err = b.buildSource(ctx, r.Source)
	}
	if err == nil && b.drivers != nil {
		b.drivers[key] = built
	}
	d = r.Driver
	d.ICD = built.manifest
	return d, built.commit, err
}

func (b builder) buildSource(ctx context.Context, s config.Source) (built builtDriver, err error) {
	request, edited, err := b.request(ctx, s.Repository, s.Revision)
	if err != nil {
		return built, err
	}
	built.commit = request.Commit
	if edited != "" {
		built.commit += config.Dirty
		request.Files, err = request.Repository.Snapshot(ctx, edited, request.Commit)
		if err != nil {
			return built, err
		}
		defer request.Discard()
	}
	built.manifest, err = request.Driver(ctx, build.Recipe{Command: s.Command, Inputs: s.Inputs, Manifest: s.ICD, Companions: config.ShimPaths})
	return built, err
}

// request finds a revision in the checkout that a folder is in. If that is the
// working tree and has uncommitted changes, edited is its root.
func (b builder) request(ctx context.Context, dir, revision string) (r build.Request, edited string, err error) {
	r.NoCache = b.noCache
	r.Notify = func(message string) { b.notify.printf("%s", message) }
	r.Repository, err = git.Open(ctx, dir)
	if err != nil {
		return r, "", err
	}
	if revision == config.WorkingTree {
		root, changed, err := git.WorkingTree(ctx, dir)
		if err != nil {
			return r, "", err
		}
		if changed {
			edited = root
		}
		revision = "HEAD"
	}
	commit, err := git.Resolve(ctx, dir, revision)
	if err != nil {
		return r, "", err
	}
	r.Files, err = r.Repository.FilesOf(ctx, commit)
	r.Starting = func() { b.notify.printf("Building %.12s.", commit) }
	if edited != "" {
		r.Edited = true
		r.Starting = func() { b.notify.printf("Building the working tree.") }
	}
	return r, edited, err
}
