package harness

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os/exec"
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
	// Repeats is how many times each shader is compiled again to time it.
	Repeats int

	Shard   db.Shard // the part of the corpus to compile; zero for all of it
	Cluster *Cluster // nil to compile on this machine

	// Progress, if set, is told how many shaders have been compiled of those
	// that need to be. Calls do not overlap.
	Progress func(done, total int)
	// Notify, if set, is told of slow steps, such as a build.
	Notify func(message string)

	revision   string // in place of this program's, which a copy of it may not know
	unrecorded bool   // whether to keep the runs out of the database
}

// A Side is a configuration, and the name for its run.
type Side struct {
	Name   string
	Config *Config
}

// A Summary is what [Run] did.
type Summary struct {
	Runs     []*db.Run // one for each side
	Sides    []Side    `json:"-"` // those of the plan, with any revisions built
	Shaders  int       // in the corpus, or in the shard
	Compiled int       // shaders that went to a worker, duplicates included
	Cached   int       // shaders that were in the cache for every side
	Notices  []string  // about what no run shows
}

// Prepare begins in the background what [Run] has to do for any plan, which is to
// identify this build. A caller may use it to overlap that with other work.
func Prepare() {
	go identity.Self() //nolint:errcheck // Run gets the same error
}

// Reserve opens a database, and takes the names of some sides from its older runs.
// See [db.DB.Reserve].
func Reserve(path string, sides []Side) (*db.DB, error) {
	d, err := db.Open(path)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, side := range sides {
		names = append(names, side.Name)
	}
	err = d.Reserve(time.Now(), names...)
	if err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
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
	if err := p.build(ctx); err != nil {
		return nil, err
	}
	if p.Cluster != nil {
		return p.runOnCluster(ctx, d, self)
	}
	p.narrow()
	s := &Summary{Sides: p.Sides, Shaders: len(p.Corpus.Shaders), Cached: len(p.Corpus.Shaders)}
	phases, err := p.phases(ctx, self, s)
	if err != nil {
		return nil, err
	}
	if !p.unrecorded {
		if err := d.Begin(s.Runs...); err != nil {
			return nil, err
		}
	}
	for _, phase := range phases {
		if err = phase.run(ctx, d, &p, s); err != nil && !errors.Is(err, ctx.Err()) {
			return nil, err
		}
	}
	if !p.unrecorded {
		if err := d.Store(s.Runs...); err != nil {
			return nil, err
		}
	}
	if slices.ContainsFunc(s.Runs, func(r *db.Run) bool { return r.Finished.IsZero() }) {
		return s, ctx.Err()
	}
	return s, nil
}

// phases divides the sides by what compiles them, and adds their runs to s.
func (p *Plan) phases(ctx context.Context, self *identity.Executable, s *Summary) ([]*phase, error) {
	header, err := p.header()
	if err != nil {
		return nil, err
	}
	if len(p.Sides) > 1 {
		header.Comparison = rand.Text()
	}
	var phases []*phase
	embedded := map[string]*phase{} // the sides of one build share work
	for _, side := range p.Sides {
		c, h := side.Config.c, header
		if h.Name = side.Name; c.External != nil || c.Commit != "" {
			h.Revision = c.Commit // ours says nothing of that compiler
		}
		current := embedded[c.Executable]
		switch {
		case c.External != nil:
			current, err = p.externalPhase(ctx, self, c.External)
		case current == nil:
			current, err = p.embeddedPhase(self, c.Executable)
			embedded[c.Executable] = current
		}
		if err != nil {
			return nil, fmt.Errorf("configuration %q: %w", side.Config, err)
		}
		if !slices.Contains(phases, current) {
			phases = append(phases, current)
		}
		s.Runs = append(s.Runs, current.batch.Add(h, c))
		s.Notices = append(s.Notices, c.Notices...)
	}
	return phases, nil
}

// embeddedPhase returns a phase for the build at a path, or with none for this one.
func (p *Plan) embeddedPhase(build *identity.Executable, path string) (_ *phase, err error) {
	if path != "" {
		if build, err = identity.At(path); err != nil {
			return nil, err
		}
	}
	return &phase{batch.New(p.Corpus, batch.Compiler{Build: build.Hash[:], Chip: compiler.Config{}.Chip()}), p.pool(build, worker.Setup{}, nil)}, nil
}

func (p *Plan) notify(format string, args ...any) {
	if p.Notify != nil {
		p.Notify(fmt.Sprintf(format, args...))
	}
}

// A phase is the sides that one kind of worker compiles.
type phase struct {
	batch *batch.Batch
	pool  batch.Pool
}

func (p *phase) run(ctx context.Context, d *db.DB, plan *Plan, s *Summary) (err error) {
	var cached int
	if !plan.Recompile {
		if cached, err = p.batch.Recall(d); err != nil {
			return err
		}
	}
	compiled, err := p.batch.Compile(ctx, d, p.pool)
	s.Cached, s.Compiled = min(s.Cached, cached), max(s.Compiled, compiled)
	end := time.Now()
	if err == nil && plan.Repeats > 0 {
		plan.notify("Measuring compile time.")
		err = p.batch.Time(ctx, p.pool, plan.Repeats)
		if err != nil {
			end = time.Time{} // so that the same command completes it
		}
	}
	s.Notices = append(s.Notices, p.batch.Finish(end)...)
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
	h := db.Header{Started: time.Now(), Revision: cmp.Or(p.revision, identity.Revision()), Shard: p.Shard}
	for _, path := range p.Paths {
		abs, err := corpus.Abs(path)
		if err != nil {
			return h, err
		}
		h.Corpus = append(h.Corpus, abs)
	}
	return h, nil
}
