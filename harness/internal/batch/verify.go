package batch

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

// Verify returns a verdict for each shader, under the pool's first configuration.
// Shaders with the same input are executed once. One that costs a worker its life
// is not checked.
func (p Pool) Verify(ctx context.Context, wanted []Wanted, seeds []uint64) ([]db.Verdict, error) {
	shaders := make([]*corpus.Shader, len(wanted))
	for i, w := range wanted {
		shaders[i] = w.Shader
	}
	found := map[*corpus.Shader]verdict.Verdict{}
	err := p.Survey(ctx, shaders,
		func(s worker.Source) worker.Request { return worker.Verify{Source: s, Seeds: seeds} },
		func(s *corpus.Shader, o *worker.Outcome) { found[s] = verdictOf(o) })
	if err != nil {
		return nil, err
	}
	verdicts := make([]db.Verdict, len(shaders))
	for i, s := range shaders {
		verdicts[i] = db.Verdict{Shader: NameOf(s), Verdict: found[s]}
	}
	return verdicts, nil
}

func verdictOf(o *worker.Outcome) verdict.Verdict {
	if o.Failure != nil {
		return verdict.Unchecked(o.Failure.Kind + ": " + o.Failure.Detail)
	}
	return o.Verdict
}

// A DriverVerdict is that on an executable, with its statistics as it was made again.
type DriverVerdict struct {
	verdict.Verdict
	Stats []db.Reading
}

// VerifyDriver is Verify for a driver, which executes each pipeline once.
func (p Pool) VerifyDriver(ctx context.Context, wanted []Wanted, seeds []uint64) ([]DriverVerdict, error) {
	var sources []source
	members := map[db.Digest][]int{}
	for i, w := range wanted {
		src := newSource(w.Shader, true)
		if members[src.digest] == nil {
			sources = append(sources, src)
		}
		members[src.digest] = append(members[src.digest], i)
	}
	// A worker keeps its device for as long as the application is the same.
	slices.SortStableFunc(sources, func(a, b source) int { return cmp.Compare(a.application(), b.application()) })

	verdicts := make([]DriverVerdict, len(wanted))
	var mu sync.Mutex
	done := 0
	return verdicts, p.each(ctx, len(sources), func(ctx context.Context, client *worker.Client, i int) error {
		loaded, loadErr := sources[i].load()
		whole, wholeErr := sources[i].first.Whole()
		r, err := perform(ctx, client, worker.Verify{Source: loaded, Seeds: seeds, Whole: whole}, cmp.Or(loadErr, wholeErr))
		if err != nil {
			return err
		}
		for _, k := range members[sources[i].digest] {
			verdicts[k] = wanted[k].verdict(&r.Outcomes[0])
		}
		mu.Lock()
		defer mu.Unlock()
		done++
		p.report(done, len(sources))
		return nil
	})
}

func (w Wanted) verdict(o *worker.Outcome) DriverVerdict {
	v, found := o.Verdicts[w.Stage]
	switch {
	case o.Failure != nil:
		v = verdictOf(o)
	case !found || w.Ordinal > 1:
		v = verdict.Unchecked(compiler.OtherStage)
	}
	return DriverVerdict{v, w.sample(o).Stats}
}
