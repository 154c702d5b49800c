package corpus

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/shaderstat/shaderstat/corpus/internal/corpusfile"
	"github.com/shaderstat/shaderstat/corpus/internal/source"
)

// A scope is a corpus file, which governs its folder, down to any other.
type scope struct {
	file  *corpusfile.File
	path  string
	dir   string // absolute
	whole bool   // whether all of that is searched
}

// open returns nil if the file has an error, which ends the walk.
func (w *walk) open(file string, whole bool) *scope {
	s, err := readScope(file)
	if err != nil {
		w.err = cmp.Or(w.err, fmt.Errorf("%s: %w", file, withoutPath(err)))
		return nil
	}
	s.whole = whole
	w.scopes = append(w.scopes, s)
	return s
}

func readScope(file string) (*scope, error) {
	dir, err := filepath.Abs(filepath.Dir(file))
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(file)
	if err != nil {
		return nil, err
	}
	err = checkRegular(info.Mode())
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	parsed, err := corpusfile.Parse(text)
	return &scope{file: parsed, path: file, dir: dir}, err
}

// corpusFileAbove returns the one that governs an absolute path from a folder above it, or
// "". It looks no higher than the root of a checkout.
func corpusFileAbove(abs string) string {
	has := func(dir, name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	if has(abs, corpusfile.Name) {
		return ""
	}
	for dir := abs; !has(dir, ".git") && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		if has(dir, corpusfile.Name) {
			return filepath.Join(dir, corpusfile.Name)
		}
	}
	return ""
}

// addScope adds the shaders that a corpus file makes of those of some hits that are its own.
func (c *collector) addScope(r root, dir string, s *scope, hits []hit) error {
	var files []string
	found := map[string]foundFile{}
	for _, f := range hits {
		if f.scope != s {
			continue
		}
		named := r.name(dir, f.below)
		if r.app == "" {
			named = root{app: s.file.App}.name(s.dir, f.path)
		}
		named.file, named.err = f.file, f.err
		if s.file.Lists(f.path) {
			files, found[f.path] = append(files, f.path), named
		} else {
			c.found = append(c.found, named) // a folder that cannot be read
		}
	}
	shaders, err := s.file.Expand(files)
	if err != nil {
		return fmt.Errorf("%s: %w", s.path, err)
	}
	for _, shader := range shaders {
		f := found[shader.File]
		if shader.Recipe != nil {
			f.name += shader.Suffix
			f.build = &build{source.Source{File: f.file, Root: s.dir, Name: shader.File, Recipe: *shader.Recipe}, shader.Constants}
		}
		c.found = append(c.found, f)
	}
	// An earlier revision may well lack some of the files.
	if s.whole && r.revision == "" {
		for _, pattern := range s.file.Unmatched(files) {
			c.warn(s.path, fmt.Sprintf("%q matches no file", pattern))
		}
	}
	return nil
}
