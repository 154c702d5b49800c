package batch

import (
	"context"

	"github.com/shaderstat/shaderstat/harness/internal/worker"
	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/survey"
)

// A Probe keeps a worker, to compile many versions of one shader.
type Probe struct {
	client worker.Client
	wanted Wanted
}

// Probe returns one for the pool's one configuration. Call Close afterwards.
func (p Pool) Probe(w Wanted) *Probe {
	return &Probe{worker.Client{Command: p.Command, Setup: p.Setup}, w}
}

// Close ends the worker.
func (p *Probe) Close() { p.client.Close() }

// Measure returns a shader's statistics, which it lacks if it does not compile.
func (p *Probe) Measure(ctx context.Context, in *shader.Input) (survey.Sample, error) {
	return p.do(ctx, worker.Compile{Source: worker.Source{Input: in}, Configs: []int{0}})
}

// Trace returns its whole listing too.
func (p *Probe) Trace(ctx context.Context, in *shader.Input) (survey.Sample, error) {
	return p.do(ctx, worker.Trace{Source: worker.Source{Input: in}})
}

// Verify returns only its verdict.
func (p *Probe) Verify(ctx context.Context, in *shader.Input) (survey.Sample, error) {
	return p.do(ctx, worker.Verify{Source: worker.Source{Input: in}})
}

func (p *Probe) do(ctx context.Context, r worker.Request) (survey.Sample, error) {
	result, err := p.client.Do(ctx, r)
	if err != nil {
		return survey.Sample{}, err
	}
	s := p.wanted.sample(&result.Outcomes[0])
	s.Verdict = verdictOf(&result.Outcomes[0])
	return s, nil
}
