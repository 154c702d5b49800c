package revision

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/shaderstat/shaderstat/internal/git"
)

const (
	// maxText is how much of a file is searched for the names of others.
	maxText = 16 << 20
	// lifetime is how long a copy is kept after its last use.
	lifetime = 24 * time.Hour
)

// inTree returns the place in a copy for an absolute path. A copy has the folders above the
// checkout too, so that "../../sdk" leads to the same from both.
func inTree(path string) string { return filepath.Join("tree", path) }

// write writes what has been taken, and what that mentions.
func (s *selection) write(w *writer) error {
	for len(s.unwritten) > 0 && s.err == nil {
		wave := s.unwritten
		s.unwritten = nil
		var files []*entry
		for _, e := range wave {
			var err error
			switch {
			case e.kind == file, e.kind == borrowed:
				files = append(files, e)
			case e.kind == link:
				err = s.writeLink(w, e)
			case e.kind == outside && e.path != s.top:
				err = w.link(inTree(e.path), e.path)
			default:
				err = w.folder(inTree(e.path))
			}
			s.err = cmp.Or(s.err, err)
		}
		err := readEach(files, func(e *entry, content io.Reader) error {
			text, err := io.ReadAll(io.LimitReader(content, maxText))
			s.takeMentioned(text)
			return cmp.Or(err, w.file(inTree(e.path), io.MultiReader(bytes.NewReader(text), content)))
		})
		s.err = cmp.Or(s.err, err)
	}
	return s.err
}

// writeLink keeps a link within the checkout from leading to the working tree.
func (s *selection) writeLink(w *writer, e *entry) error {
	target := s.target(e)
	if !within(s.top, target) {
		return w.link(inTree(e.path), target)
	}
	s.takeMentioned([]byte(s.name(target)))
	return w.link(inTree(e.path), inTree(target))
}

// readEach calls visit with the content of some files or links.
func readEach(entries []*entry, visit func(*entry, io.Reader) error) error {
	kept := map[string][]*entry{} // by their checkout
	for _, e := range entries {
		if e.blob != "" {
			kept[e.checkout] = append(kept[e.checkout], e)
			continue
		}
		f, err := os.Open(e.path)
		if err != nil {
			continue // a front end that wants it will say so
		}
		err = errors.Join(visit(e, f), f.Close())
		if err != nil {
			return err
		}
	}
	for _, checkout := range slices.Sorted(maps.Keys(kept)) {
		var blobs []string
		for _, e := range kept[checkout] {
			blobs = append(blobs, e.blob)
		}
		err := git.ReadBlobs(context.Background(), checkout, blobs, func(i int, content io.Reader) error { return visit(kept[checkout][i], content) })
		if err != nil {
			return err
		}
	}
	return nil
}

// A writer fills a new folder, and then names it after all that it holds. So a copy never
// changes while another process reads it.
type writer struct {
	root *os.Root
	hash hash.Hash
}

func newWriter() (*writer, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	parent := filepath.Join(cache, "shaderstat", "sources")
	err = os.MkdirAll(parent, 0o777)
	if err != nil {
		return nil, err
	}
	evict(parent)
	dir, err := os.MkdirTemp(parent, "new")
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	w := &writer{root, sha256.New()}
	return w, w.folder(".git") // which ends the search for a corpus file
}

func evict(parent string) {
	copies, _ := os.ReadDir(parent)
	for _, c := range copies {
		info, err := c.Info()
		if err != nil || time.Since(info.ModTime()) < lifetime {
			continue
		}
		// It is renamed first, so that a half of it cannot be taken for the whole.
		old := filepath.Join(parent, c.Name())
		err = os.Rename(old, old+"-")
		if err == nil {
			os.RemoveAll(old + "-")
		}
	}
}

func (w *writer) folder(name string) error {
	fmt.Fprintf(w.hash, "folder %q\n", name)
	return w.root.MkdirAll(name, 0o777)
}

// link takes a target that is absolute, or is a name in the copy.
func (w *writer) link(name, target string) (err error) {
	fmt.Fprintf(w.hash, "link %q %q\n", name, target)
	if !filepath.IsAbs(target) {
		target, err = filepath.Rel(filepath.Dir(name), target)
	}
	err = cmp.Or(err, w.folder(filepath.Dir(name)))
	if err != nil {
		return err
	}
	return w.root.Symlink(target, name)
}

func (w *writer) file(name string, content io.Reader) error {
	err := w.folder(filepath.Dir(name))
	if err != nil {
		return err
	}
	f, err := w.root.Create(name)
	if err != nil {
		return err
	}
	size, err := io.Copy(io.MultiWriter(f, w.hash), content)
	fmt.Fprintf(w.hash, "\nfile %q %d\n", name, size)
	return errors.Join(err, f.Close())
}

// publish returns the folder under its lasting name, which an equal copy may have already.
func (w *writer) publish() (string, error) {
	dir := filepath.Join(filepath.Dir(w.root.Name()), fmt.Sprintf("%.16x", w.hash.Sum(nil)))
	err := os.Rename(w.root.Name(), dir)
	if err != nil && !isFolder(dir) {
		return "", err
	}
	now := time.Now()
	return dir, os.Chtimes(dir, now, now)
}

// discard removes the folder, unless that has been published.
func (w *writer) discard() {
	w.root.Close()
	os.RemoveAll(w.root.Name())
}
