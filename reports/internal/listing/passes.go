package listing

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/db"
)

// A Stage is one run of a pass, on the sides that had it.
type Stage struct {
	Pass string
	// Before and After are nil where the pass did not run.
	Before, After *db.Step
	// Changed says whether the pass changed the IR of either side.
	Changed bool
}

// A Pipeline is the passes of both sides, aligned.
type Pipeline struct {
	Stages []Stage
	// First is the stage from which on the sides differ, or -1 if they end the same.
	// A difference that a later pass undid is no cause.
	First int
	// BackEnd is the first stage of the back end, or the number of stages.
	BackEnd int
}

// Trace aligns the passes of two listings, and the back end's phases if both have
// them. A phase is the first difference only if it was given the same IR.
func Trace(before, after *db.Listing) Pipeline {
	p := Align(before.Steps, after.Steps)
	p.BackEnd = len(p.Stages)
	if len(before.Phases) == 0 || len(after.Phases) == 0 {
		return p
	}
	phases := Align(before.Phases, after.Phases)
	if p.First < 0 && phases.First >= 0 {
		p.First = p.BackEnd + phases.First
	}
	p.Stages = append(p.Stages, phases.Stages...)
	return p
}

// Align pairs the runs of passes. They are not the same on both sides if a pass
// is switched off, or if a loop of passes takes more rounds on one.
func Align(before, after []db.Step) Pipeline {
	p := Pipeline{First: -1}
	var b, a uint64 // the IR so far
	for len(before)+len(after) > 0 {
		var s Stage
		onBefore, onAfter := next(before, after)
		if onBefore {
			s.Pass, s.Before, s.Changed = before[0].Pass, &before[0], before[0].Hash != b
			b, before = before[0].Hash, before[1:]
		}
		if onAfter {
			s.Pass, s.After, s.Changed = after[0].Pass, &after[0], s.Changed || after[0].Hash != a
			a, after = after[0].Hash, after[1:]
		}
		if b == a {
			p.First = -1
		} else if p.First < 0 {
			p.First = len(p.Stages)
		}
		p.Stages = append(p.Stages, s)
	}
	return p
}

// next says which sides take a step. Where their passes differ, it is the side
// that has more runs of its pass left than the other.
func next(before, after []db.Step) (onBefore, onAfter bool) {
	if len(before) == 0 || len(after) == 0 || before[0].Pass == after[0].Pass {
		return len(before) > 0, len(after) > 0
	}
	left := func(steps []db.Step, pass string) int {
		return len(slices.DeleteFunc(slices.Clone(steps), func(s db.Step) bool { return s.Pass != pass }))
	}
	extra := left(before, before[0].Pass) > left(after, before[0].Pass)
	return extra, !extra
}

// Parting names where two listings part: a pass or a phase of the embedded compiler,
// or the first of a driver's forms that differs in more than its numbering. It is
// empty if they are the same, or do not say.
func Parting(before, after *db.Listing) string {
	if len(before.Steps) > 0 && len(after.Steps) > 0 {
		if p := Trace(before, after); p.First >= 0 {
			return p.Stages[p.First].Pass
		}
		return ""
	}
	for _, form := range before.Forms {
		if d := Compare(form.Text, after.Form(form.Name), false); after.Form(form.Name) != "" && d.Removed+d.Added > d.Renumbered {
			return form.Name
		}
	}
	return ""
}

// A Measure is a figure of a step, or zero if it has none.
type Measure func(*db.Step) int

// The measures.
var (
	Instructions Measure = func(s *db.Step) int { return s.Instructions }
	Pressure     Measure = func(s *db.Step) int { return s.Pressure }
)

// Gaps returns, for each stage, how much more the side after has of a measure.
func (p Pipeline) Gaps(measure Measure) []int {
	gaps := make([]int, len(p.Stages))
	var before, after int
	for i, s := range p.Stages {
		if s.Before != nil {
			before = cmp.Or(measure(s.Before), before)
		}
		if s.After != nil {
			after = cmp.Or(measure(s.After), after)
		}
		gaps[i] = after - before
	}
	return gaps
}

// Onset returns the stage at which the gap that the sides end with opens most, of
// those after which it never closes again. It is -1 if they end without a gap.
func (p Pipeline) Onset(measure Measure) int {
	gaps := p.Gaps(measure)
	// Selection emits much that the next phase removes.
	if p.BackEnd+1 < len(gaps) {
		gaps[p.BackEnd] = gaps[p.BackEnd+1]
	}
	onset, widest := -1, 0
	for i := len(gaps) - 1; i >= 0; i-- {
		sign, earlier := cmp.Compare(gaps[len(gaps)-1], 0), 0
		if gaps[i]*sign <= 0 {
			break
		}
		if i > 0 {
			earlier = max(gaps[i-1]*sign, 0)
		}
		if opening := gaps[i]*sign - earlier; opening >= widest {
			onset, widest = i, opening
		}
	}
	return onset
}
