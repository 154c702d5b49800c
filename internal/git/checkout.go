package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Files are those of a commit, or of a checkout that has been edited since one.
type Files struct {
	Commit string
	Tree   string // the hash of their names and content
	// scratch is the folder that holds what the repository lacks of them, if anything.
	scratch string
}

// FilesOf returns the files of a commit.
func (r *Repository) FilesOf(ctx context.Context, commit string) (Files, error) {
	tree, err := run(ctx, r.Dir, "rev-parse", "--verify", commit+"^{tree}")
	return Files{Commit: commit, Tree: tree}, err
}

// Snapshot returns the files of a checkout as `git add --all` would take them, less
// shaderstat's database. The caller must discard them.
func (r *Repository) Snapshot(ctx context.Context, root, head string) (Files, error) {
	scratch, err := os.MkdirTemp("", "shaderstat-")
	if err != nil {
		return Files{}, err
	}
	f := Files{Commit: head, scratch: scratch}
	f.Tree, err = r.writeTree(ctx, root, scratch)
	if err != nil {
		f.Discard()
	}
	return f, err
}

// Discard frees what a snapshot holds.
func (f Files) Discard() { os.RemoveAll(f.scratch) }

// writeTree adds a checkout's files to a copy of its index, and to objects of our own.
func (r *Repository) writeTree(ctx context.Context, root, scratch string) (string, error) {
	original, err := run(ctx, root, "rev-parse", "--path-format=absolute", "--git-path", "index")
	if err != nil {
		return "", err
	}
	index, objects := filepath.Join(scratch, "index"), filepath.Join(scratch, "objects")
	err = errors.Join(copyIndex(original, index), borrow(objects, filepath.Join(r.Dir, "objects")))
	if err != nil {
		return "", err
	}
	git := call{dir: root, env: []string{"GIT_INDEX_FILE=" + index, "GIT_OBJECT_DIRECTORY=" + objects}}
	_, err = git.run(ctx, ownIndex("add", "--all", "--", ".", ":(exclude,glob)**/shaderstat.d[b]*")...)
	if err != nil {
		return "", err
	}
	return git.run(ctx, ownIndex("write-tree")...)
}

// ownIndex returns the arguments of a command that writes nothing but one index and
// its files, and runs none of the user's hooks.
func ownIndex(args ...string) []string {
	return append([]string{"-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}, args...)
}

// copyIndex keeps the index's time, by which git knows the entries that it cannot trust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, content, 0o666), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// borrow lets a folder of objects find those of others.
func borrow(objects string, lenders ...string) error {
	info := filepath.Join(objects, "info")
	err := os.MkdirAll(info, 0o777)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(info, "alternates"), []byte(strings.Join(lenders, "\n")+"\n"), 0o666)
}

// Checkout makes a folder hold some files and nothing else. The caller must be the
// folder's only user.
func (r *Repository) Checkout(ctx context.Context, f Files, dir string) error {
	// A process that was killed may have left its locks in the old one.
	err := os.RemoveAll(filepath.Join(dir, ".git"))
	if err != nil {
		return err
	}
	err = r.Update(ctx, f, dir)
	if err != nil {
		return err
	}
	_, err = run(ctx, dir, "clean", "--quiet", "-ffdx")
	return err
}

// Update puts some files in a folder in place of those that it put there last. It
// writes only those that differ, and leaves alone what others have added. It borrows
// the repository's objects, since `git worktree` would leave a record there.
func (r *Repository) Update(ctx context.Context, f Files, dir string) error {
	err := os.MkdirAll(dir, 0o777)
	if err != nil {
		return err
	}
	_, err = run(ctx, dir, "init", "--quiet", "--template=")
	if err != nil {
		return err
	}
	lenders := []string{filepath.Join(r.Dir, "objects")}
	if f.scratch != "" {
		lenders = append(lenders, filepath.Join(f.scratch, "objects"))
	}
	own := filepath.Join(dir, ".git")
	err = errors.Join(borrow(filepath.Join(own, "objects"), lenders...), os.WriteFile(filepath.Join(own, "HEAD"), []byte(f.Commit+"\n"), 0o666))
	if err != nil {
		return err
	}
	_, err = run(ctx, dir, ownIndex("read-tree", "--reset", "-u", "--no-recurse-submodules", f.Tree)...)
	return err
}

// Tracked lists the files that [Repository.Update] last put in a folder, relative to it.
func Tracked(ctx context.Context, dir string) ([]string, error) {
	names, err := call{dir: dir}.output(ctx, "ls-files", "-z")
	return splitAtZeros(names), err
}
