package trend

import (
	"cmp"
	"math"
	"slices"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// appFactor is how much more than the threshold a single app must change.
const appFactor = 4

// A Finding is a change that is worth a look.
type Finding struct {
	Subject
	// Kind is "step" for a change between two runs, and "drift" for one that adds
	// up over runs of which none has a step.
	Kind   string  `json:"kind"`
	From   int     `json:"from"` // an index of the runs
	To     int     `json:"to"`
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	Worse  bool    `json:"worse"`
}

func compareLines(a, b *Line) int {
	place := func(l *Line) uint {
		if l.Statistic == CompileTime {
			return math.MaxUint
		}
		return uint(l.order)
	}
	return cmp.Or(cmp.Compare(a.Pass, b.Pass), cmp.Compare(a.App, b.App), cmp.Compare(place(a), place(b)))
}

func (b *builder) findChanges(threshold float64) {
	for _, l := range b.Lines {
		switch {
		case l.Statistic == CompileTime:
		case l.Whole():
			b.findIn(l, threshold)
		default:
			b.findIn(l, threshold*appFactor)
		}
	}
	b.findTimeChanges()
	slices.SortStableFunc(b.Findings, func(f, g Finding) int { return cmp.Or(cmp.Compare(g.To, f.To), cmp.Compare(g.From, f.From)) })
}

// findIn flags the steps of a line, and the drifts between them.
func (b *builder) findIn(l *Line, threshold float64) {
	start := 0
	for i := 1; i < len(l.Levels); i++ {
		if passes(l.Change(i-1, i), threshold) {
			b.findDrift(l, start, i-1, threshold)
			b.flag(l, "step", i-1, i)
			start = i
		}
	}
	b.findDrift(l, start, len(l.Levels)-1, threshold)
}

// findDrift flags the largest rise and the largest fall from one run to another.
func (b *builder) findDrift(l *Line, first, last int, threshold float64) {
	for _, sign := range []float64{+1, -1} {
		from, to, turn := first, first, first
		for i := first + 1; i <= last; i++ {
			if gain := sign * (l.Levels[i] - l.Levels[turn]); gain <= 0 {
				turn = i
			} else if gain > sign*(l.Levels[to]-l.Levels[from]) {
				from, to = turn, i
			}
		}
		if passes(l.Change(from, to), threshold) {
			b.flag(l, "drift", from, to)
		}
	}
}

func passes(c compare.Change, threshold float64) bool {
	return !c.Same() && math.Abs(c.After-c.Before) >= threshold*math.Abs(c.Before)
}

// flag adds a finding, unless it is an app's and the whole corpus has the like.
func (b *builder) flag(l *Line, kind string, from, to int) {
	c := l.Change(from, to)
	f := Finding{l.Subject, kind, from, to, c.Before, c.After, (c.After > c.Before) != (l.Better == db.More)}
	told := func(g Finding) bool {
		return g.Whole() && g.Statistic == f.Statistic && g.Worse == f.Worse && g.From < f.To && f.From < g.To
	}
	if f.App == "" || !slices.ContainsFunc(b.Findings, told) {
		b.Findings = append(b.Findings, f)
	}
}
