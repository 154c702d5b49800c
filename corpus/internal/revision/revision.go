// Package revision copies out of a git repository what it takes to build some shaders as
// they were at a commit. It writes only to the user's cache folder.
//
// An engine's repository is mostly assets, so the copy is sparse. It has the shaders, and
// then whatever has a name that occurs in a file that it has. That is more than they
// include, and takes no preprocessor. What git does not keep comes from the working tree.
package revision

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/internal/git"
)

// A Place is a path in a checkout, which need not exist any more.
type Place struct {
	Top string // the checkout's real root
	// door is the first folder of the path, as that was written, that is in the checkout.
	// Below it, symbolic links are the revision's own.
	door, realDoor string
	rest           string
}

// Locate finds the checkout that holds a path.
func Locate(path string) (Place, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return Place{}, err
	}
	dir := abs
	for !isFolder(dir) {
		dir = filepath.Dir(dir)
	}
	top, err := git.Top(context.Background(), dir)
	if err != nil {
		return Place{}, fmt.Errorf("%s is in no git checkout: %w", path, err)
	}
	p := Place{Top: top}
	for ; ; dir = filepath.Dir(dir) {
		real, err := filepath.EvalSymlinks(dir)
		if err == nil && within(top, real) {
			p.door, p.realDoor = dir, real
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	p.rest, err = filepath.Rel(p.door, abs)
	return p, err
}

// Resolve returns the hash of the commit that a revision means there.
func (p Place) Resolve(revision string) (string, error) {
	return git.Resolve(context.Background(), p.Top, revision)
}

// A Copy is a folder that has some places as they were at a commit.
type Copy struct {
	// Paths has one for each place, or "" if it did not exist. The folders of each have
	// the names that they were given by, and so shaders have the same names as there.
	Paths []string
	// Notes say what is not from the commit.
	Notes []string
	// Shown rewrites the copy's paths in a text as git does, COMMIT:PATH.
	Shown *strings.Replacer
}

// Extract copies some places of one checkout. isShader says which files count by their
// names, where there is no corpus file.
func Extract(commit string, places []Place, isShader func(file string) bool) (*Copy, error) {
	t, err := readTree(places[0].Top, commit)
	if err != nil {
		return nil, err
	}
	s := &selection{tree: t, isShader: isShader, taken: map[string]*entry{}}
	exists := make([]bool, len(places))
	for i, p := range places {
		exists[i] = s.takePlace(p)
	}
	w, err := newWriter()
	if err != nil {
		return nil, err
	}
	defer w.discard()
	doors := map[string]string{} // the link that stands for each
	for _, p := range places {
		if doors[p.door] == "" {
			doors[p.door] = filepath.Join("paths", strconv.Itoa(len(doors)), filepath.Base(p.door))
			s.err = cmp.Or(s.err, w.link(doors[p.door], inTree(p.realDoor)))
		}
	}
	err = cmp.Or(s.err, s.write(w))
	if err != nil {
		return nil, fmt.Errorf("copying the sources of %.12s: %w", commit, err)
	}
	dir, err := w.publish()
	if err != nil {
		return nil, err
	}

	c := &Copy{Paths: make([]string, len(places)), Notes: s.notes(commit)}
	var shown []string
	for i, p := range places {
		door := filepath.Join(dir, doors[p.door])
		label := fmt.Sprintf("%.12s:", commit)
		if p.realDoor != p.Top {
			label += t.name(p.realDoor) + "/"
		}
		shown = append(shown, door+"/", label, door, label)
		if exists[i] {
			c.Paths[i] = filepath.Join(door, p.rest)
		}
	}
	c.Shown = strings.NewReplacer(shown...)
	return c, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// within reports whether a path is a folder, or is below it. Both are clean.
func within(dir, path string) bool {
	rest, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rest)
}
