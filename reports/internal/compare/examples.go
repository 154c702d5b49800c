package compare

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/annotate"
)

// An Example is a shader with its code on both sides.
type Example struct {
	Pair
	Old, New db.Listing
}

// Missing says why a part of the example is empty.
func (e *Example) Missing() string { return cmp.Or(e.Old.Missing, e.New.Missing) }

// HasCode reports whether both sides have their assembly.
func (e *Example) HasCode() bool { return e.Old.Assembly != "" && e.New.Assembly != "" }

// HasPasses reports whether both sides have their steps.
func (e *Example) HasPasses() bool { return len(e.Old.Steps) > 0 && len(e.New.Steps) > 0 }

// Lines returns how the cost of its source lines changed, or nil unless both sides have lines.
func (e *Example) Lines() *annotate.Change {
	if !e.Old.Profile.HasLines() || !e.New.Profile.HasLines() {
		return nil
	}
	return annotate.Compare(annotate.New(&e.Old), annotate.New(&e.New))
}

// Firings returns the passes and rules that fired differently in the shader.
func (e *Example) Firings() []Firing { return firings(e.Old.Fired, e.New.Fired) }

// A Sample says which affected shaders a reader is shown, beside the most hurt and
// the most helped in every statistic: how many, and which come first.
type Sample struct {
	Size  int
	Order Order
}

// An Extreme is a shader that was hurt or helped the most in some statistics.
type Extreme struct {
	Pair
	Hurt, Helped []int // indices of [Comparison.Statistics]
}

// MostChanged returns the worst and the best shader of each statistic that moved, each once.
func (c *Comparison) MostChanged() (extremes []*Extreme) {
	find := func(p Pair) *Extreme {
		at := slices.IndexFunc(extremes, func(e *Extreme) bool { return e.Pair == p })
		if at < 0 {
			at = len(extremes)
			extremes = append(extremes, &Extreme{Pair: p})
		}
		return extremes[at]
	}
	for _, i := range c.Moved() {
		helped, hurt := c.Top(i, 1)
		for _, m := range hurt {
			e := find(m.Pair)
			e.Hurt = append(e.Hurt, i)
		}
		for _, m := range helped {
			e := find(m.Pair)
			e.Helped = append(e.Helped, i)
		}
	}
	return extremes
}

// Choose returns the affected shaders that are worth reading. The most changed come
// first. Then come, in turn, those hurt and those helped in the leading statistic, and
// the smallest of the rest.
func (c *Comparison) Choose(s Sample) (chosen []Pair) {
	if s.Size == 0 {
		return nil
	}
	for _, e := range c.MostChanged() {
		chosen = append(chosen, e.Pair)
	}
	limit := len(chosen) + s.Size
	take := func(p Pair) {
		if len(chosen) < limit && !slices.Contains(chosen, p) {
			chosen = append(chosen, p)
		}
	}
	if moved := c.Moved(); len(moved) > 0 {
		helped, hurt := c.Rank(moved[0], s.Order)
		for i := range (s.Size + 2) / 3 {
			for _, moves := range [...][]Move{hurt, helped} {
				if i < len(moves) {
					take(moves[i].Pair)
				}
			}
		}
	}
	for _, p := range c.BySize() {
		take(p)
	}
	return chosen
}
