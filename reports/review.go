package reports

import (
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/verdict"
	"github.com/shaderstat/shaderstat/reports/internal/layout"
	"github.com/shaderstat/shaderstat/reports/internal/trend"
)

// A Review is a night's comparisons with the previous run and with the baseline.
type Review struct {
	// Breaches has a line for each reason why the night fails.
	Breaches []string

	run                *db.Run
	previous, baseline *nightComparison
}

// A nightComparison is one of a night's comparisons.
type nightComparison struct {
	role       string // of the other run
	other      *db.Run
	comparison *Comparison
	notes      []string // fit for a terminal and for markdown
}

// Review puts both comparisons through a gate. Whatever its limits, a night fails
// if it has a miscompile or measured nothing. With timeGate, it also fails unless
// the compiler is shown not to be significantly slower.
func (n *Night) Review(g Gate, timeGate bool) (*Review, error) {
	// The first run is its own predecessor, so that a mistake in the gate shows at once.
	previous := &nightComparison{role: "previous run", other: n.previous, comparison: Compare(n.previous, n.Run)}
	baseline := &nightComparison{role: "baseline", other: n.baseline, comparison: CompareWithFirsts(n.baseline, n.Run, n.firsts)}
	r := &Review{run: n.Run, previous: previous, baseline: baseline}

	faults := n.faults(previous.comparison)
	if miscompiles := Miscompiles(n.Run); miscompiles > 0 {
		r.Breaches = append(r.Breaches, Count(miscompiles, "shader")+" miscompiled")
	}
	for _, c := range n.Run.Counterexamples {
		r.Breaches = append(r.Breaches, wrongRule(c))
	}
	r.Breaches = append(r.Breaches, faults...)
	for _, v := range []*nightComparison{previous, baseline} {
		v.comparison.role = v.role
		err := v.comparison.CheckPaired()
		if err != nil {
			return nil, fmt.Errorf("run %d against the %s, %d: %w; if that is meant, start another --series", n.Run.ID, v.role, v.other.ID, err)
		}
		breaches, err := v.comparison.Judge(g)
		if err != nil {
			return nil, err
		}
		if v.other.ID != n.Run.ID {
			breaches = append(breaches, v.judgeTime(n.Run, timeGate)...)
		}
		v.comparison.breaches = slices.Concat(faults, breaches)
		for _, b := range breaches {
			r.Breaches = append(r.Breaches, fmt.Sprintf("against the %s: %s", v.role, b))
		}
	}
	return r, nil
}

// faults returns what fails a night under any gate, but for its own miscompiles.
func (n *Night) faults(previous *Comparison) (lines []string) {
	if n.Run.Failed == n.Run.Shaders {
		lines = append(lines, "no shader compiled")
	}
	affected := previous.c.Affected
	if len(n.Run.Verdicts) > 0 && previous.noneChecked(affected) {
		lines = append(lines, uncheckedChanges(len(affected)))
	}

	unchecked := map[db.Shader]bool{}
	for _, r := range n.Run.Results {
		unchecked[r.Shader] = r.Failure == nil
	}
	for _, v := range n.Run.Verdicts {
		unchecked[v.Shader] = v.Status == verdict.NotChecked
	}
	standing := slices.DeleteFunc(slices.Clone(n.reference.Miscompiles), func(m db.Miscompile) bool { return !unchecked[m.Shader] })
	if len(standing) > 0 {
		lines = append(lines, fmt.Sprintf("%s miscompiled earlier and not shown to be fixed: %s describes one",
			Count(len(standing), "shader"), layout.FailuresCommand(n.Run.Database, standing[0].Run)))
	}
	return lines
}

func (v *nightComparison) judgeTime(run *db.Run, timeGate bool) (breaches []string) {
	sentence, slower := JudgeTime(v.other, run)
	if len(run.Timings) > 0 {
		v.notes = append(v.notes, sentence)
	}
	switch {
	case !timeGate:
	case slower:
		breaches = append(breaches, sentence)
	case !trend.CanJudge(v.other.Timings, run.Timings):
		breaches = append(breaches, "--fail-on-slowdown cannot be judged, since no app has the same shaders and three --repeats in both runs")
	}
	return breaches
}

// reports returns the two comparisons as a dashboard takes them. A first run has
// only the one with itself.
func (r *Review) reports() (all []*layout.Report) {
	for _, v := range []*nightComparison{r.previous, r.baseline} {
		if v == r.baseline || v.other.ID != r.run.ID {
			all = append(all, &layout.Report{Comparison: v.comparison.c, Breaches: v.comparison.breaches, Role: v.role})
		}
	}
	return all
}
