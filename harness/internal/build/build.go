// Package build builds a commit of this program or of a driver, and keeps the
// result in the user's cache. Any number of processes may share the cache.
package build

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/shaderstat/shaderstat/harness/internal/git"
	"github.com/shaderstat/shaderstat/harness/internal/identity"
)

// ErrBroken is wrapped by the error for a commit that does not build.
var ErrBroken = errors.New("does not build")

// A Request names a commit to build.
type Request struct {
	Repository *git.Repository
	Commit     string
	Starting   func() // called unless the cache has the build
	// NoCache refuses a build that was not made by this process.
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
	dir, err := r.cached(ctx, "compilers", []string{r.Repository.Dir, string(toolchain)}, 32, func(dir string) error {
		// Go's cache knows a package by its folder, so all commits take turns in one.
		tree := filepath.Join(filepath.Dir(dir), "worktree")
		if err := r.Repository.Checkout(ctx, r.Commit, tree); err != nil {
			return err
		}
		return r.compile(ctx, tree, filepath.Join(dir, "shaderstat"))
	})
	return filepath.Join(dir, "shaderstat"), err
}

// compile leaves out Go's stamp of the revision, so that commits that change no code
// give the same file, and share results.
func (r Request) compile(ctx context.Context, tree, output string) error {
	return r.run(ctx, tree, []string{"GOWORK=off"}, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", output, "./cmd/shaderstat")
}

// Driver runs a command in a worktree of the commit, and returns the path of the
// manifest that it makes there. The inputs are the files outside the repository
// that it depends on.
func (r Request) Driver(ctx context.Context, command, inputs []string, manifest string) (string, error) {
	sum, err := identity.HashInputs(inputs...)
	if err != nil {
		return "", err
	}
	// A manifest names its library by path, so each build keeps its own tree.
	dir, err := r.cached(ctx, "drivers", append([]string{r.Repository.Dir, manifest, string(sum)}, command...), 4, func(dir string) error {
		tree := filepath.Join(dir, "worktree")
		if err := r.Repository.Checkout(ctx, r.Commit, tree); err != nil {
			return err
		}
		if err := r.run(ctx, tree, nil, command...); err != nil {
			return err
		}
		if _, err := os.Stat(filepath.Join(tree, manifest)); err != nil {
			return fmt.Errorf("commit %.12s %w: the command made no %s", r.Commit, ErrBroken, manifest)
		}
		return nil
	})
	return filepath.Join(dir, "worktree", manifest), err
}

// cached returns the folder for the commit among the builds that have one key, and
// has fill fill it unless that was done before.
func (r Request) cached(ctx context.Context, kind string, key []string, keep int, fill func(dir string) error) (string, error) {
	root, err := cacheDir()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", key))
	builds := filepath.Join(root, kind, fmt.Sprintf("%x", sum[:8]))
	if err := os.MkdirAll(builds, 0o777); err != nil {
		return "", fmt.Errorf("%w; set %s to a folder for builds", err, cacheVariable)
	}
	lock := flock.New(filepath.Join(builds, "lock"))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", err
	}
	defer lock.Close()

	dir, now := filepath.Join(builds, r.Commit), time.Now()
	_, isFresh := fresh.Load(dir)
	absent := os.Chtimes(filepath.Join(dir, stamp), now, now)
	if absent == nil && (isFresh || !r.NoCache) {
		return dir, nil
	}
	r.Starting()
	if err := errors.Join(evict(builds, keep, now), os.RemoveAll(dir), os.Mkdir(dir, 0o777)); err != nil {
		return "", err
	}
	if err := fill(dir); err != nil {
		return "", errors.Join(err, os.RemoveAll(dir))
	}
	fresh.Store(dir, true)
	return dir, os.WriteFile(filepath.Join(dir, stamp), nil, 0o666)
}

func (r Request) run(ctx context.Context, dir string, env []string, args ...string) error {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, append(append(git.Environment(), "PWD="+dir), env...)
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, 5*time.Second
	output, err := cmd.CombinedOutput()
	if _, ran := errors.AsType[*exec.ExitError](err); ran && ctx.Err() == nil || errors.Is(err, os.ErrNotExist) {
		lines := strings.Split(cmp.Or(strings.TrimSpace(string(output)), err.Error()), "\n")
		return fmt.Errorf("commit %.12s %w:\n%s", r.Commit, ErrBroken, strings.Join(lines[max(0, len(lines)-20):], "\n"))
	}
	return cmp.Or(ctx.Err(), err)
}
