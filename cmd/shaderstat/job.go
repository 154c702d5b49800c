package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness"
	"github.com/shaderstat/shaderstat/reports"
)

// A job is work on a corpus that keeps the user informed, and that Ctrl-C ends.
type job struct {
	ctx  context.Context
	stop context.CancelFunc
	db   *db.DB
	plan harness.Plan
	runs []*db.Run // one for each side, once they are compiled
}

// start opens the corpus and the database. If only is not empty, it names the
// one shader to work on.
func (f *corpusFlags) start(ctx context.Context, paths []string, only string, sides ...harness.Side) (*job, error) {
	// Reading the corpus takes as many cores as compiling it, and no more.
	runtime.GOMAXPROCS(min(f.jobs, runtime.GOMAXPROCS(0)))
	j := &job{plan: harness.Plan{
		Paths: paths, Sides: sides,
		Workers: f.workers(), Recompile: f.noCache,
		Repeats: int(f.repeats), Shard: f.shard,
	}}
	if f.sources != "" {
		earlier, err := corpus.At(f.sources, paths)
		if err != nil {
			return nil, err
		}
		j.plan.Earlier = &harness.Sources{Paths: earlier}
	}
	if f.cluster != nil {
		if err := f.cluster.apply(&j.plan); err != nil {
			return nil, err
		}
	}
	harness.Prepare() // while the corpus and the database wait for the disk
	err := j.open(*f.db, only)
	if err != nil {
		return nil, err
	}
	j.watch(ctx)
	return j, nil
}

// compile starts a job, and makes its runs.
func (f *corpusFlags) compile(ctx context.Context, paths []string, only string, sides ...harness.Side) (*job, error) {
	j, err := f.start(ctx, paths, only, sides...)
	if err != nil {
		return nil, err
	}
	err = j.compile()
	if err == nil && f.keep {
		err = j.keepListings()
	}
	if err != nil {
		j.close()
	}
	return j, err
}

// open makes no database for a corpus that cannot be read. In one that exists, it
// takes the names of the runs first, since reading may be slow and be interrupted.
func (j *job) open(path, only string) (err error) {
	_, absent := os.Stat(path)
	if absent == nil {
		j.db, err = harness.Reserve(path, j.plan.Sides)
		if err != nil {
			return err
		}
	}
	reader := corpus.Reader{NoCache: j.plan.Recompile, Shader: only}
	j.plan.Corpus, err = openCorpus(reader, j.plan.Paths...)
	earlier := j.plan.Earlier
	if err == nil && earlier != nil {
		earlier.Corpus, err = openAfter(j.plan.Corpus.Problems, reader, earlier.Paths...)
	}
	if err == nil && only != "" {
		j.plan.Corpus, err = harness.Only(j.plan.Corpus, only)
	}
	switch {
	case j.db != nil && err != nil:
		return errors.Join(err, j.db.Release(), j.db.Close())
	case j.db != nil || err != nil:
	case j.plan.Cluster != nil || j.plan.Shard.Count > 0:
		j.db, err = db.CreateShared(path)
	default:
		j.db, err = db.Create(path)
	}
	return err
}

// reopen returns a job for work on stored runs.
func (f *corpusFlags) reopen(ctx context.Context) (*job, error) {
	d, err := db.Open(*f.db)
	if err != nil {
		return nil, err
	}
	j := &job{db: d, plan: harness.Plan{Workers: f.workers()}}
	j.watch(ctx)
	return j, nil
}

func (j *job) watch(ctx context.Context) {
	j.ctx, j.stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(j.ctx, j.stop) // a second Ctrl-C ends the program at once
}

func (j *job) close() {
	j.stop()
	j.db.Close()
}

