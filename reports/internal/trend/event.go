package trend

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// An Event is the findings that are likely to have one cause: the steps between the
// same two runs, or drifts that overlap.
type Event struct {
	Kind string `json:"kind"`
	From int    `json:"from"` // an index of the runs
	To   int    `json:"to"`
	// Findings are indices of those of the history. Losses come before gains, and
	// within each the whole corpus and the most telling statistic come first.
	Findings []int `json:"findings"`
}

func (e *Event) takes(f Finding) bool {
	if f.Kind == "step" {
		return e.Kind == f.Kind && e.From == f.From && e.To == f.To
	}
	return e.Kind == f.Kind && e.From < f.To && f.From < e.To
}

func (b *builder) groupFindings() {
	for i, f := range b.Findings {
		at := slices.IndexFunc(b.Events, func(e Event) bool { return e.takes(f) })
		if at < 0 {
			at = len(b.Events)
			b.Events = append(b.Events, Event{Kind: f.Kind, From: f.From, To: f.To})
		}
		e := &b.Events[at]
		e.From, e.To = min(e.From, f.From), max(e.To, f.To)
		e.Findings = append(e.Findings, i)
	}
	for _, e := range b.Events {
		slices.SortStableFunc(e.Findings, func(i, j int) int {
			f, g := b.Findings[i], b.Findings[j]
			return cmp.Or(trueFirst(f.Worse, g.Worse), trueFirst(f.Whole(), g.Whole()),
				cmp.Compare(compare.Precedence(f.Statistic), compare.Precedence(g.Statistic)))
		})
	}
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
