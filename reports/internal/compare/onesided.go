package compare

import (
	"slices"

	"github.com/shaderstat/shaderstat/db"
)

// A OneSided statistic is one that some shared shaders have on one side only.
// That makes them affected. Totals leave those values out, since nothing says
// that the absent ones are zero.
type OneSided struct {
	Statistic
	Shaders []Pair
}

// isSparse reports whether a shader that compiled lacks a statistic of its run.
// If none does, its absence from another run is a trait of that run's compiler.
func isSparse(r *db.Run, statistic int) bool {
	return slices.ContainsFunc(r.Results, func(result db.Result) bool {
		return result.Failure == nil && result.Value(statistic) == db.Missing
	})
}

// noteOneSided reports whether a shared shader has a statistic on one side only.
func (c *Comparison) noteOneSided(p Pair) (found bool) {
	for i := range c.OneSided {
		s := &c.OneSided[i]
		if (p.Before.Value(s.before) == db.Missing) != (p.After.Value(s.after) == db.Missing) {
			s.Shaders = append(s.Shaders, p)
			found = true
		}
	}
	return found
}
