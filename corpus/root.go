package corpus

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/shaderstat/shaderstat/internal/apps"
)

// byFolder, in place of an app's name, makes each folder directly in a root an app.
const byFolder = "{folder}"

// A root is a file or folder that the user gave, as PATH or as APP=PATH.
type root struct {
	path string
	app  string // empty if none was given
}

// parseRoot takes an argument that exists for a path, whatever is in its name.
func parseRoot(argument string) root {
	app, rest, _ := strings.Cut(argument, "=")
	_, err := os.Lstat(argument)
	if err == nil || app == "" || rest == "" || strings.ContainsAny(app, `/\`) {
		return root{path: argument}
	}
	return root{path: rest, app: app}
}

// Abs returns an argument of [Open] that means the same in any working folder.
func Abs(argument string) (string, error) {
	r := parseRoot(argument)
	abs, err := filepath.Abs(r.path)
	if r.app == "" {
		return abs, err
	}
	return r.app + "=" + abs, err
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
	dir := filepath.ToSlash(abs)
	visit := func(file, below string, err error) {
		f := r.name(dir, below)
		f.file, f.err = file, err
		c.found = append(c.found, f)
	}
	if info.IsDir() {
		walk(r.path, "", []fs.FileInfo{info}, visit)
		return nil
	}
	dir = path.Dir(dir)
	visit(r.path, filepath.Base(abs), checkRegular(info.Mode()))
	return nil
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
