package build

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

const (
	cacheVariable = "SHADERSTAT_CACHE"
	// stamp is the file that marks a build as whole. Its time is the last use.
	stamp = "built"
	// logSuffix ends the name of a file that has the output of a failed build.
	logSuffix = ".log"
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

// A shelf is the folder of the builds that are made in one way. One process at a
// time has it open.
type shelf struct {
	dir  string
	keep int // how many builds outlive their use
	lock *os.File
}

// openShelf waits its turn at the builds of the repository that have a key.
func (r Request) openShelf(ctx context.Context, kind string, keep int, key ...string) (*shelf, error) {
	root, err := cacheDir()
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", r.Repository.Dir, key))
	dir := filepath.Join(root, kind, fmt.Sprintf("%x", sum[:8]))
	err = os.MkdirAll(dir, 0o777)
	if err != nil {
		return nil, fmt.Errorf("%w; set %s to a folder for builds", err, cacheVariable)
	}
	// A build's tools write the real path into what they make.
	dir, err = filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	lock, err := os.OpenFile(filepath.Join(dir, "lock"), os.O_CREATE|os.O_RDWR, 0o666)
	if err != nil {
		return nil, err
	}
	err = r.acquire(ctx, lock)
	if err != nil {
		lock.Close()
		return nil, err
	}
	return &shelf{dir, keep, lock}, nil
}

func (r Request) acquire(ctx context.Context, lock *os.File) error {
	const interval, patience = 100 * time.Millisecond, 10
	for tries := 1; ; tries++ {
		err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return err
		}
		if tries == patience {
			r.Notify(fmt.Sprintf("Waiting for another build in %s.", filepath.Dir(lock.Name())))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(interval):
		}
	}
}

// close gives the shelf up. The processes of a build inherit the lock, so those that
// outlive an interruption, or this program, hold it until they end. After a build
// that ran its course it is taken from them, since one may be a compiler's server.
func (s *shelf) close(ctx context.Context) {
	if ctx.Err() == nil {
		syscall.Flock(int(s.lock.Fd()), syscall.LOCK_UN) //nolint:errcheck // closing the file is the fallback
	}
	s.lock.Close()
}

// evict removes the builds in a folder that are not in use, and not among the
// most recently used; and the logs that are as old.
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
		if isOldLog(e, now) {
			os.Remove(dir)
		}
		info, err := os.Stat(filepath.Join(dir, stamp))
		if err == nil {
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

func isOldLog(e os.DirEntry, now time.Time) bool {
	info, err := e.Info()
	return err == nil && filepath.Ext(e.Name()) == logSuffix && now.Sub(info.ModTime()) >= inUse
}
