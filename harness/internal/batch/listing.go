package batch

import (
	"context"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/vulkan"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
)

// A Wanted is an executable to list.
type Wanted struct {
	Shader  *corpus.Shader // itself, or for a driver any of its pipeline
	Stage   string
	Ordinal int // among the executables of that stage; see [db.Ordinals]
}

// A Listed is the code that a worker gave, with its statistics.
type Listed struct {
	db.Listing
	Stats []db.Reading
}

// List compiles shaders under the pool's one configuration, for their code.
func (p Pool) List(ctx context.Context, wanted []Wanted, passes bool) ([]Listed, error) {
	listed := make([]Listed, len(wanted))
	return listed, p.each(ctx, len(wanted), func(ctx context.Context, client *worker.Client, i int) error {
		src := newSource(wanted[i].Shader, p.Setup.Driver != nil)
		source, err := src.load()
		var req worker.Request = worker.List{Source: source}
		if passes {
			req = worker.Trace{Source: source}
		}
		r, err := perform(ctx, client, req, err)
		if err != nil {
			return err
		}
		switch o := r.Outcomes[0]; {
		case o.Failure != nil:
			listed[i].Missing = "it no longer compiles: " + o.Failure.Kind + ": " + o.Failure.Detail
			return nil
		case o.Listing != nil:
			listed[i] = Listed{*o.Listing, o.Stats}
		default:
			listed[i] = wanted[i].among(o.Executables)
		}
		if listed[i].Assembly == "" {
			listed[i].Missing = "its compiler gives no assembly"
		}
		return nil
	})
}

// among finds the executable in a pipeline. Its IR is the first that the driver has.
func (w Wanted) among(executables []vulkan.Executable) (l Listed) {
	var stages []string
	for _, e := range executables {
		stages = append(stages, e.Stage)
	}
	for i, ordinal := range db.Ordinals(stages) {
		e := &executables[i]
		if e.Stage != w.Stage || ordinal != w.Ordinal {
			continue
		}
		for _, text := range e.Listings {
			if text.IsAssembly() {
				l.Assembly = text.Text
			} else if l.IR == "" {
				l.IR = text.Text
			}
		}
		l.Stats = e.Stats
		break
	}
	return l
}
