// Package build builds a commit of this program or of a driver, and keeps the
// result in the user's cache. Any number of processes may share the cache.
package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/shaderstat/shaderstat/internal/git"
)

// ErrBroken is wrapped by the error for a commit that does not build.
var ErrBroken = errors.New("does not build")

// A Request names the files to build. Commits that have the same tree share a build.
type Request struct {
	Repository *git.Repository
	git.Files
	Edited   bool   // whether the files differ from the commit's
	Starting func() // called unless the cache has the build
	Notify   func(message string)
	// NoCache refuses a build that was not made from scratch by this process.
	NoCache bool
}

// fresh has the folders of the builds that this process has made, as keys.
var fresh sync.Map

// Compiler returns the path of shaderstat as built from the commit.
func (r Request) Compiler(ctx context.Context) (string, error) {
	toolchain, err := exec.CommandContext(ctx, "go", "env", "GOVERSION", "GOFLAGS", "GOEXPERIMENT", "GOOS", "GOARCH", "GOAMD64", "GOARM64").Output()
	if err != nil {
		return "", cmp.Or(ctx.Err(), fmt.Errorf("building a revision needs Go: %w", err))
	}
	s, err := r.openShelf(ctx, "compilers", 32, string(toolchain))
	if err != nil {
		return "", err
	}
	defer s.close(ctx)
	dir, err := r.cached(s, func(dir string) error {
		// Go's cache knows a package by its folder, so all commits take turns in one.
		tree := filepath.Join(s.dir, "worktree")
		err := r.Repository.Checkout(ctx, r.Files, tree)
		if err != nil {
			return err
		}
		return r.compile(ctx, tree, filepath.Join(dir, "shaderstat"))
	})
	return filepath.Join(dir, "shaderstat"), err
}

// compile leaves out Go's stamp of the revision, so that commits that change no code
// give the same file, and share results.
func (r Request) compile(ctx context.Context, tree, output string) error {
	args := []string{"go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", output, "./cmd/shaderstat"}
	return r.run(ctx, step{dir: tree, args: args, env: []string{"GOWORK=off"}})
}

// cached returns the folder of the request's tree among the builds of a shelf, and
// has fill fill it unless that was done before.
func (r Request) cached(s *shelf, fill func(dir string) error) (string, error) {
	dir, now := filepath.Join(s.dir, r.Tree), time.Now()
	_, isFresh := fresh.Load(dir)
	absent := os.Chtimes(filepath.Join(dir, stamp), now, now)
	if absent == nil && (isFresh || !r.NoCache) {
		return dir, nil
	}
	r.Starting()
	err := errors.Join(evict(s.dir, s.keep, now), os.RemoveAll(dir), os.Mkdir(dir, 0o777))
	if err != nil {
		return "", err
	}
	err = fill(dir)
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(dir))
	}
	fresh.Store(dir, true)
	return dir, os.WriteFile(filepath.Join(dir, stamp), nil, 0o666)
}

// broken returns the error for files that do not build.
func (r Request) broken(why string) error {
	if r.Edited {
		return fmt.Errorf("with its uncommitted changes, commit %.12s %w:\n%s", r.Commit, ErrBroken, why)
	}
	return fmt.Errorf("commit %.12s %w:\n%s", r.Commit, ErrBroken, why)
}
