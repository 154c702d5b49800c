// Package git reads a repository's history, and checks its commits out
// elsewhere. Only [Repository.Reword] writes to the repository, and nothing writes
// to its checkout.
package git

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Repository is someone's checkout.
type Repository struct {
	Dir string // its git directory, the same for all of its worktrees
}

// Open finds the repository that holds a folder.
func Open(ctx context.Context, dir string) (*Repository, error) {
	common, err := run(ctx, dir, "rev-parse", "--path-format=absolute", "--git-common-dir")
	if err != nil {
		abs, _ := filepath.Abs(dir)
		return nil, fmt.Errorf("%s is in no git checkout: %w", abs, err)
	}
	return &Repository{common}, nil
}

// Resolve returns the hash of the commit that a revision means in the checkout
// that holds a folder.
func Resolve(ctx context.Context, dir, revision string) (string, error) {
	commit, err := run(ctx, dir, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if err != nil {
		abs, _ := filepath.Abs(dir)
		return "", cmp.Or(ctx.Err(), fmt.Errorf("the checkout at %s has no revision %q", abs, revision))
	}
	return commit, nil
}

// WorkingTree returns the root of the checkout that holds a folder, and whether any
// of its files differs from HEAD or is new.
func WorkingTree(ctx context.Context, dir string) (root string, dirty bool, err error) {
	root, err = Top(ctx, dir)
	if err != nil {
		return "", false, err
	}
	changes, err := run(ctx, root, "--no-optional-locks", "status", "--porcelain", "--untracked-files=normal")
	return root, changes != "", err
}

// A Commit is what a log says of one.
type Commit struct {
	Hash, Author, Date, Subject string
}

// Describe returns a commit, and the hashes of its parents.
func (r *Repository) Describe(ctx context.Context, hash string) (Commit, []string, error) {
	text, err := run(ctx, r.Dir, "log", "-1", "--no-show-signature", "--format=%an%x00%as%x00%s%x00%P", hash)
	f := strings.Split(text, "\x00")
	if err != nil || len(f) != 4 {
		return Commit{}, nil, cmp.Or(err, fmt.Errorf("git log printed %q for %s", text, hash))
	}
	return Commit{hash, f[0], f[1], f[2]}, strings.Fields(f[3]), nil
}

// Subject returns that of a commit in the checkout that holds a folder, or "" if
// there is no such commit.
func Subject(ctx context.Context, dir, hash string) string {
	subject, _ := run(ctx, dir, "log", "-1", "--no-show-signature", "--format=%s", hash, "--")
	return subject
}

// IsAncestor reports whether one commit leads to another.
func (r *Repository) IsAncestor(ctx context.Context, older, newer string) bool {
	_, err := run(ctx, r.Dir, "merge-base", "--is-ancestor", older, newer)
	return err == nil
}

// MergeBase returns the latest commit that leads to both of two, or "" if none does.
func (r *Repository) MergeBase(ctx context.Context, a, b string) string {
	base, _ := run(ctx, r.Dir, "merge-base", a, b)
	return base
}

// Suspects lists the commits that lead to bad and to none of the good ones, bad
// included. Those that halve the rest best come first.
func (r *Repository) Suspects(ctx context.Context, bad string, good []string) ([]string, error) {
	text, err := run(ctx, r.Dir, append([]string{"rev-list", "--bisect-all", bad, "--not"}, good...)...)
	var hashes []string
	for line := range strings.Lines(text) {
		hashes = append(hashes, strings.Fields(line)[0])
	}
	return hashes, err
}

// redirecting matches the variables with which a hook or an alias would turn
// git back to the user's checkout.
var redirecting = regexp.MustCompile(`^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)=`)

// Environment returns ours, made fit for commands in another checkout.
func Environment() []string { return slices.DeleteFunc(os.Environ(), redirecting.MatchString) }

// A call is a way to run git.
type call struct {
	dir   string
	env   []string // beyond [Environment]
	input string
}

func (c call) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", c.dir}, args...)...)
	cmd.Env, cmd.Stdin = append(Environment(), c.env...), strings.NewReader(c.input)
	return cmd
}

// output returns all that git prints.
func (c call) output(ctx context.Context, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := c.command(ctx, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", cmp.Or(ctx.Err(), fmt.Errorf("git: %s", cmp.Or(strings.TrimSpace(stderr.String()), err.Error())))
	}
	return string(out), nil
}

// run returns what git prints, without the space around it.
func (c call) run(ctx context.Context, args ...string) (string, error) {
	out, err := c.output(ctx, args...)
	return strings.TrimSpace(out), err
}

func run(ctx context.Context, dir string, args ...string) (string, error) {
	return call{dir: dir}.run(ctx, args...)
}
