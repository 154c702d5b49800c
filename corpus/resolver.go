package corpus

import (
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/shaderstat/shaderstat/corpus/internal/foz"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// A resolver finds objects among the archives of one folder. Steam, for one, keeps
// a game's pipelines and their modules in separate archives. It is safe for
// concurrent use.
type resolver struct {
	own catalogue // of the archives that are in the corpus
	// rest is of the folder's other archives, which are scanned only if needed.
	rest func() catalogue

	met *atomic.Int64 // how many bytes of modules the corpus has had so far

	modules memo[foz.Hash, *blob] // those that pipelines have asked for
	passes  memo[foz.Hash, *foz.RenderPass]
	layouts memo[string, *shader.Layout]
	objects memo[foz.Key, *foz.Object] // those that pipelines may share

	mu     sync.Mutex
	linked map[foz.Hash]bool // libraries that pipelines have used
}

// A catalogue lists the copies of each object.
type catalogue map[foz.Key][]location

// A location is one copy of an object.
type location struct {
	file  string
	entry foz.Entry
}

// A scan is the index of an archive, or why it has none.
type scan struct {
	file  string
	index *foz.Index
	err   error
}

// newResolver returns the resolver of a folder, given those of its archives that are
// in the corpus.
func newResolver(dir string, scans []scan, met *atomic.Int64) *resolver {
	scanned := map[string]bool{}
	for _, s := range scans {
		scanned[filepath.Base(s.file)] = true
	}
	return &resolver{
		met:    met,
		own:    newCatalogue(scans),
		rest:   sync.OnceValue(func() catalogue { return newCatalogue(scanAll(otherArchives(dir, scanned))) }),
		linked: map[foz.Hash]bool{},
	}
}

func newCatalogue(scans []scan) catalogue {
	c := catalogue{}
	for _, s := range scans {
		if s.err != nil {
			continue
		}
		for _, e := range s.index.Entries {
			c[e.Key] = append(c[e.Key], location{s.file, e})
		}
	}
	return c
}

func scanAll(files []string) []scan {
	scans := make([]scan, len(files))
	for i, file := range files {
		scans[i].file = file
	}
	inParallel(scans, func(s *scan) { s.index, s.err = scanFile(s.file) })
	return scans
}

func scanFile(file string) (*foz.Index, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	return foz.Scan(f, info.Size())
}

// otherArchives lists a folder's archives but for some base names. They are no
// part of the corpus, so a fault in one shows only as an object that stays missing.
func otherArchives(dir string, except map[string]bool) (files []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		file := filepath.Join(dir, entry.Name())
		if !hasExtension(file, ".foz") || except[entry.Name()] {
			continue
		}
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			files = append(files, file)
		}
	}
	return files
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
func find[T any](r *resolver, key foz.Key, decode decoder[T]) (object T, at location, err error) {
	for at = range r.copies(key) {
		object, err = readAt(at, decode)
		if err == nil {
			return object, at, nil
		}
	}
	if err == nil {
		return object, at, fmt.Errorf("%s is in no archive of this folder", key)
	}
	return object, at, fmt.Errorf("%s: %w", key, err)
}

// copies yields the copies of an object, those in the corpus first.
func (r *resolver) copies(key foz.Key) iter.Seq[location] {
	return func(yield func(location) bool) {
		for _, at := range r.own[key] {
			if !yield(at) {
				return
			}
		}
		slices.Values(r.rest()[key])(yield)
	}
}

// maxKeptBytes is how much of a corpus stays in memory, to be unpacked only once.
const maxKeptBytes = 32 << 20

// readModule returns a module's code, and a blob that can read it again.
func (r *resolver) readModule(hash foz.Hash) (*blob, []byte, error) {
	code, at, err := find(r, foz.Key{Tag: foz.TagModule, Hash: hash}, foz.Entry.Module)
	if err != nil {
		return nil, nil, err
	}
	read := func() ([]byte, error) { return readAt(at, foz.Entry.Module) }
	if r.met.Add(int64(len(code))) <= maxKeptBytes {
		read = func() ([]byte, error) { return code, nil }
	}
	return newBlob(at.file, code, read), code, nil
}

// module returns a module for a pipeline's use.
func (r *resolver) module(hash foz.Hash) (*blob, error) {
	return r.modules.get(hash, func() (*blob, error) {
		b, _, err := r.readModule(hash)
		return b, err
	})
}

// isUsed reports whether a pipeline has been given a module.
func (r *resolver) isUsed(module foz.Hash) bool {
	if !r.modules.has(module) {
		return false
	}
	_, err := r.module(module)
	return err == nil
}

// object returns the recorded state of anything but a module.
func (r *resolver) object(key foz.Key) (*foz.Object, error) {
	read := func() (*foz.Object, error) {
		o, _, err := find(r, key, foz.Entry.Object)
		return o, err
	}
	if key.Tag >= foz.TagGraphics {
		return read()
	}
	return r.objects.get(key, read)
}

// renderPass returns nil for the zero hash, which means dynamic rendering.
func (r *resolver) renderPass(hash foz.Hash) (*foz.RenderPass, error) {
	if hash == 0 {
		return nil, nil
	}
	return r.passes.get(hash, func() (*foz.RenderPass, error) {
		pass, _, err := find(r, foz.Key{Tag: foz.TagRenderPass, Hash: hash}, foz.Entry.RenderPass)
		return pass, err
	})
}

func (r *resolver) markLinked(library foz.Hash) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.linked[library] = true
}

func (r *resolver) isLinked(library foz.Hash) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.linked[library]
}
