package batch

import (
	"context"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

// Verify returns a verdict for each shader, under the pool's first configuration.
// Shaders with the same input are executed once. One that costs a worker its life
// is not checked.
func (p Pool) Verify(ctx context.Context, shaders []*corpus.Shader, seeds []uint64) ([]db.Verdict, error) {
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
