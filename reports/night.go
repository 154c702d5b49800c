package reports

import (
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
	"github.com/shaderstat/shaderstat/reports/internal/gate"
	"github.com/shaderstat/shaderstat/reports/internal/layout"
	"github.com/shaderstat/shaderstat/reports/internal/trend"
)

// A Night is a run of a series, and what it is judged against.
type Night struct {
	// Run may be given verdicts before [Night.Review].
	Run *db.Run

	reference          *db.Reference
	previous, baseline *db.Run
	// extended is the baseline with the first result of each newer shader.
	extended  *db.Run
	newcomers int
}

// LoadNight reads a run of a series, or with the number 0 its latest.
func LoadNight(d *db.DB, series string, run int64) (*Night, error) {
	ref, err := d.Reference(series, run)
	if err != nil {
		return nil, err
	}
	runs := make([]*db.Run, 3)
	for i, h := range []db.Header{ref.Latest, ref.Previous, ref.Baseline} {
		runs[i], err = d.Read(h)
		if err != nil {
			return nil, err
		}
	}
	firsts, err := d.FirstResults(ref)
	if err != nil {
		return nil, err
	}
	n := &Night{Run: runs[0], reference: ref, previous: runs[1], baseline: runs[2]}
	n.extended, n.newcomers = compare.Extend(n.baseline, firsts)
	return n, nil
}

// Unverified lists the shaders that the run has yet to verify, in order: those
// that differ from the previous run or the baseline, and those whose last check
// found a miscompile. Until the series has verdicts, that is all of them.
func (n *Night) Unverified() []db.Shader {
	wanted := map[db.Shader]bool{}
	for _, other := range []*db.Run{n.previous, n.baseline} {
		// The run comes first, so that the shaders keep its names.
		for _, s := range Compare(n.Run, other).Changed() {
			wanted[s] = true
		}
	}
	for _, m := range n.reference.Miscompiles {
		wanted[m.Shader] = true
	}
	for _, v := range n.Run.Verdicts {
		delete(wanted, v.Shader)
	}
	var shaders []db.Shader
	for _, r := range n.Run.Results {
		if r.Failure == nil && (wanted[r.Shader] || !n.reference.Verified) {
			shaders = append(shaders, r.Shader)
		}
	}
	return shaders
}

// A Review is a night's comparisons with the previous run and with the baseline.
type Review struct {
	// Breaches has a line for each reason why the night fails.
	Breaches []string
	// Code, if set, gives the published comparisons the code of their examples.
	Code Lister

	run   *db.Run
	views []*nightView
}

// A nightView is one of a night's comparisons.
type nightView struct {
	role, suffix string // of the other run, and of the files
	other        *db.Run
	comparison   *Comparison
	notes        []string // fit for a terminal and for markdown
}

// Review puts both comparisons through a gate. Whatever its limits, a night fails
// if it has a miscompile or measured nothing. With timeGate, it also fails unless
// the compiler is shown not to be significantly slower.
func (n *Night) Review(g Gate, timeGate bool) (*Review, error) {
	// The first run is its own predecessor, so that a mistake in the gate shows at once.
	previous := &nightView{role: "previous run", other: n.previous, comparison: Compare(n.previous, n.Run)}
	baseline := &nightView{role: "baseline", suffix: "-baseline", other: n.baseline, comparison: Compare(n.extended, n.Run)}
	baseline.comparison.c.Newcomers = n.newcomers
	r := &Review{run: n.Run, views: []*nightView{previous, baseline}}

	faults := n.faults(previous.comparison)
	if miscompiles := Miscompiles(n.Run); miscompiles > 0 {
		r.Breaches = append(r.Breaches, layout.Shaders(miscompiles)+" miscompiled")
	}
	for _, c := range n.Run.Counterexamples {
		r.Breaches = append(r.Breaches, wrongRule(c))
	}
	r.Breaches = append(r.Breaches, faults...)
	for _, v := range r.views {
		err := v.comparison.CheckPaired()
		if err != nil {
			return nil, fmt.Errorf("run %d against the %s, %d: %w; if that is meant, start another --series", n.Run.ID, v.role, v.other.ID, err)
		}
		breaches, err := n.limitsPassed(v.comparison, g)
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
		unchecked[v.Shader] = v.Status == db.NotChecked
	}
	standing := slices.DeleteFunc(slices.Clone(n.reference.Miscompiles), func(m db.Miscompile) bool { return !unchecked[m.Shader] })
	if len(standing) > 0 {
		lines = append(lines, fmt.Sprintf("%s miscompiled earlier and not shown to be fixed: `shaderstat failures %d` describes one",
			layout.Shaders(len(standing)), standing[0].Run))
	}
	return lines
}

// limitsPassed judges a comparison. If that has newcomers, the baseline's own
// shaders are judged alone too, so that a growing corpus dilutes no regression.
func (n *Night) limitsPassed(c *Comparison, g Gate) (lines []string, err error) {
	breaches, err := gate.Check(c.c, g.limits)
	if err != nil {
		return nil, err
	}
	if c.c.Newcomers > 0 {
		own := Compare(n.baseline, n.Run).c
		holding := slices.DeleteFunc(slices.Clone(g.limits), func(l gate.Limit) bool {
			return slices.ContainsFunc(breaches, func(b gate.Breach) bool { return b.Limit == l })
		})
		breaches = append(breaches, gate.Exceeded(own, holding)...)
	}
	for _, b := range breaches {
		lines = append(lines, layout.Breach(b))
	}
	return lines, nil
}

func (v *nightView) judgeTime(run *db.Run, timeGate bool) (breaches []string) {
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
