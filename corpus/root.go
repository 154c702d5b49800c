package corpus

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/internal/apps"
)

// byFolder, in place of an app's name, makes each folder directly in a root an app.
const byFolder = "{folder}"

// A root is a file or folder that the user gave, as [APP=][git:REV:]PATH.
type root struct {
	path     string
	app      string // empty if none was given
	revision string // empty for the files as they are
}

var atRevision = regexp.MustCompile(`(?s)^git:([^:]+):(.+)$`)

// parseRoot takes an argument that exists for a path, whatever is in its name.
func parseRoot(argument string) root {
	r := root{path: argument}
	exists := func() bool {
		_, err := os.Lstat(r.path)
		return err == nil
	}
	app, rest, _ := strings.Cut(argument, "=")
	if !exists() && !atRevision.MatchString(app) && app != "" && rest != "" && !strings.ContainsAny(app, `/\`) {
		r.app, r.path = app, rest
	}
	parts := atRevision.FindStringSubmatch(r.path)
	if parts != nil && !exists() {
		r.revision, r.path = parts[1], parts[2]
	}
	return r
}

// String returns the argument.
func (r root) String() string {
	text := r.path
	if r.revision != "" {
		text = "git:" + r.revision + ":" + text
	}
	if r.app != "" {
		text = r.app + "=" + text
	}
	return text
}

// Abs returns an argument of [Open] that means the same in any working folder, and
// after a branch has moved.
func Abs(argument string) (string, error) {
	r, err := parseRoot(argument).pinned()
	return r.String(), err
}

func (r root) pinned() (_ root, err error) {
	if r.revision != "" {
		_, r.revision, err = r.locate()
		if err != nil {
			return r, err
		}
	}
	r.path, err = filepath.Abs(r.path)
	return r, err
}

func (c *collector) addRoots(arguments []string) error {
	var roots []root
	for _, argument := range arguments {
		roots = append(roots, parseRoot(argument))
	}
	roots, err := c.extract(roots)
	if err != nil {
		return err
	}
	for _, r := range roots {
		err := c.addRoot(r)
		if err != nil {
			return err
		}
	}
	return nil
}

// addRoot finds the files of a root, and names them.
func (c *collector) addRoot(r root) error {
	info, err := os.Stat(r.path)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", r.path, withoutPath(err))
	}
	abs, err := filepath.Abs(r.path)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", r.path, err)
	}
	w := r.walk(abs, info)
	if w.err != nil {
		return w.err
	}
	dir := filepath.ToSlash(abs)
	if !info.IsDir() {
		dir = path.Dir(dir)
	}
	c.found = slices.Grow(c.found, len(w.hits))
	for _, found := range w.hits {
		if found.scope == nil {
			f := r.name(dir, found.below)
			f.file, f.err = found.file, found.err
			c.found = append(c.found, f)
		}
	}
	for _, s := range w.scopes {
		err := c.addScope(r, dir, s, w.hits)
		if err != nil {
			return err
		}
	}
	return nil
}

// walk leaves aside a corpus file above the root that lists nothing in it.
func (r root) walk(abs string, info fs.FileInfo) *walk {
	w := new(walk)
	if !info.IsDir() && hasExtension(r.path, ".toml") {
		dir := spot{file: filepath.Dir(r.path), scope: w.open(r.path, true)}
		w.other(dir, nil)
		return w
	}
	start := spot{file: r.path}
	if !info.IsDir() {
		start.below = filepath.Base(abs)
	}
	above := corpusFileAbove(abs)
	if above != "" {
		governed := start
		governed.scope = w.open(above, false)
		if w.err != nil {
			return w
		}
		governed.path = filepath.ToSlash(strings.TrimPrefix(abs[len(governed.scope.dir):], "/"))
		w.other(governed, nil)
		if w.err != nil || slices.ContainsFunc(w.hits, func(f hit) bool { return f.scope == governed.scope }) {
			return w
		}
	}
	w = new(walk)
	if info.IsDir() {
		w.other(start, nil)
	} else {
		w.hits = []hit{{start, checkRegular(info.Mode())}}
	}
	return w
}

// name names a file that is at a path below dir, which is the root or its folder.
func (r root) name(dir, below string) foundFile {
	f := foundFile{app: apps.OfFolder(dir), name: below, below: below}
	folder, rest, nested := strings.Cut(below, "/")
	switch {
	case r.app != "" && r.app != byFolder:
		f.app = apps.App{Name: r.app}
	case nested:
		f.app, f.name = apps.OfFolder(path.Join(dir, folder)), rest
	}
	f.archiveApp = f.app
	if r.app == "" {
		f.archiveApp = apps.OfArchive(path.Join(dir, below))
	}
	return f
}
