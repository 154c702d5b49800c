package build

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/shaderstat/shaderstat/internal/git"
)

// A sharedTree is the build tree in which the commits of a driver take turns. Its
// build tool is trusted to remake what depends on a file that is newer, and no further:
//   - the driver is removed before each build, so the one found afterwards is that build's;
//   - after a build that failed or was interrupted, the files that changed since the
//     last good one are written again, so anything half made of them is out of date;
//   - there is no record while the tree is being changed, and without one it is cleared.
type sharedTree struct {
	shelf string
}

// A record describes a shared tree that is at rest.
type record struct {
	Built    time.Time // when the last good build ended, by the file system's clock
	Products []string  // that it made, relative to the tree
	Options  string    // a hash of the option files that it had
	Failed   bool      // whether a build has been tried since
}

// optionFiles hold defaults that meson reads only when it sets a tree up.
var optionFiles = []string{"meson_options.txt", "meson.options"}

func (t sharedTree) dir() string        { return filepath.Join(t.shelf, "worktree") }
func (t sharedTree) recordPath() string { return filepath.Join(t.shelf, "worktree.json") }

// prepare puts the request's files in the tree. It returns the record of what the
// tree still has of earlier builds, or nil if it has nothing.
func (t sharedTree) prepare(ctx context.Context, r Request, fromScratch bool) (*record, error) {
	past := t.load()
	if past == nil || fromScratch {
		return nil, t.restart(ctx, r)
	}
	err := os.Remove(t.recordPath())
	if err != nil {
		return nil, err
	}
	// The update is quick, and to stop it halfway would cost the whole tree.
	err = t.update(context.WithoutCancel(ctx), r, past)
	if err != nil || t.options() != past.Options {
		return nil, t.restart(ctx, r)
	}
	return past, nil
}

func (t sharedTree) restart(ctx context.Context, r Request) error {
	err := t.clear()
	if err != nil {
		return err
	}
	return r.Repository.Update(ctx, r.Files, t.dir())
}

func (t sharedTree) clear() error {
	err := os.RemoveAll(t.recordPath())
	if err != nil {
		return err
	}
	return os.RemoveAll(t.dir())
}

func (t sharedTree) update(ctx context.Context, r Request, past *record) error {
	suspects := past.Products
	if past.Failed {
		changed, err := t.changedSince(ctx, past.Built)
		if err != nil {
			return err
		}
		suspects = append(changed, suspects...)
	}
	for _, name := range suspects {
		err := os.Remove(filepath.Join(t.dir(), name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	err := t.awaitTick()
	if err != nil {
		return err
	}
	return r.Repository.Update(ctx, r.Files, t.dir())
}

// changedSince lists the files of the repository that were written after some time.
func (t sharedTree) changedSince(ctx context.Context, since time.Time) (changed []string, err error) {
	names, err := git.Tracked(ctx, t.dir())
	for _, name := range names {
		info, absent := os.Lstat(filepath.Join(t.dir(), name))
		if absent == nil && !info.IsDir() && info.ModTime().After(since) {
			changed = append(changed, name)
		}
	}
	return changed, err
}

// now reads the file system's clock, which may be coarse, or another machine's.
func (t sharedTree) now() (time.Time, error) {
	path := filepath.Join(t.shelf, "clock")
	err := os.WriteFile(path, []byte{'\n'}, 0o666)
	if err != nil {
		return time.Time{}, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}, err
	}
	return info.ModTime(), nil
}

// awaitTick returns once a file that is written will be newer than all before it.
func (t sharedTree) awaitTick() error {
	start, err := t.now()
	for now := start; err == nil && now.Equal(start); {
		time.Sleep(5 * time.Millisecond)
		now, err = t.now()
	}
	return err
}

func (t sharedTree) options() string {
	h := sha256.New()
	for _, name := range optionFiles {
		text, _ := os.ReadFile(filepath.Join(t.dir(), name)) // most trees lack one or both
		fmt.Fprintf(h, "%q", text)
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

// succeeded records a good build.
func (t sharedTree) succeeded(made *products) error {
	now, err := t.now()
	if err != nil {
		return err
	}
	return t.store(record{Built: now, Products: made.targets(), Options: t.options()})
}

// failed records a build that did not finish. A tree that has had no good one is
// left without a record, since it may be half set up.
func (t sharedTree) failed(past *record) error {
	if past == nil {
		return nil
	}
	r := *past
	r.Failed = true
	return t.store(r)
}

func (t sharedTree) store(r record) error {
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return os.WriteFile(t.recordPath(), text, 0o666)
}

// load returns nil unless the tree has a whole record.
func (t sharedTree) load() *record {
	text, err := os.ReadFile(t.recordPath())
	if err != nil {
		return nil
	}
	r := new(record)
	err = json.Unmarshal(text, r)
	if err != nil {
		return nil
	}
	return r
}
