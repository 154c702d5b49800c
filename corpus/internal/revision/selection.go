package revision

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/corpus/internal/corpusfile"
	"github.com/shaderstat/shaderstat/corpus/internal/source"
)

// A selection is the entries of a tree that are to be copied.
type selection struct {
	*tree
	isShader  func(file string) bool
	taken     map[string]*entry
	unwritten []*entry
	err       error // the first in reading the repository
}

func (s *selection) take(e *entry) {
	if s.taken[e.path] == nil {
		s.taken[e.path], s.unwritten = e, append(s.unwritten, e)
	}
}

// A scope is the corpus file that governs a folder, if any does, and the path from there.
type scope struct {
	file *corpusfile.File
	path string
}

func (sc scope) below(name string) scope { return scope{sc.file, path.Join(sc.path, name)} }

// takePlace takes the shaders at a place, and reports whether the commit has that.
func (s *selection) takePlace(p Place) bool {
	at, sc := s.follow(p.realDoor), scope{}
	for name := range strings.SplitSeq(p.rest, "/") {
		if at == nil || at.kind == outside || name == "." {
			break
		}
		if path.Ext(name) == ".toml" && path.Base(p.rest) == name {
			sc = s.enter(at, scope{}, name)
			s.search(at, sc, nil)
			return s.taken[filepath.Join(at.path, name)] != nil
		}
		sc = s.enter(at, sc, corpusfile.Name).below(name)
		at = s.follow(filepath.Join(at.path, name))
	}
	if at == nil {
		return false
	}
	s.take(at)
	s.search(at, s.enter(at, sc, corpusfile.Name), nil)
	return true
}

// search takes the shaders in a folder that has been entered, through links too.
func (s *selection) search(dir *entry, sc scope, inside []*entry) {
	if slices.Contains(inside, dir) {
		return
	}
	for _, child := range s.children[dir.path] {
		below := sc.below(filepath.Base(child.path))
		// A corpus file that lists nothing at a place does not apply to it.
		wanted := s.isShader(child.path) || sc.file != nil && sc.file.Lists(below.path)
		if child.kind == file && !wanted {
			continue
		}
		e := s.follow(child.path)
		switch {
		case e == nil:
		case e.kind == folder:
			s.search(e, s.enter(e, below, corpusfile.Name), append(inside, dir))
		case wanted, e.kind == lostSubmodule:
			s.take(e)
		}
	}
}

// enter returns the scope within a folder, whose corpus file would have some name. Where
// the commit has none that applies, that of the working tree does.
func (s *selection) enter(dir *entry, outer scope, name string) scope {
	own := filepath.Join(dir.path, name)
	if dir.kind != folder {
		return outer
	}
	if outer.file == nil && exists(own) {
		s.add(&entry{path: own, kind: borrowed})
	}
	e := s.follow(own)
	if e == nil || e.kind == folder {
		return outer
	}
	s.take(e)
	f, err := corpusfile.Parse(s.read(e))
	if err != nil {
		return outer // and reading the copy will say why
	}
	return scope{file: f}
}

// maxLinks ends a chain of links that has no end.
const maxLinks = 40

// follow returns the entry that a path leads to, or nil. It takes the links on the way.
func (s *selection) follow(to string) *entry {
	for range maxLinks {
		if !within(s.top, to) {
			return &entry{path: s.top, kind: outside}
		}
		known := to
		for s.entries[known] == nil {
			known = filepath.Dir(known)
		}
		e := s.entries[known]
		switch {
		case e.kind == link:
			s.take(e)
			to = s.target(e) + to[len(known):]
		case known == to, e.kind == outside:
			return e
		default:
			return nil
		}
	}
	return nil
}

func (s *selection) target(e *entry) string {
	if e.target != "" {
		return e.target
	}
	text := string(s.read(e))
	e.target = filepath.Join(filepath.Dir(e.path), text)
	if filepath.IsAbs(text) {
		// It may lead back into the checkout, by any name for that.
		e.target = filepath.Clean(text)
		p, err := Locate(text)
		if err == nil && p.Top == s.top {
			e.target = filepath.Join(p.realDoor, p.rest)
		}
	}
	return e.target
}

func (s *selection) read(e *entry) []byte {
	var text bytes.Buffer
	err := readEach([]*entry{e}, func(_ *entry, content io.Reader) error {
		_, err := text.ReadFrom(content)
		return err
	})
	s.err = cmp.Or(s.err, err)
	return text.Bytes()
}

// takeMentioned takes whatever has a name that a text may be asking for.
func (s *selection) takeMentioned(text []byte) {
	text = source.Decode(text)
	if bytes.IndexByte(text, 0) >= 0 {
		return
	}
	words := strings.ToLower(string(text) + "\n" + strings.Join(source.IncludedNames(text), "\n"))
	for _, separators := range []string{"\"<>/\\\r\n", "\"/\n", "'/"} {
		for word := range strings.FieldsFuncSeq(words, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
			for _, e := range s.named[word] {
				s.take(e)
			}
		}
	}
}

// notes says what has been taken that is not as it was at the commit.
func (s *selection) notes(commit string) (notes []string) {
	var ignored []string
	for _, path := range slices.Sorted(maps.Keys(s.taken)) {
		switch e := s.taken[path]; {
		case e.kind == lostSubmodule:
			notes = append(notes, fmt.Sprintf("The submodule %s is empty at %.12s, since its commit %.12s is not here.", s.name(path), commit, e.blob))
		case e.kind != borrowed:
		case filepath.Ext(path) == ".toml":
			notes = append(notes, fmt.Sprintf("%.12s has no %s, so that of the working tree is used.", commit, s.name(path)))
		default:
			ignored = append(ignored, s.name(path))
		}
	}
	if len(ignored) > 1 {
		ignored[0] += fmt.Sprintf(" and %d more", len(ignored)-1)
	}
	if len(ignored) > 0 {
		notes = append(notes, fmt.Sprintf("What git ignores is taken from the working tree, for %.12s too: %s.", commit, ignored[0]))
	}
	return notes
}
