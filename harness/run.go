package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/batch"
	"github.com/shaderstat/shaderstat/harness/internal/identity"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
)

// The limits on one shader, unless a [Plan] sets others.
const (
	DefaultTimeout = time.Minute
	DefaultMemory  = 2 << 30
)

// A Plan says what to compile and how.
type Plan struct {
	Corpus *corpus.Corpus
	Paths  []string // that Corpus was opened with, for the record
	Sides  []Side   // each becomes a run

	Workers   int           // 0 means one for each CPU
	Timeout   time.Duration // for one shader
	Memory    int64         // for one shader, in bytes
	Recompile bool          // whether to ignore what is in the cache

	// Progress, if set, is told how many shaders have been compiled of those
	// that need to be. Calls do not overlap.
	Progress func(done, total int)
}

// A Side is a configuration, and the name for its run.
type Side struct {
	Name   string
	Config *Config
}

// A Summary is what [Run] did.
type Summary struct {
	Runs     []*db.Run // one for each side
	Compiled int       // shaders that went to a worker, duplicates included
	Cached   int       // shaders that were in the cache for every side
	Notices  []string  // about crashes that no run shows
}

// Run compiles the corpus under each configuration and stores the runs. A shader
// that fails is a result like any other.
//
// If ctx ends, Run stores what it has as unfinished runs and returns them along
// with ctx's error. The same plan then carries on from the cache.
func Run(ctx context.Context, d *db.DB, p Plan) (*Summary, error) {
	self, err := identity.Self()
	if err != nil {
		return nil, fmt.Errorf("identifying the compiler: %w", err)
	}
	header, err := p.header()
	if err != nil {
		return nil, err
	}
	s := &Summary{Cached: len(p.Corpus.Shaders)}
	var phases []*phase
	var embedded *phase // its sides share work
	for _, side := range p.Sides {
		header.Name = side.Name
		h, current := header, embedded
		if e := side.Config.c.External; e != nil {
			h.Revision = "" // ours says nothing of that compiler
			if current, err = p.externalPhase(ctx, self, e); err != nil {
				return nil, fmt.Errorf("configuration %q: %w", side.Config, err)
			}
			phases = append(phases, current)
		} else if embedded == nil {
			embedded = &phase{batch.New(p.Corpus, batch.Compiler{Build: self.Hash[:], Chip: compiler.Chip}), p.pool(self, worker.Setup{}, nil)}
			current, phases = embedded, append(phases, embedded)
		}
		s.Runs = append(s.Runs, current.batch.Add(h, side.Config.c))
	}
	if err := d.Begin(s.Runs...); err != nil {
		return nil, err
	}
	for _, phase := range phases {
		if err = phase.run(ctx, d, p.Recompile, s); err != nil && !errors.Is(err, ctx.Err()) {
			return nil, err
		}
	}
	if err := d.Store(s.Runs...); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(s.Runs, func(r *db.Run) bool { return r.Finished.IsZero() }) {
		return s, ctx.Err()
	}
	return s, nil
}

// A phase is the sides that one kind of worker compiles.
type phase struct {
	batch *batch.Batch
	pool  batch.Pool
}

func (p *phase) run(ctx context.Context, d *db.DB, recompile bool, s *Summary) (err error) {
	var cached int
	if !recompile {
		if cached, err = p.batch.Recall(d); err != nil {
			return err
		}
	}
	compiled, err := p.batch.Compile(ctx, d, p.pool)
	s.Cached, s.Compiled = min(s.Cached, cached), max(s.Compiled, compiled)
	s.Notices = append(s.Notices, p.batch.Finish(time.Now())...)
	return err
}

// pool returns workers with a setup. Their environment is ours if env is nil.
func (p *Plan) pool(self *identity.Executable, setup worker.Setup, env []string) batch.Pool {
	setup.Limits = worker.Limits{Time: cmp.Or(p.Timeout, DefaultTimeout), Memory: cmp.Or(p.Memory, DefaultMemory)}
	return batch.Pool{
		Workers: cmp.Or(p.Workers, runtime.GOMAXPROCS(0)), Setup: setup, Progress: p.Progress,
		Command: func() (*exec.Cmd, error) {
			cmd, err := self.Command("worker")
			if err == nil {
				cmd.Env = env
			}
			return cmd, err
		},
	}
}

// header returns what the plan's runs have in common.
func (p *Plan) header() (db.Header, error) {
	h := db.Header{Started: time.Now(), Revision: identity.Revision()}
	for _, path := range p.Paths {
		abs, err := filepath.Abs(path)
		if err != nil {
			return h, err
		}
		h.Corpus = append(h.Corpus, abs)
	}
	return h, nil
}
