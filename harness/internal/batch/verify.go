package batch

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
)

// A Check is a shader to execute under one configuration.
type Check struct {
	Shader *corpus.Shader
	Config int // an index of the pool's Setup.Configs
}

// Verify returns a verdict for each check. Shaders with the same input are
// executed once. One that costs a worker its life is not checked.
func (p Pool) Verify(ctx context.Context, checks []Check, seeds []uint64) ([]db.Verdict, error) {
	type work struct {
		source corpus.Digest
		config int
	}
	found := map[work]*db.Verdict{}
	var distinct []Check
	for _, c := range checks {
		if key := (work{c.Shader.Digest, c.Config}); found[key] == nil {
			found[key] = new(db.Verdict)
			distinct = append(distinct, c)
		}
	}
	slices.SortStableFunc(distinct, func(a, b Check) int { return cmp.Compare(b.Shader.Size, a.Shader.Size) })

	var mu sync.Mutex
	done := 0
	err := p.each(ctx, len(distinct), func(ctx context.Context, client *worker.Client, i int) error {
		c := distinct[i]
		in, err := c.Shader.Load()
		result, err := perform(ctx, client, worker.Job{Input: in, Configs: []int{c.Config}, Verify: true, Seeds: seeds}, err)
		if err != nil {
			return err
		}
		*found[work{c.Shader.Digest, c.Config}] = verdictOf(result.Outcomes[0])
		mu.Lock()
		defer mu.Unlock()
		done++
		p.report(done, len(distinct))
		return nil
	})
	if err != nil {
		return nil, err
	}
	verdicts := make([]db.Verdict, len(checks))
	for i, c := range checks {
		verdicts[i] = *found[work{c.Shader.Digest, c.Config}]
		verdicts[i].Shader = NameOf(c.Shader)
	}
	return verdicts, nil
}

func verdictOf(o worker.Outcome) db.Verdict {
	if o.Failure != nil {
		return db.Verdict{Status: db.NotChecked, Reason: o.Failure.Kind + ": " + o.Failure.Detail}
	}
	return *o.Verdict
}
