package batch

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
)

// Outcomes are written to the cache when this many have gathered, and at least
// this often, which bounds what a kill -9 loses.
const (
	flushSize     = 2000
	flushInterval = time.Second
)

// A Pool says how to run workers.
type Pool struct {
	Workers  int
	Command  func() (*exec.Cmd, error)
	Limits   worker.Limits
	Progress func(done, total int) // may be nil
}

// A task is a source and the configurations that it has no outcome for.
type task struct {
	source  int
	configs []int // indices of Batch.tallies
}

type completion struct {
	task
	worker.Result
}

// pending returns the work that is left, and how many shaders it is for.
func (b *Batch) pending() (tasks []task, shaders int) {
	for i := range b.sources {
		var configs []int
		for c, t := range b.tallies {
			if !t.entries[i].done {
				configs = append(configs, c)
			}
		}
		if len(configs) > 0 {
			tasks = append(tasks, task{i, configs})
			shaders += b.sources[i].shaders
		}
	}
	return tasks, shaders
}

// Compile compiles what has no outcome yet, caches it, and returns how many
// shaders that was. If ctx ends first, it keeps what was done and returns
// ctx's error.
func (b *Batch) Compile(ctx context.Context, d *db.DB, p Pool) (int, error) {
	tasks, total := b.pending()
	// A large shader that started last would leave the other workers idle.
	slices.SortStableFunc(tasks, func(s, t task) int {
		return cmp.Compare(b.sources[t.source].first.Size, b.sources[s.source].first.Size)
	})
	setup := worker.Setup{Limits: p.Limits}
	for _, t := range b.tallies {
		setup.Configs = append(setup.Configs, t.settings)
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	workers, ctx := errgroup.WithContext(ctx)
	completions := make(chan completion, flushSize)
	var taken atomic.Int64
	for range min(p.Workers, len(tasks)) {
		workers.Go(func() error {
			client := worker.Client{Command: p.Command, Setup: setup}
			defer client.Close()
			for i := taken.Add(1) - 1; i < int64(len(tasks)); i = taken.Add(1) - 1 {
				result, err := b.perform(ctx, &client, tasks[i])
				if err != nil {
					return err
				}
				completions <- completion{tasks[i], result}
			}
			return nil
		})
	}
	var workErr error
	go func() {
		workErr = workers.Wait()
		close(completions)
	}()

	done, err := b.collect(d, completions, func(done int) {
		if p.Progress != nil {
			p.Progress(done, total)
		}
	})
	if err != nil {
		cancel()
		for range completions { // until the workers have ended
		}
		return done, err
	}
	return done, workErr
}

// perform runs on a worker's goroutine, and changes nothing in b.
func (b *Batch) perform(ctx context.Context, client *worker.Client, t task) (worker.Result, error) {
	in, err := b.sources[t.source].first.Load()
	if err != nil {
		unreadable := worker.Outcome{Failure: &db.Failure{Kind: "unreadable", Detail: err.Error()}, Transient: true}
		return worker.Result{Outcomes: slices.Repeat([]worker.Outcome{unreadable}, len(t.configs))}, nil
	}
	return client.Compile(ctx, in, t.configs)
}

// collect records completions until there are no more or the cache fails, and
// returns how many shaders they were for.
func (b *Batch) collect(d *db.DB, completions <-chan completion, progress func(done int)) (done int, err error) {
	ticker := time.NewTicker(flushInterval)
	defer ticker.Stop()
	var unsaved []db.Outcome
	for open := true; open && err == nil; {
		var c completion
		select {
		case <-ticker.C:
		case c, open = <-completions:
			if open {
				unsaved = b.record(c, unsaved)
				done += b.sources[c.source].shaders
				progress(done)
				if len(unsaved) < flushSize {
					continue
				}
			}
		}
		if len(unsaved) > 0 {
			err, unsaved = d.Cache(unsaved), unsaved[:0]
		}
	}
	return done, err
}

// record tallies a completion, and appends what can be cached to unsaved.
func (b *Batch) record(c completion, unsaved []db.Outcome) []db.Outcome {
	s := &b.sources[c.source]
	for i, o := range c.Outcomes {
		t := b.tallies[c.configs[i]]
		t.add(c.source, s.shaders, o)
		t.time += c.Time
		t.untimed = t.untimed || len(c.configs) > 1
		if !o.Transient {
			unsaved = append(unsaved, db.Outcome{Compiler: t.key, Source: s.digest, Wave: o.Wave, Stats: o.Stats, Fired: o.Fired, Failure: o.Failure})
		}
	}
	if f := c.Unrepeated; f != nil {
		b.notices = append(b.notices, fmt.Sprintf("%s crashed the compiler, but not when tried again under each configuration alone: %s\n%s", s.first.ID(), f.Detail, f.Trace))
	}
	return unsaved
}
