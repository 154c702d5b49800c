package source

import (
	"encoding/gob"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A cacheEntry is the key of a file in the cache. The cache is a convenience: without
// a folder for it, tools are run every time.
//
// Under an invocation's own key are its latest footprints, since revisions of a tree may
// include different files. An answer is under a key that covers what is at one's paths.
type cacheEntry string

const (
	cacheFormat    = 2 // is part of every key
	keptFootprints = 8
)

// recall returns nil unless an invocation in dir has been answered with the files as they are.
func recall(key, dir string, files *view) *answer {
	known, _ := load[[]footprint](cacheEntry(key))
	for _, f := range known {
		entry := f.key(key, dir, files)
		a, err := load[answer](entry)
		if err == nil {
			a.entry = entry
			return &a
		}
	}
	return nil
}

// remember stores the answer of a tool that began at start. It returns no entry if
// it cannot, or if a file was edited meanwhile.
func remember(key string, call invocation, a *answer, start time.Time) cacheEntry {
	latest := call.footprint(a.Included)
	entry := latest.key(key, call.dir, new(view))
	if !latest.unchangedSince(start, call.dir, a.Included) {
		return ""
	}
	known, _ := load[[]footprint](cacheEntry(key))
	known = slices.DeleteFunc(known, func(f footprint) bool {
		return slices.Equal(f.Read, latest.Read) && slices.Equal(f.Probed, latest.Probed)
	})
	known = slices.Insert(known[:min(len(known), keptFootprints-1)], 0, latest)
	err := errors.Join(store(entry, *a), store(cacheEntry(key), known))
	if err != nil {
		return ""
	}
	return entry
}

func (e cacheEntry) path() (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "shaderstat", "spirv", string(e[:2]), string(e[2:])), err
}

func (e cacheEntry) module(i int) ([]byte, error) {
	a, err := load[answer](e)
	if err != nil || i >= len(a.Modules) {
		return nil, errors.New("its SPIR-V has gone from the cache")
	}
	return a.Modules[i], nil
}

func load[T answer | []footprint](e cacheEntry) (value T, err error) {
	path, err := e.path()
	if err != nil {
		return value, err
	}
	f, err := os.Open(path)
	if err != nil {
		return value, err
	}
	defer f.Close()
	err = gob.NewDecoder(f).Decode(&value)
	return value, err
}

// store renames the entry into place, so that no process reads half of it.
func store[T answer | []footprint](e cacheEntry, value T) error {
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
	if err := errors.Join(gob.NewEncoder(f).Encode(value), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}
