package harness

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/harness/internal/config"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
	"github.com/shaderstat/shaderstat/internal/survey"
)

// survey sends a request for each shader to the running build's compiler, and visits
// the outcomes that are no failure.
func (w Workers) survey(ctx context.Context, shaders *corpus.Corpus, c *Config,
	request func(worker.Source) worker.Request, visit func(*corpus.Shader, *worker.Outcome),
) (seen survey.Coverage, err error) {
	embedded, ok := c.Kind.(config.Embedded)
	if !ok {
		return seen, fmt.Errorf("configuration %q: only the embedded compiler of the running build can do this", c)
	}
	opened, err := w.open(ctx, c)
	if err != nil {
		return seen, err
	}
	opened.Pool.Setup.Configs = []compiler.Config{embedded.Settings}
	shaders = shaders.Merged()
	var all []*corpus.Shader
	for i := range shaders.Shaders {
		all = append(all, &shaders.Shaders[i])
	}
	seen.Config = c.String()
	err = opened.Pool.Survey(ctx, all, request, func(s *corpus.Shader, o *worker.Outcome) {
		if o.Failure != nil {
			seen.Failed++
			return
		}
		seen.Shaders++
		visit(s, o)
	})
	if err == nil && seen.Shaders == 0 {
		err = fmt.Errorf("none of the %d shaders compiled", seen.Failed)
	}
	return seen, err
}

// Ablate compiles a corpus without each pass or rule in turn.
func (w Workers) Ablate(ctx context.Context, shaders *corpus.Corpus, c *Config, part compiler.Part) (*survey.Ablation, error) {
	embedded, _ := c.Embedded()
	ablator, err := compiler.NewAblator(embedded.Settings, part)
	if err != nil {
		return nil, err
	}
	a := &survey.Ablation{Part: string(part), Totals: map[string]float64{}, Counterexamples: embedded.Counterexamples}
	for _, name := range ablator.Names {
		a.Worths = append(a.Worths, survey.Worth{Name: name, Raised: map[string]int{}, Lowered: map[string]int{}, Delta: map[string]float64{}})
	}
	request := func(s worker.Source) worker.Request { return worker.Ablate{Source: s, Part: part} }
	a.Coverage, err = w.survey(ctx, shaders, c, request, func(_ *corpus.Shader, o *worker.Outcome) {
		a.Time += o.Passes[""]
		for _, r := range o.Stats {
			a.Totals[r.Name] += r.Value.Float()
		}
		for i := range a.Worths {
			addWorth(&a.Worths[i], o)
		}
	})
	return a, err
}

func addWorth(w *survey.Worth, whole *worker.Outcome) {
	w.Time += whole.Passes[w.Name]
	without, fired := whole.Without[w.Name]
	if !fired {
		return
	}
	w.Fired++
	if without.Failure != nil {
		w.Lost++
		return
	}
	if !slices.Equal(without.Stats, whole.Stats) {
		w.Changed++
	}
	for i, r := range without.Stats {
		delta := r.Value.Float() - whole.Stats[i].Value.Float()
		w.Delta[r.Name] += delta
		if delta > 0 {
			w.Raised[r.Name]++
		} else if delta < 0 {
			w.Lowered[r.Name]++
		}
	}
}

// Grep finds a pattern in the final IR of a corpus, with examples from some of the
// smallest shaders. With no pattern, it counts each way in which one operation
// feeds another.
func (w Workers) Grep(ctx context.Context, shaders *corpus.Corpus, c *Config, pattern string, examples int) (*survey.Search, error) {
	if _, err := compiler.ParsePattern(pattern); pattern != "" && err != nil {
		return nil, err
	}
	found := &survey.Search{Patterns: map[string]*survey.Count{}, Apps: map[string]*survey.Count{}}
	request := func(s worker.Source) worker.Request { return worker.Grep{Source: s, Pattern: pattern} }
	var err error
	found.Coverage, err = w.survey(ctx, shaders, c, request, func(s *corpus.Shader, o *worker.Outcome) {
		for _, m := range o.Matches {
			addCount(found.Patterns, m.Pattern, m.Count)
			if m.Example == "" {
				continue
			}
			addCount(found.Apps, s.App, m.Count)
			size, _ := (&survey.Sample{Stats: o.Stats}).Stat("Instrs")
			found.Examples = append(found.Examples, survey.Example{Shader: s.ID(), Size: int(size), Lines: m.Example})
		}
		slices.SortFunc(found.Examples, func(a, b survey.Example) int { return cmp.Or(a.Size-b.Size, cmp.Compare(a.Shader, b.Shader)) })
		found.Examples = found.Examples[:min(len(found.Examples), examples)]
	})
	return found, err
}

func addCount(counts map[string]*survey.Count, key string, times int) {
	if counts[key] == nil {
		counts[key] = new(survey.Count)
	}
	counts[key].Times += times
	counts[key].Shaders += min(times, 1)
}
