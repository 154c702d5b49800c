package compare

import (
	"cmp"

	"github.com/shaderstat/shaderstat/reports/internal/annotate"
	"github.com/shaderstat/shaderstat/reports/internal/listing"
)

// Causes is the affected shaders, grouped by how their instructions changed.
type Causes struct {
	Groups []listing.Cause // the largest first
	// Before and After count the opcodes of all the groups, and Shaders those
	// shaders in which each changed.
	Before, After, Shaders map[string]int
	// Lines sums the changes of source lines, where those are known.
	Lines annotate.Tally
	// Unlisted shaders are in no group. Missing says why for the first.
	Unlisted int
	Missing  string

	listed []Pair
	deltas []listing.Delta // of each of them
}

// NewCauses returns the causes of no shaders.
func NewCauses() *Causes {
	return &Causes{Before: map[string]int{}, After: map[string]int{}, Shaders: map[string]int{}, Lines: annotate.Tally{}}
}

// Add counts the opcodes of a shader, and does not keep its code.
func (c *Causes) Add(e *Example) {
	if !e.HasCode() {
		c.Unlisted++
		c.Missing = cmp.Or(c.Missing, e.Missing())
		return
	}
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
	if change := e.Lines(); change != nil {
		c.Lines.Add(change)
	}
	c.listed = append(c.listed, e.Pair)
	c.deltas = append(c.deltas, delta)
}

// Group fills in the Groups, and returns the shader that was added first to each
// of the n largest.
func (c *Causes) Group(n int) (first []Pair) {
	c.Groups = listing.Group(c.deltas)
	for _, g := range c.Groups[:min(n, len(c.Groups))] {
		first = append(first, c.listed[g.Members[0]])
	}
	return first
}
