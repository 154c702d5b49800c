package batch

import (
	"context"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/harness/internal/vulkan"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
)

// Identify asks a worker which driver it has.
func (p Pool) Identify(ctx context.Context) (vulkan.Identity, error) {
	o, err := p.once(ctx, worker.Identify{})
	return o.Driver, err
}

// Disassemble returns what a driver makes of a shader's pipeline, with listings.
func (p Pool) Disassemble(ctx context.Context, s *corpus.Shader) ([]vulkan.Executable, error) {
	src := newSource(s, true)
	source, err := src.load()
	if err != nil {
		return nil, err
	}
	o, err := p.once(ctx, worker.List{Source: source})
	return o.Executables, err
}

// once serves a request in a worker of its own, and returns a failure as an error.
func (p Pool) once(ctx context.Context, req worker.Request) (worker.Outcome, error) {
	client := worker.Client{Command: p.Command, Setup: p.Setup}
	defer client.Close()
	r, err := client.Do(ctx, req)
	if err != nil {
		return worker.Outcome{}, err
	}
	if f := r.Outcomes[0].Failure; f != nil {
		return worker.Outcome{}, worker.Explain(f)
	}
	return r.Outcomes[0], nil
}
