package corpus

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/corpus/internal/corpusfile"
	"github.com/shaderstat/shaderstat/corpus/internal/source"
)

// A spot is a file or a folder that a walk has come to. Its relative paths have slashes.
type spot struct {
	file  string
	below string // its path from the root
	scope *scope // nil unless a corpus file governs it
	path  string // from the folder of that
}

func (s spot) child(name string) spot {
	return spot{filepath.Join(s.file, name), path.Join(s.below, name), s.scope, path.Join(s.path, name)}
}

// wanted reports whether a file is part of the corpus.
func (s spot) wanted() bool {
	if s.scope != nil {
		return s.scope.file.Lists(s.path)
	}
	return hasShaderName(s.file)
}

func hasShaderName(file string) bool {
	return hasExtension(file, ".spv") || hasExtension(file, ".foz") || hasExtension(file, ".ir") || source.IsShader(file)
}

// A walk finds the files of a root.
type walk struct {
	hits   []hit
	scopes []*scope
	err    error // the first in a corpus file
}

// A hit is a shader file, or whatever cannot be looked into.
type hit struct {
	spot
	err error
}

// folder searches one. Corpora are often put together from symbolic links, so it follows
// them, except to a folder that it is already inside.
func (w *walk) folder(dir spot, inside []fs.FileInfo) {
	entries, err := os.ReadDir(dir.file)
	if err != nil {
		self := dir
		self.below, self.path = strings.TrimPrefix(dir.below+"/.", "/"), strings.TrimPrefix(dir.path+"/.", "/")
		w.hits = append(w.hits, hit{self, err})
	}
	hasOwn := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == corpusfile.Name })
	if hasOwn && (dir.scope == nil || dir.path != "") {
		dir.scope, dir.path = w.open(filepath.Join(dir.file, corpusfile.Name), true), ""
	}
	w.hits = slices.Grow(w.hits, len(entries))
	for _, entry := range entries {
		at := dir.child(entry.Name())
		switch {
		case w.err != nil:
			return
		case entry.Name() == ".git", at.scope != nil && at.scope.file.Excludes(at.path):
		case !entry.Type().IsRegular():
			w.other(at, inside)
		case at.wanted():
			w.hits = append(w.hits, hit{at, nil})
		}
	}
}

// other looks at what is not a regular file.
func (w *walk) other(at spot, inside []fs.FileInfo) {
	info, err := os.Stat(at.file)
	switch {
	case err != nil:
		if at.scope == nil || at.wanted() {
			w.hits = append(w.hits, hit{at, err})
		}
	case info.IsDir():
		if !slices.ContainsFunc(inside, func(d fs.FileInfo) bool { return os.SameFile(d, info) }) {
			w.folder(at, append(inside, info))
		}
	case at.wanted():
		w.hits = append(w.hits, hit{at, checkRegular(info.Mode())})
	}
}

func checkRegular(mode fs.FileMode) error {
	if !mode.IsRegular() {
		return errors.New("not a regular file")
	}
	return nil
}

func hasExtension(file, ext string) bool { return strings.EqualFold(filepath.Ext(file), ext) }

// withoutPath drops the operation and path from a file system error, for
// messages that name the file already.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
