package batch

import (
	"cmp"
	"context"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
)

// A Pool says how to run workers.
type Pool struct {
	Workers  int
	Command  func() (*exec.Cmd, error)
	Setup    worker.Setup
	Progress func(done, total int) // may be nil
}

// each shares n tasks among the workers, in order, until one returns an error.
func (p Pool) each(ctx context.Context, n int, task func(ctx context.Context, client *worker.Client, i int) error) error {
	workers, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range min(p.Workers, n) {
		workers.Go(func() error {
			client := worker.Client{Command: p.Command, Setup: p.Setup}
			defer client.Close()
			for i := taken.Add(1) - 1; i < int64(n); i = taken.Add(1) - 1 {
				if err := task(ctx, &client, int(i)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return workers.Wait()
}

// Survey sends a request for each distinct input of some shaders, the largest
// first. It visits the outcome of each shader, one at a time.
func (p Pool) Survey(ctx context.Context, shaders []*corpus.Shader, request func(worker.Source) worker.Request, visit func(*corpus.Shader, *worker.Outcome)) error {
	alike := map[corpus.Digest][]*corpus.Shader{}
	var distinct []*corpus.Shader
	for _, s := range shaders {
		if alike[s.Digest] == nil {
			distinct = append(distinct, s)
		}
		alike[s.Digest] = append(alike[s.Digest], s)
	}
	slices.SortStableFunc(distinct, func(a, b *corpus.Shader) int { return cmp.Compare(b.Size, a.Size) })

	var mu sync.Mutex
	done := 0
	return p.each(ctx, len(distinct), func(ctx context.Context, client *worker.Client, i int) error {
		in, err := distinct[i].Load()
		result, err := perform(ctx, client, request(worker.Source{Input: in}), err)
		if err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		for _, s := range alike[distinct[i].Digest] {
			visit(s, &result.Outcomes[0])
		}
		done++
		p.report(done, len(distinct))
		return nil
	})
}

func (p Pool) report(done, total int) {
	if p.Progress != nil {
		p.Progress(done, total)
	}
}

// perform serves a request for one configuration, unless there was an error in
// loading its source.
func perform(ctx context.Context, client *worker.Client, r worker.Request, loadErr error) (worker.Result, error) {
	if loadErr != nil {
		return unreadable(1, loadErr), nil
	}
	return client.Do(ctx, r)
}

// unreadable returns the result of a source that could not be loaded.
func unreadable(configs int, err error) worker.Result {
	o := worker.Outcome{Failure: &db.Failure{Kind: "unreadable", Detail: err.Error()}, Transient: true}
	return worker.Result{Outcomes: slices.Repeat([]worker.Outcome{o}, configs)}
}
