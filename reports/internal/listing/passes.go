package listing

import (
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
