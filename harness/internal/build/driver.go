package build

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/shaderstat/shaderstat/harness/internal/identity"
)

// A Recipe says how to build a driver.
type Recipe struct {
	Command  []string
	Inputs   []string // the files outside the repository that Command depends on
	Manifest string   // that Command makes, relative to the tree
	// Companions lists the paths of other libraries to keep with a driver's, if they exist.
	Companions func(library string) []string
}

// toolchainVariables choose a build's tools and flags. A build tree remembers those
// that it was set up with.
var toolchainVariables = []string{"CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "PKG_CONFIG_PATH"}

// noRevision keeps the commit's hash out of Mesa, where it would make each commit
// compile files that it did not change.
const noRevision = "MESA_GIT_SHA1_OVERRIDE="

// rootedMark is the file on a shelf whose drivers cannot leave their build tree.
const rootedMark = "rooted"

// Driver returns the path of the manifest that a recipe makes of the files.
func (r Request) Driver(ctx context.Context, recipe Recipe) (string, error) {
	sum, err := identity.HashInputs(recipe.Inputs...)
	if err != nil {
		return "", err
	}
	key := []string{recipe.Manifest, string(sum)}
	for _, name := range toolchainVariables {
		key = append(key, os.Getenv(name))
	}
	s, err := r.openShelf(ctx, "drivers", 32, slices.Concat(key, recipe.Command)...)
	if err != nil {
		return "", err
	}
	defer s.close(ctx)
	b := driverBuild{r, recipe, s}
	if b.isRooted() {
		s.keep = 4 // each has a whole tree
	}
	dir, err := r.cached(s, func(dir string) error { return b.fill(ctx, filepath.Join(dir, "driver")) })
	return filepath.Join(dir, "driver", recipe.Manifest), err
}

// A driverBuild is a request whose turn has come.
type driverBuild struct {
	Request
	Recipe
	shelf *shelf
}

func (b driverBuild) isRooted() bool {
	_, err := os.Stat(filepath.Join(b.shelf.dir, rootedMark))
	return err == nil
}

// fill leaves the driver in a folder, laid out as it is in a build tree.
func (b driverBuild) fill(ctx context.Context, dir string) error {
	if b.isRooted() {
		return b.buildInPlace(ctx, dir)
	}
	tree := sharedTree{b.shelf.dir}
	made, err := b.buildShared(ctx, tree, b.NoCache)
	if err != nil {
		return err
	}
	if made.rooted == "" {
		return made.copyTo(dir)
	}
	b.Notify(fmt.Sprintf("%s has the path of its build tree in it, so each commit is built from scratch in a tree of its own.", made.rooted))
	err = errors.Join(os.WriteFile(filepath.Join(b.shelf.dir, rootedMark), nil, 0o666), tree.clear())
	if err != nil {
		return err
	}
	return b.buildInPlace(ctx, dir)
}

func (b driverBuild) buildInPlace(ctx context.Context, dir string) error {
	err := b.Repository.Checkout(ctx, b.Files, dir)
	if err != nil {
		return err
	}
	err = b.runCommand(ctx, dir)
	if err != nil {
		return err
	}
	_, err = findProducts(dir, b.Recipe)
	return b.blame(err)
}

func (b driverBuild) buildShared(ctx context.Context, tree sharedTree, fromScratch bool) (*products, error) {
	past, err := tree.prepare(ctx, b.Request, fromScratch)
	if err != nil {
		return nil, err
	}
	err = b.runCommand(ctx, tree.dir())
	if err != nil {
		return nil, errors.Join(err, tree.failed(past))
	}
	made, err := findProducts(tree.dir(), b.Recipe)
	if errors.Is(err, errNotMade) && past != nil {
		// Some tools make a manifest only when they set a tree up.
		return b.buildShared(ctx, tree, true)
	}
	if err != nil {
		return nil, b.blame(err)
	}
	return made, tree.succeeded(made)
}

func (b driverBuild) runCommand(ctx context.Context, dir string) error {
	return b.run(ctx, step{
		dir: dir, args: b.Command, env: []string{noRevision},
		lock: b.shelf.lock, log: filepath.Join(b.shelf.dir, fmt.Sprintf("%.12s%s", b.Tree, logSuffix)),
	})
}

// blame lays a missing product to the commit.
func (b driverBuild) blame(err error) error {
	if errors.Is(err, errNotMade) {
		return b.broken(err.Error())
	}
	return err
}
