package batch

import (
	"cmp"
	"context"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/vulkan"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
	"github.com/shaderstat/shaderstat/internal/survey"
)

// A Wanted is an executable to list.
type Wanted struct {
	Shader  *corpus.Shader // itself, or for a driver any of its pipeline
	Stage   string
	Ordinal int // among the executables of that stage; see [db.Ordinals]
}

// List compiles shaders under the pool's one configuration, for their code.
func (p Pool) List(ctx context.Context, wanted []Wanted, passes bool) ([]survey.Sample, error) {
	listed := make([]survey.Sample, len(wanted))
	return listed, p.each(ctx, len(wanted), func(ctx context.Context, client *worker.Client, i int) error {
		src := newSource(wanted[i].Shader, p.Setup.Driver != nil)
		source, err := src.load()
		if err == nil && p.Setup.Driver == nil {
			source.Input, err = src.first.LoadWithLines()
		}
		var req worker.Request = worker.List{Source: source}
		if passes {
			req = worker.Trace{Source: source}
		}
		r, err := perform(ctx, client, req, err)
		if err != nil {
			return err
		}
		listed[i] = wanted[i].sample(&r.Outcomes[0])
		if listed[i].Assembly == "" && listed[i].Missing == "" {
			listed[i].Missing = "its compiler gives no assembly"
		}
		return nil
	})
}

// NoLongerCompiles comes before a failure, where that is why a listing is missing.
const NoLongerCompiles = "it no longer compiles: "

// sample takes the wanted executable from an outcome.
func (w Wanted) sample(o *worker.Outcome) (s survey.Sample) {
	switch {
	case o.Failure != nil:
		s.Missing = NoLongerCompiles + o.Failure.Kind + ": " + o.Failure.Detail
	case o.Executables != nil:
		s = w.among(o.Executables)
	case o.Listing != nil:
		s.Listing, s.Stats = *o.Listing, o.Stats
	default:
		s.Stats = o.Stats
	}
	return s
}

// among finds the executable in a pipeline. Its IR is the first that the driver has.
func (w Wanted) among(executables []vulkan.Executable) (l survey.Sample) {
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
			} else {
				l.IR = cmp.Or(l.IR, text.Text)
				l.Forms = append(l.Forms, db.Form(text))
			}
		}
		l.Stats = e.Stats
		break
	}
	return l
}
