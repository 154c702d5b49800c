package compare

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/listing"
)

// A Lister returns a listing for each of some shaders that compiled in a run.
// With passes, they have more than the assembly.
type Lister func(r *db.Run, shaders []db.Shader, passes bool) ([]db.Listing, error)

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

// Examples lists the code of some shared shaders.
func (c *Comparison) Examples(list Lister, pairs []Pair, passes bool) ([]Example, error) {
	if len(pairs) == 0 {
		return nil, nil
	}
	shaders := make([]db.Shader, len(pairs))
	for i, p := range pairs {
		shaders[i] = p.Shader()
	}
	before, err := list(c.Before, shaders, passes)
	if err != nil {
		return nil, err
	}
	after, err := list(c.After, shaders, passes)
	if err != nil {
		return nil, err
	}
	examples := make([]Example, len(pairs))
	for i, p := range pairs {
		examples[i] = Example{p, before[i], after[i]}
	}
	return examples, nil
}

// Telling returns up to n affected shaders that are worth reading: in turn, those
// helped and those hurt, in the order given for the leading statistic, then the
// smallest of the rest.
func (c *Comparison) Telling(n int, order Order) (chosen []Pair) {
	take := func(p Pair) {
		if len(chosen) < n && !slices.Contains(chosen, p) {
			chosen = append(chosen, p)
		}
	}
	if moved := c.Moved(); len(moved) > 0 {
		helped, hurt := c.Rank(moved[0], order)
		for i := range (n + 2) / 3 {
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

// Causes is the affected shaders, grouped by how their instructions changed.
type Causes struct {
	Groups   []listing.Cause // the largest first
	Examples []Example       // the smallest shader of each of the first groups
	// Before and After count the opcodes of all the groups, and Shaders those
	// shaders in which each changed.
	Before, After, Shaders map[string]int
	// Unlisted shaders are in no group. Missing says why for the first.
	Unlisted int
	Missing  string
}

// Causes lists every affected shader, and gives examples of up to n groups.
func (c *Comparison) Causes(list Lister, n int) (*Causes, error) {
	const batch = 2000 // listings in memory at once
	causes := &Causes{Before: map[string]int{}, After: map[string]int{}, Shaders: map[string]int{}}
	var listed []Pair
	var deltas []listing.Delta
	for pairs := range slices.Chunk(c.BySize(), batch) {
		examples, err := c.Examples(list, pairs, false)
		if err != nil {
			return nil, err
		}
		for _, e := range examples {
			if e.HasCode() {
				listed, deltas = append(listed, e.Pair), append(deltas, causes.count(&e))
			} else {
				causes.Unlisted, causes.Missing = causes.Unlisted+1, cmp.Or(causes.Missing, e.Missing())
			}
		}
	}
	causes.Groups = listing.Group(deltas)
	var smallest []Pair
	for _, g := range causes.Groups[:min(n, len(causes.Groups))] {
		smallest = append(smallest, listed[g.Members[0]])
	}
	var err error
	causes.Examples, err = c.Examples(list, smallest, true)
	return causes, err
}

func (c *Causes) count(e *Example) listing.Delta {
	before, after := listing.Opcodes(e.Old.Assembly), listing.Opcodes(e.New.Assembly)
	for op, n := range before {
		c.Before[op] += n
	}
	for op, n := range after {
		c.After[op] += n
	}
	delta := listing.Subtract(before, after)
	for op := range delta {
		c.Shaders[op]++
	}
	return delta
}
