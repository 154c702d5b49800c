package compare

import (
	"math"
	"slices"
)

// The bounds within which two chips have similar results. docs/series.md states them.
const (
	similarPart  = 0.25  // of the larger of two numbers
	similarRatio = 0.005 // a difference between two changes that is always close enough
	negligible   = 0.001 // a change whose direction does not matter
)

// dualIssue is a statistic that only some chips have a use for.
const dualIssue = "VOPD"

// Fold groups the comparisons of one change on several chips. Each group has
// indices in order, and its last member stands for the others, which are similar to it.
func Fold(all []*Comparison) (groups [][]int) {
	for i, c := range slices.Backward(all) {
		g := slices.IndexFunc(groups, func(group []int) bool { return similar(c, all[group[len(group)-1]]) })
		if g < 0 {
			groups = append(groups, []int{i})
			continue
		}
		groups[g] = slices.Insert(groups[g], 0, i)
	}
	slices.SortFunc(groups, func(a, b []int) int { return a[0] - b[0] })
	return groups
}

// Unchanged reports whether there are shared shaders, and none is affected, lost or gained.
func (c *Comparison) Unchanged() bool {
	return c.All.Shaders > 0 && c.All.Affected+len(c.Lost)+len(c.Gained) == 0
}

func similar(a, b *Comparison) bool {
	if a.Unchanged() != b.Unchanged() || len(a.Lost) != len(b.Lost) || len(a.Gained) != len(b.Gained) {
		return false
	}
	if !near(float64(a.All.Affected), float64(b.All.Affected)) {
		return false
	}
	for _, s := range slices.Concat(a.Statistics, b.Statistics) {
		if s.Name != dualIssue && !similarChanges(a.overAffected(s.Name), b.overAffected(s.Name)) {
			return false
		}
	}
	return true
}

// overAffected returns the relative change of a statistic, as a commit message has it.
func (c *Comparison) overAffected(name string) float64 {
	i := c.Find(name)
	if i < 0 {
		return 0
	}
	switch change := c.All.Totals[i].Affected; {
	case change.Same():
		return 0
	case change.Before == 0:
		return math.Copysign(math.Inf(1), change.After)
	default:
		return change.Ratio()
	}
}

func similarChanges(x, y float64) bool {
	switch {
	case math.IsInf(x, 0), math.IsInf(y, 0):
		return x == y
	case x*y < 0:
		return max(math.Abs(x), math.Abs(y)) < negligible
	}
	return math.Abs(x-y) <= similarRatio || near(x, y)
}

func near(x, y float64) bool { return math.Abs(x-y) <= similarPart*max(math.Abs(x), math.Abs(y)) }
