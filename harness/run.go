package harness

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/identity"
)

// A Plan says what to compile and how.
type Plan struct {
	Corpus *corpus.Corpus
	Paths  []string // that Corpus was opened with, for the record
	Sides  []Side   // each becomes a run
	// Earlier, if set, is compiled in place of Corpus by the first side of each two. Its
	// paths are as [corpus.At] gives them.
	Earlier *Sources

	Workers   Workers
	Recompile bool // whether to ignore what is in the cache
	// Repeats is how many times each shader is compiled again to time it.
	Repeats int

	Shard   db.Shard // the part of the corpus to compile; zero for all of it
	Cluster *Cluster // nil to compile on this machine
	Notify  Notifier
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
	if len(p.Sides) == 0 {
		return nil, errors.New("the plan has no sides")
	}
	j := job{Revision: identity.Revision(), Recompile: p.Recompile, Repeats: p.Repeats}
	for _, path := range p.Paths {
		abs, err := corpus.Abs(path)
		if err != nil {
			return nil, err
		}
		j.Paths = append(j.Paths, abs)
	}
	var err error
	j.Sides, err = builder{noCache: p.Recompile, notify: p.Notify}.buildSides(ctx, p.Sides)
	if err != nil {
		return nil, err
	}
	if p.Earlier != nil {
		return j.runEdit(ctx, d, p)
	}
	if p.Cluster != nil {
		return p.Cluster.run(ctx, d, j, p.Corpus, p.Workers, p.Notify)
	}
	part, shard := shardOf(p.Corpus, p.Shard)
	return j.run(ctx, d, part, shard, p.Workers, p.Notify)
}

// A job is what all the shards of some runs have in common, on whichever machine.
type job struct {
	Paths     []string // absolute
	Revision  string   // of this program, which a copy of it may not know
	Sides     []Side   // built
	Recompile bool
	Repeats   int
	// Comparison is set if its runs are to be compared with those of another job.
	Comparison string
}

// run compiles, times and stores a corpus, or a shard of one, on this machine.
func (j job) run(ctx context.Context, d *db.DB, c *corpus.Corpus, shard db.Shard, w Workers, notify Notifier) (*Summary, error) {
	header := db.Header{Started: time.Now(), Revision: j.Revision, Corpus: j.Paths, Shard: shard, Comparison: j.Comparison}
	batches, runs, err := assign(ctx, c, j.Sides, header, w)
	if err != nil {
		return nil, err
	}
	err = d.Begin(runs...)
	if err != nil {
		return nil, err
	}
	s := &Summary{Runs: runs, Sides: j.Sides, Shaders: batches.shaders()}
	s.Compiled, s.Cached, err = batches.compile(ctx, d, j.Recompile)
	end := time.Now()
	if err == nil && j.Repeats > 0 {
		notify.printf("Measuring compile time.")
		err = batches.time(ctx, j.Repeats)
	}
	if err != nil && !errors.Is(err, ctx.Err()) {
		return nil, err
	}
	if err != nil && j.Repeats > 0 {
		end = time.Time{} // so that the same command completes the timings
	}
	s.Notices = batches.finish(end)
	err = d.Store(runs...)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(runs, func(r *db.Run) bool { return r.Finished.IsZero() }) {
		return s, ctx.Err()
	}
	return s, nil
}
