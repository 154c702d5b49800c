package harness

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/gofrs/flock"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/identity"
	"github.com/shaderstat/shaderstat/harness/internal/slurm"
)

// A Cluster has [Run] split its work into a Slurm job array. Each task is a copy
// of the running program with the arguments "task FOLDER NUMBER", which it must
// answer by calling [RunTask].
type Cluster struct {
	Shards  int
	Options []string // for sbatch
	// Dir gets a folder for the shards until they are merged. The nodes must see
	// it, and the corpus, where we do. They never open the main database.
	Dir string
}

// run submits a job, waits for its shards and merges them.
func (c *Cluster) run(ctx context.Context, d *db.DB, j job, shaders *corpus.Corpus, w Workers, notify Notifier) (*Summary, error) {
	if c.Shards < 1 || c.Shards > maxShards {
		return nil, fmt.Errorf("a cluster takes from 1 to %d shards", maxShards)
	}
	self, err := identity.Self()
	if err != nil {
		return nil, err
	}
	sent := submission{Job: j, Corpus: fingerprint(shaders), Shards: c.Shards, Timeout: w.Timeout, Memory: w.Memory}
	text, err := json.Marshal(sent) // which, unlike gob, sorts maps
	if err != nil {
		return nil, err
	}
	// The same command comes to the same folder, and so carries on.
	database, err := filepath.Abs(d.Path())
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(slices.Concat(self.Hash[:], text, []byte(database)))
	dir, err := filepath.Abs(filepath.Join(c.Dir, fmt.Sprintf("%s-slurm-%x", filepath.Base(database), sum[:6])))
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if mine, err := lock.TryLock(); err == nil && !mine {
		return nil, fmt.Errorf("the same command is already running in %s", dir)
	} // some cluster file systems have no locks, which is no reason to stop
	defer lock.Close()

	// `go run` deletes its program, and people rebuild while jobs are queued.
	program := filepath.Join(dir, "shaderstat")
	if err := errors.Join(self.CopyTo(program), sent.write(dir)); err != nil {
		return nil, err
	}
	if err := c.array(dir, program, len(shaders.Shaders), w, notify).Run(ctx); err != nil {
		return nil, err
	}
	s, err := c.gather(d, dir, j.Sides)
	if err != nil {
		return nil, fmt.Errorf("%w; remove %s to start afresh", err, dir)
	}
	s.Shaders = len(shaders.Shaders)
	if err := os.RemoveAll(dir); err != nil {
		s.Notices = append(s.Notices, err.Error())
	}
	return s, nil
}

func (c *Cluster) array(dir, program string, shaders int, w Workers, notify Notifier) *slurm.Array {
	sum := sha256.Sum256([]byte(dir))
	a := &slurm.Array{
		Name: fmt.Sprintf("shaderstat-%x", sum[:6]), Tasks: c.Shards, Dir: dir,
		Command: []string{program, "task", dir}, Options: c.Options, Notify: notify.printf,
		Done: func(i int) bool { return task{dir, i}.status().Summary != nil },
		Progress: func() {
			var share float64
			for i := 1; i <= c.Shards; i++ {
				share += task{dir, i}.status().Share
			}
			if w.Progress != nil {
				w.Progress(int(share/float64(c.Shards)*float64(shaders)), shaders)
			}
		},
	}
	if w.Count > 0 {
		a.Options = append([]string{"--cpus-per-task=" + strconv.Itoa(w.Count)}, a.Options...)
	}
	return a
}

// gather merges the shards, and loads the runs that they make.
func (c *Cluster) gather(d *db.DB, dir string, sides []Side) (*Summary, error) {
	s := &Summary{Sides: sides}
	var shards []*db.DB
	for i := 1; i <= c.Shards; i++ {
		t := task{dir, i}
		shard, err := db.Open(t.file(".db"))
		if err != nil {
			return nil, err
		}
		defer shard.Close()
		shards = append(shards, shard)
		if part := t.status().Summary; part != nil {
			s.Compiled += part.Compiled
			s.Cached += part.Cached
			s.Notices = append(s.Notices, part.Notices...)
		}
	}
	merged, err := d.Merge(shards...)
	if err == nil {
		err = d.Release() // in case an earlier attempt had merged them
	}
	if err != nil {
		return nil, err
	}
	numbers := map[string]int64{}
	for _, h := range merged.Runs {
		numbers[h.Name] = h.ID
	}
	for _, side := range sides {
		r, err := d.Load(fmt.Sprint(numbers[side.Name]))
		if err != nil {
			return nil, err
		}
		s.Runs = append(s.Runs, r)
	}
	return s, nil
}
