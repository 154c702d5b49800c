package source

import (
	"encoding/gob"
	"errors"
	"os"
	"path/filepath"
	"time"
)

// A cacheEntry is the key of an answer. The cache is a convenience: without a
// folder for it, tools are run every time.
//
// An invocation has two entries. That under its own key has only the files that
// it last included. The whole answer is under a key that covers their content.
type cacheEntry string

// recall fails unless an invocation in dir has been answered with the files as they are.
func recall(key, dir string) (*answer, cacheEntry, error) {
	last, err := cacheEntry(key).load()
	if err != nil {
		return nil, "", err
	}
	entry := cacheEntry(answerKey(key, dir, withRivals(last.Included)))
	a, err := entry.load()
	return a, entry, err
}

// remember stores the answer of a tool that began at start. It returns no entry if
// it cannot, or if a file was edited meanwhile.
func remember(key, dir string, a *answer, start time.Time) cacheEntry {
	paths := withRivals(a.Included)
	entry := cacheEntry(answerKey(key, dir, paths))
	if !unchangedSince(start, dir, a.Included, paths) {
		return ""
	}
	err := errors.Join(entry.store(a), cacheEntry(key).store(&answer{Included: a.Included}))
	if err != nil {
		return ""
	}
	return entry
}

func (e cacheEntry) path() (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "shaderstat", "spirv", string(e[:2]), string(e[2:])), err
}

func (e cacheEntry) load() (*answer, error) {
	path, err := e.path()
	if err != nil {
		return nil, err
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	a := new(answer)
	return a, gob.NewDecoder(f).Decode(a)
}

func (e cacheEntry) module(i int) ([]byte, error) {
	a, err := e.load()
	if err != nil || i >= len(a.Modules) {
		return nil, errors.New("its SPIR-V has gone from the cache")
	}
	return a.Modules[i], nil
}

// store renames the entry into place, so that no process reads half of it.
func (e cacheEntry) store(a *answer) error {
	path, err := e.path()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), "new")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	if err := errors.Join(gob.NewEncoder(f).Encode(a), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}
