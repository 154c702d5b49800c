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

// runOnCluster is [Run] for a plan with a cluster.
func (p *Plan) runOnCluster(ctx context.Context, d *db.DB, self *identity.Executable) (*Summary, error) {
	if p.Cluster.Shards < 1 || p.Cluster.Shards > maxShards {
		return nil, fmt.Errorf("a cluster takes from 1 to %d shards", maxShards)
	}
	orders, err := p.orders()
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(orders)
	if err != nil {
		return nil, err
	}
	// The same command comes to the same folder, and so carries on.
	database, err := filepath.Abs(d.Path())
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(slices.Concat(self.Hash[:], text, []byte(database)))
	dir, err := filepath.Abs(filepath.Join(p.Cluster.Dir, fmt.Sprintf("%s-slurm-%x", filepath.Base(database), sum[:6])))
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
	if err := errors.Join(self.CopyTo(program), replaceFile(filepath.Join(dir, ordersFile), text)); err != nil {
		return nil, err
	}
	if err := p.array(dir, program).Run(ctx); err != nil {
		return nil, err
	}
	s, err := p.gather(d, dir)
	if err != nil {
		return nil, fmt.Errorf("%w; remove %s to start afresh", err, dir)
	}
	if err := os.RemoveAll(dir); err != nil {
		s.Notices = append(s.Notices, err.Error())
	}
	return s, nil
}

func (p *Plan) array(dir, program string) *slurm.Array {
	sum := sha256.Sum256([]byte(dir))
	a := &slurm.Array{
		Name: fmt.Sprintf("shaderstat-%x", sum[:6]), Tasks: p.Cluster.Shards, Dir: dir,
		Command: []string{program, "task", dir}, Options: p.Cluster.Options, Notify: p.notify,
		Done: func(i int) bool { return task{dir, i}.status().Summary != nil },
		Progress: func() {
			var share float64
			for i := 1; i <= p.Cluster.Shards; i++ {
				share += task{dir, i}.status().Share
			}
			if total := len(p.Corpus.Shaders); p.Progress != nil {
				p.Progress(int(share/float64(p.Cluster.Shards)*float64(total)), total)
			}
		},
	}
	if p.Workers > 0 {
		a.Options = append([]string{"--cpus-per-task=" + strconv.Itoa(p.Workers)}, a.Options...)
	}
	return a
}

// gather merges the shards, and loads the runs that they make.
func (p *Plan) gather(d *db.DB, dir string) (*Summary, error) {
	s := &Summary{Sides: p.Sides, Shaders: len(p.Corpus.Shaders)}
	var shards []*db.DB
	for i := 1; i <= p.Cluster.Shards; i++ {
		t := task{dir, i}
		shard, err := db.Open(t.file(".db"))
		if err != nil {
			return nil, err
		}
		defer shard.Close()
		shards = append(shards, shard)
		if part := t.status().Summary; part != nil {
			s.Compiled, s.Cached, s.Notices = s.Compiled+part.Compiled, s.Cached+part.Cached, append(s.Notices, part.Notices...)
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
	for _, side := range p.Sides {
		r, err := d.Load(fmt.Sprint(numbers[side.Name]))
		if err != nil {
			return nil, err
		}
		s.Runs = append(s.Runs, r)
	}
	return s, nil
}
