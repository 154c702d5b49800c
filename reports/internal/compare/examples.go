package compare

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/db"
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

// Firings returns the passes and rules that fired differently in the shader.
func (e *Example) Firings() []Firing { return firings(e.Old.Fired, e.New.Fired) }

// A Sample says how many affected shaders a reader is shown, and which come first.
type Sample struct {
	Size  int
	Order Order
}

// Choose returns the affected shaders that are worth reading: in turn, those hurt
// and those helped in the leading statistic, then the smallest of the rest.
func (c *Comparison) Choose(s Sample) (chosen []Pair) {
	if s.Size == 0 {
		return nil
	}
	take := func(p Pair) {
		if len(chosen) < s.Size && !slices.Contains(chosen, p) {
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