func (j *job) compile() error {
	start, bar := time.Now(), &progress{label: "Compiling"}
	bar.follow(&j.plan)
	s, err := harness.Run(j.ctx, j.db, j.plan)
	bar.clear()
	if errors.Is(err, context.Canceled) {
		if s == nil {
			return errInterrupted
		}
		return fmt.Errorf("%w with %d of %s done; they are kept, and the same command carries on from there",
			errInterrupted, s.Compiled+s.Cached, reports.Count(s.Shaders, "shader"))
	}
	if err != nil {
		return err
	}
	for _, notice := range s.Notices {
		notify("warning: %s", notice)
	}
	switch seconds := time.Since(start).Seconds(); {
	case s.Compiled == 0 && j.plan.Repeats > 0:
		notify("Timed %s in %.1f s; their results came from the cache.", reports.Count(s.Cached, "shader"), seconds)
	case s.Compiled == 0:
		notify("Compiled nothing: all results for %s came from the cache.", reports.Count(s.Cached, "shader"))
	case s.Cached > 0:
		notify("Compiled %s in %.1f s; %d more came from the cache.", reports.Count(s.Compiled, "shader"), seconds, s.Cached)
	default:
		notify("Compiled %s in %.1f s.", reports.Count(s.Compiled, "shader"), seconds)
	}
	j.plan.Sides, j.runs = s.Sides, s.Runs
	return nil
}

// recompiler is for the runs that the job has made.
func (j *job) recompiler() *harness.Recompiler {
	return &harness.Recompiler{
		DB: j.db, Workers: j.plan.Workers, Notify: j.plan.Notify,
		Corpus: j.plan.Corpus, Earlier: j.plan.Earlier, Sides: j.plan.Sides,
	}
}

func (j *job) verify(runs []*db.Run, wanted []db.Shader, seeds ...uint64) error {
	return j.execute(runs[len(runs)-1], wanted, func(rc *harness.Recompiler) error { return rc.Verify(j.ctx, runs, wanted, seeds...) })
}

// verifySince verifies a run, and heeds whether its changes since some others ran.
func (j *job) verifySince(r *db.Run, wanted []db.Shader, earlier ...*db.Run) error {
	var predecessors []harness.Predecessor
	for _, other := range earlier {
		predecessors = append(predecessors, harness.Predecessor{Run: other, Changed: reports.Compare(r, other).Changed()})
	}
	return j.execute(r, wanted, func(rc *harness.Recompiler) error { return rc.VerifySince(j.ctx, r, wanted, predecessors) })
}

// execute shows the progress of some verification, and says how it ended.
func (j *job) execute(r *db.Run, wanted []db.Shader, verify func(*harness.Recompiler) error) error {
	start := time.Now()
	bar := &progress{label: "Verifying"}
	bar.follow(&j.plan)
	err := verify(j.recompiler())
	bar.clear()
	if errors.Is(err, context.Canceled) {
		return fmt.Errorf("%w while verifying; run %d is stored without verdicts", errInterrupted, r.ID)
	}
	if err != nil {
		return err
	}
	notify("Executed %s in %.1f s.", reports.Count(len(wanted), "shader"), time.Since(start).Seconds())
	return nil
}

// openCorpus shows the progress of front ends, and names the files that could not be read.
func openCorpus(reader corpus.Reader, paths ...string) (*corpus.Corpus, error) {
	return openAfter(nil, reader, paths...)
}

// openAfter is openCorpus, but does not repeat the causes of some problems.
func openAfter(told []corpus.Problem, reader corpus.Reader, paths ...string) (*corpus.Corpus, error) {
	start, bar := time.Now(), &progress{label: "Building"}
	reader.Progress = bar.update
	c, err := reader.Open(paths...)
	bar.clear()
	if err != nil {
		return nil, err
	}
	notifyProblems(c, told)
	if c.Built > 0 {
		where := ""
		if revision := corpus.RevisionOf(paths); revision != "" {
			where = fmt.Sprintf(" at %.12s", reports.Printable(revision))
		}
		notify("Built %s from the sources%s in %.1f s.", reports.Count(c.Built, "module"), where, time.Since(start).Seconds())
	}
	return c, nil
}

func notifyProblems(c *corpus.Corpus, told []corpus.Problem) {
	for _, note := range c.Notes {
		notify("%s", reports.Printable(note))
	}
	for _, p := range c.Problems {
		if !slices.ContainsFunc(told, func(other corpus.Problem) bool { return other.Cause == p.Cause }) {
			notify("warning: %s", reports.Printable(p.String()))
		}
	}
}
