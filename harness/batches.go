package harness

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/batch"
	"github.com/shaderstat/shaderstat/harness/internal/config"
)

// batches fill in the runs of some sides, a batch for each compiler.
type batches []*batch.Batch

// assign divides sides that have been built by what compiles them, and returns an
// empty run for each. The sides of one build of the embedded compiler share work.
func assign(ctx context.Context, c *corpus.Corpus, sides []Side, common db.Header, w Workers) (all batches, runs []*db.Run, err error) {
	if len(sides) > 1 && common.Comparison == "" {
		common.Comparison = rand.Text()
	}
	builds := map[string]*batch.Batch{} // by path, which is empty for this one
	for _, side := range sides {
		program, _ := side.Config.Kind.(config.Program)
		_, shares := side.Config.Embedded()
		b := builds[program.Path]
		if b == nil || !shares {
			compiler, err := w.open(ctx, side.Config)
			if err != nil {
				return nil, nil, err
			}
			shaders := c
			if shares {
				shaders = c.Merged()
			}
			b = batch.New(shaders, compiler)
			all = append(all, b)
		}
		if shares {
			builds[program.Path] = b
		}
		h := common
		h.Name = side.Name
		if _, ours := side.Config.Kind.(config.Embedded); !ours {
			h.Revision, h.Subject = side.Config.Commit, side.Config.Subject
		}
		runs = append(runs, b.Add(h, side.Config))
	}
	return all, runs, nil
}

// compile returns how many shaders went to a worker, and how many every batch had in
// the cache. If ctx ends, each batch still takes what the cache has.
func (all batches) compile(ctx context.Context, d *db.DB, recompile bool) (compiled, cached int, err error) {
	recalled := make([]int, len(all))
	for i, b := range all {
		if !recompile {
			recalled[i], err = b.Recall(d)
			if err != nil {
				return 0, 0, err
			}
		}
		n, err := b.Compile(ctx, d)
		if err != nil && !errors.Is(err, ctx.Err()) {
			return 0, 0, err
		}
		compiled = max(compiled, n)
	}
	return compiled, slices.Min(recalled), ctx.Err()
}

// shaders returns how many the largest batch has.
func (all batches) shaders() (n int) {
	for _, b := range all {
		n = max(n, b.Shaders())
	}
	return n
}

func (all batches) time(ctx context.Context, repeats int) error {
	for _, b := range all {
		err := b.Time(ctx, repeats)
		if err != nil {
			return err
		}
	}
	return nil
}

func (all batches) finish(end time.Time) (notices []string) {
	for _, b := range all {
		notices = append(notices, b.Finish(end)...)
	}
	return notices
}
