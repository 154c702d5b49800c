package worker

import (
	"errors"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// embedded returns the backend that is this program's own compiler.
func embedded(setup Setup) (Backend, error) {
	compilers := make([]*compiler.Compiler, len(setup.Configs))
	for i, config := range setup.Configs {
		var err error
		compilers[i], err = compiler.New(config)
		if err != nil {
			return nil, err
		}
	}
	ablators := map[compiler.Part]*compiler.Ablator{}
	return func(r Request) []Outcome {
		in := *r.input()
		switch r := r.(type) {
		case Time:
			return []Outcome{timePasses(compilers[0], in)}
		case List:
			return []Outcome{list(compilers[0], in)}
		case Trace:
			return []Outcome{trace(compilers[0], in)}
		case Verify:
			return []Outcome{verify(compilers[0], in, r.Seeds)}
		case Grep:
			return []Outcome{grep(compilers[0], in, r.Pattern)}
		case Ablate:
			if ablators[r.Part] == nil {
				ablators[r.Part], _ = compiler.NewAblator(setup.Configs[0], r.Part) // New took it
			}
			return []Outcome{ablate(ablators[r.Part], in)}
		}
		return compileEach(compilers, in, r.(Compile).Configs)
	}, nil
}

func compileEach(compilers []*compiler.Compiler, s shader.Input, configs []int) []Outcome {
	chosen := make([]*compiler.Compiler, len(configs))
	for i, c := range configs {
		chosen[i] = compilers[c]
	}
	outcomes := make([]Outcome, len(chosen))
	for i, o := range compiler.CompileEach(s, chosen...) {
		outcomes[i] = outcomeOf(o)
	}
	return outcomes
}

func verify(c *compiler.Compiler, s shader.Input, seeds []uint64) Outcome {
	v, err := c.Verify(s, seeds...)
	if err != nil {
		return outcomeOf(compiler.Outcome{Err: err})
	}
	return Outcome{Verdict: *v}
}

func grep(c *compiler.Compiler, s shader.Input, text string) Outcome {
	p, err := c.Compile(s)
	var pattern *compiler.Pattern
	if err == nil && text != "" {
		pattern, err = compiler.ParsePattern(text)
	}
	o := outcomeOf(compiler.Outcome{Program: p, Err: err})
	switch {
	case err != nil:
	case pattern == nil:
		o.Matches = p.Shapes()
	default:
		o.Matches = []compiler.Match{p.Grep(pattern)}
	}
	return o
}

func ablate(a *compiler.Ablator, s shader.Input) Outcome {
	result := a.Ablate(s)
	o := outcomeOf(result.Whole)
	if o.Failure != nil {
		return o
	}
	o.Passes, o.Without = result.Time, map[string]Outcome{}
	o.Passes[""] = result.Total
	for name, without := range result.Without {
		outcome := outcomeOf(without)
		o.Without[name] = Outcome{Stats: outcome.Stats, Failure: outcome.Failure}
	}
	return o
}

func outcomeOf(o compiler.Outcome) Outcome {
	if o.Err == nil {
		return Outcome{Wave: o.Program.WaveSize, Stats: readings(o.Program.Stats), Fired: readings(o.Program.Fired)}
	}
	if f, ok := errors.AsType[*compiler.Failure](o.Err); ok {
		return Outcome{Failure: &db.Failure{Kind: f.Kind, Detail: f.Detail}}
	}
	return Outcome{Failure: &db.Failure{Kind: "internal", Detail: o.Err.Error()}}
}

func readings(counts []compiler.Count) []db.Reading {
	out := make([]db.Reading, len(counts))
	for i, c := range counts {
		out[i] = db.Reading{Name: c.Name, Kind: db.Number, Value: db.ValueOf(float64(c.Value))}
	}
	return out
}
