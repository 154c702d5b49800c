package batch

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

// Verify returns a verdict for each shader, under the pool's first configuration.
// Shaders with the same input are executed once. One that costs a worker its life
// is not checked.
func (p Pool) Verify(ctx context.Context, shaders []*corpus.Shader, seeds []uint64) ([]db.Verdict, error) {
	found := map[corpus.Digest]*verdict.Verdict{}
	var distinct []*corpus.Shader
	for _, s := range shaders {
		if found[s.Digest] == nil {
			found[s.Digest] = new(verdict.Verdict)
			distinct = append(distinct, s)
		}
	}
	slices.SortStableFunc(distinct, func(a, b *corpus.Shader) int { return cmp.Compare(b.Size, a.Size) })

	var mu sync.Mutex
	done := 0
	err := p.each(ctx, len(distinct), func(ctx context.Context, client *worker.Client, i int) error {
		s := distinct[i]
		in, err := s.Load()
		result, err := perform(ctx, client, worker.Verify{Source: worker.Source{Input: in}, Seeds: seeds}, err)
		if err != nil {
			return err
		}
		*found[s.Digest] = verdictOf(result.Outcomes[0])
		mu.Lock()
		defer mu.Unlock()
		done++
		p.report(done, len(distinct))
		return nil
	})
	if err != nil {
		return nil, err
	}
	verdicts := make([]db.Verdict, len(shaders))
	for i, s := range shaders {
		verdicts[i] = db.Verdict{Shader: NameOf(s), Verdict: *found[s.Digest]}
	}
	return verdicts, nil
}

func verdictOf(o worker.Outcome) verdict.Verdict {
	if o.Failure != nil {
		return verdict.Unchecked(o.Failure.Kind + ": " + o.Failure.Detail)
	}
	return o.Verdict
}
