package batch

import (
	"context"
	"fmt"
	"time"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
)

// Outcomes are written to the cache when this many have gathered, and at least
// this often, which bounds what a kill -9 loses.
const (
	flushSize     = 2000
	flushInterval = time.Second
)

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
func (b *Batch) Compile(ctx context.Context, d *db.DB) (int, error) {
	p := b.compiler.Pool
	tasks, total := b.pending()
	b.order(tasks)
	groups := b.group(tasks, p)
	for _, t := range b.tallies {
		p.Setup.Configs = append(p.Setup.Configs, t.settings)
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	completions := make(chan completion, flushSize)
	var workErr error
	go func() {
		defer close(completions)
		workErr = p.each(ctx, len(groups), func(ctx context.Context, client *worker.Client, i int) error {
			return b.compileGroup(ctx, client, groups[i], completions)
		})
	}()

	done, err := b.collect(d, completions, total, func(done int) { p.report(done, total) })
	if err != nil {
		cancel()
		for range completions { // until the workers have ended
		}
		return done, err
	}
	return done, workErr
}

func (b *Batch) compileGroup(ctx context.Context, client *worker.Client, group []task, completions chan<- completion) error {
	var loaded []task
	var requests []worker.Request
	for _, t := range group {
		source, err := b.sources[t.source].load()
		if err != nil {
			completions <- completion{t, unreadable(len(t.configs), err)}
			continue
		}
		loaded = append(loaded, t)
		requests = append(requests, worker.Compile{Source: source, Configs: t.configs})
	}
	return client.DoEach(ctx, requests, func(i int, r worker.Result) { completions <- completion{loaded[i], r} })
}

// collect records completions until there are no more or the cache fails, and
// returns how many shaders they were for.
func (b *Batch) collect(d *db.DB, completions <-chan completion, total int, progress func(done int)) (done int, err error) {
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
				// Near the end, write while the workers are still busy.
				if len(unsaved) < min(flushSize, 8*(total-done)) {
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
		outcome := db.Outcome{Compiler: t.key, Source: s.digest, Wave: o.Wave, Stats: o.Stats, Fired: o.Fired, Failure: o.Failure}
		for _, e := range o.Executables {
			outcome.Executables = append(outcome.Executables, e.Executable)
		}
		t.add(c.source, s.shaders, &outcome)
		t.time += c.Time
		t.untimed = t.untimed || len(c.configs) > 1
		if !o.Transient {
			unsaved = append(unsaved, outcome)
		}
	}
	if f := c.Unrepeated; f != nil {
		b.notices = append(b.notices, fmt.Sprintf("%s crashed the compiler, but not when tried again under each configuration alone: %s\n%s", s.first.ID(), f.Detail, f.Trace))
	}
	return unsaved
}
