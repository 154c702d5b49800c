package build

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	cacheVariable = "SHADERSTAT_CACHE"
	// stamp is the file that marks a build as whole. Its time is the last use.
	stamp = "built"
	// inUse is how long after its last use a build may still have workers.
	inUse = 24 * time.Hour
)

func cacheDir() (string, error) {
	if dir := os.Getenv(cacheVariable); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("%w; set %s to a folder for builds", err, cacheVariable)
	}
	return filepath.Join(dir, "shaderstat"), nil
}

// evict removes the builds in a folder that are not in use, and not among the
// most recently used.
func evict(parent string, keep int, now time.Time) error {
	entries, err := os.ReadDir(parent)
	if err != nil {
		return err
	}
	type build struct {
		dir  string
		used time.Time
	}
	var builds []build
	for _, e := range entries {
		dir := filepath.Join(parent, e.Name())
		if info, err := os.Stat(filepath.Join(dir, stamp)); err == nil {
			builds = append(builds, build{dir, info.ModTime()})
		}
	}
	slices.SortFunc(builds, func(a, b build) int { return b.used.Compare(a.used) })
	for _, b := range builds[min(keep, len(builds)):] {
		if now.Sub(b.used) < inUse {
			continue
		}
		if err := os.Remove(filepath.Join(b.dir, stamp)); err != nil {
			return err
		}
		if err := os.RemoveAll(b.dir); err != nil {
			return err
		}
	}
	return nil
}
