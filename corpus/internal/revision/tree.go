package revision

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/shaderstat/shaderstat/internal/git"
)

// A tree has all that could be copied, by the absolute path that it has, or had, in the
// working tree.
type tree struct {
	top      string
	entries  map[string]*entry
	children map[string][]*entry // those that the commit has, by their folder
	named    map[string][]*entry // by their names in lower case, since some systems ignore that
}

// An entry is a file, a folder or a symbolic link.
type entry struct {
	path string
	kind kind
	// checkout and blob say where a file or a link of the commit is kept.
	checkout, blob string
	target         string // a link's, absolute; empty until it is read
}

type kind int

const (
	file kind = iota
	folder
	link
	lostSubmodule // whose commit is not at hand
	borrowed      // a file of the working tree
	outside       // beside the checkout, or beside a folder that holds it
)

func readTree(top, commit string) (*tree, error) {
	t := &tree{top: top, entries: map[string]*entry{}, children: map[string][]*entry{}, named: map[string][]*entry{}}
	t.entries[top] = &entry{path: top, kind: folder}
	err := t.addCommit(top, commit)
	if err != nil {
		return nil, err
	}
	for inner := top; inner != filepath.Dir(inner); inner = filepath.Dir(inner) {
		beside, _ := os.ReadDir(filepath.Dir(inner)) // what cannot be listed is left out
		for _, other := range beside {
			if other.Name() != filepath.Base(inner) {
				t.add(&entry{path: filepath.Join(filepath.Dir(inner), other.Name()), kind: outside})
			}
		}
	}
	return t, nil
}

// addCommit adds the files of a checkout at a commit, with those that git ignores there.
func (t *tree) addCommit(checkout, commit string) error {
	listed, err := git.ListTree(context.Background(), checkout, commit)
	if err != nil {
		return err
	}
	for _, l := range listed {
		e := &entry{path: filepath.Join(checkout, l.Path), checkout: checkout, blob: l.Hash}
		switch l.Mode {
		case git.ModeFolder, git.ModeSubmodule:
			e.kind = folder
		case git.ModeLink:
			e.kind = link
		}
		if !filepath.IsLocal(l.Path) {
			continue
		}
		t.add(e)
		if t.entries[e.path] != e {
			continue
		}
		t.children[filepath.Dir(e.path)] = append(t.children[filepath.Dir(e.path)], e)
		if l.Mode == git.ModeSubmodule {
			t.addSubmodule(e)
		}
	}
	ignored, err := git.Ignored(context.Background(), checkout)
	for _, name := range ignored {
		e := &entry{path: filepath.Join(checkout, name), kind: borrowed}
		if isFolder(e.path) {
			e.kind = outside // a link, or a repository of its own
		}
		t.add(e)
	}
	return err
}

func (t *tree) addSubmodule(e *entry) {
	if !exists(filepath.Join(e.path, ".git")) {
		e.kind = lostSubmodule
		return
	}
	err := t.addCommit(e.path, e.blob)
	if err != nil {
		e.kind = lostSubmodule
	}
}

// add passes over an entry whose place is taken, or that would be below a file or a link.
func (t *tree) add(e *entry) {
	if t.entries[e.path] != nil {
		return
	}
	dir := filepath.Dir(e.path)
	if within(t.top, dir) {
		t.add(&entry{path: dir, kind: folder})
		if t.entries[dir] == nil || t.entries[dir].kind != folder {
			return
		}
	}
	name := strings.ToLower(filepath.Base(e.path))
	t.entries[e.path], t.named[name] = e, append(t.named[name], e)
}

// name returns a path from the checkout's root.
func (t *tree) name(path string) string { return strings.TrimPrefix(path, t.top+"/") }
