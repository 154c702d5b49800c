package corpus

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/shaderstat/shaderstat/corpus/internal/foz"
)

// A shelf finds objects among the archives of one folder. Steam, for one, keeps
// a game's pipelines and their modules in separate archives.
type shelf struct {
	dir     string
	scanned map[string]bool // base names
	// complete is set once the archives that were not asked for are scanned too.
	complete bool
	copies   map[foz.Key][]location

	modules map[foz.Hash]*blob // those that pipelines have used
	passes  map[foz.Hash]*foz.RenderPass
	objects map[foz.Key]*foz.Object // those that pipelines may share
	linked  map[foz.Hash]bool       // libraries that pipelines have used
}

// A location is one copy of an object.
type location struct {
	file  string
	entry foz.Entry
}

func newShelf(dir string) *shelf {
	return &shelf{
		dir:     dir,
		scanned: map[string]bool{},
		copies:  map[foz.Key][]location{},
		modules: map[foz.Hash]*blob{},
		passes:  map[foz.Hash]*foz.RenderPass{},
		objects: map[foz.Key]*foz.Object{},
		linked:  map[foz.Hash]bool{},
	}
}

// scan puts an archive's objects on the shelf.
func (s *shelf) scan(file string) (*foz.Index, error) {
	s.scanned[filepath.Base(file)] = true
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	index, err := foz.Scan(f, info.Size())
	if err != nil {
		return nil, err
	}
	for _, e := range index.Entries {
		s.copies[e.Key] = append(s.copies[e.Key], location{file, e})
	}
	return index, nil
}

// scanRest scans the folder's other archives. They are no part of the corpus,
// so a fault in one shows only as an object that stays missing.
func (s *shelf) scanRest() {
	s.complete = true
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		file := filepath.Join(s.dir, entry.Name())
		if !hasExtension(file, ".foz") || s.scanned[entry.Name()] {
			continue
		}
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			_, _ = s.scan(file)
		}
	}
}

// A decoder is one of the methods of foz.Entry that read an object.
type decoder[T any] func(foz.Entry, io.ReaderAt) (T, error)

// readAt opens the archive anew, since a corpus may have more archives than a
// process may have open files.
func readAt[T any](at location, decode decoder[T]) (object T, err error) {
	f, err := os.Open(at.file)
	if err != nil {
		return object, err
	}
	defer func() { _ = f.Close() }()
	return decode(at.entry, f)
}

// find decodes the first sound copy of an object.
func find[T any](s *shelf, key foz.Key, decode decoder[T]) (object T, at location, err error) {
	if len(s.copies[key]) == 0 && !s.complete {
		s.scanRest()
	}
	if len(s.copies[key]) == 0 {
		return object, at, fmt.Errorf("%s is in no archive of this folder", key)
	}
	for _, at = range s.copies[key] {
		if object, err = readAt(at, decode); err == nil {
			return object, at, nil
		}
	}
	return object, at, fmt.Errorf("%s: %w", key, err)
}

// readModule returns a module's code, and a blob that can read it again.
func (s *shelf) readModule(hash foz.Hash) (*blob, []byte, error) {
	code, at, err := find(s, foz.Key{Tag: foz.TagModule, Hash: hash}, foz.Entry.Module)
	if err != nil {
		return nil, nil, err
	}
	return newBlob(at.file, code, func() ([]byte, error) { return readAt(at, foz.Entry.Module) }), code, nil
}

// module returns a module for a pipeline's use.
func (s *shelf) module(hash foz.Hash) (*blob, error) {
	if s.modules[hash] == nil {
		b, _, err := s.readModule(hash)
		if err != nil {
			return nil, err
		}
		s.modules[hash] = b
	}
	return s.modules[hash], nil
}

// object returns the recorded state of anything but a module.
func (s *shelf) object(key foz.Key) (*foz.Object, error) {
	if o := s.objects[key]; o != nil {
		return o, nil
	}
	o, _, err := find(s, key, foz.Entry.Object)
	if err == nil && key.Tag < foz.TagGraphics {
		s.objects[key] = o
	}
	return o, err
}

// renderPass returns nil for the zero hash, which means dynamic rendering.
func (s *shelf) renderPass(hash foz.Hash) (*foz.RenderPass, error) {
	if hash != 0 && s.passes[hash] == nil {
		pass, _, err := find(s, foz.Key{Tag: foz.TagRenderPass, Hash: hash}, foz.Entry.RenderPass)
		if err != nil {
			return nil, err
		}
		s.passes[hash] = pass
	}
	return s.passes[hash], nil
}
