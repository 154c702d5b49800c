package compare

import (
	"cmp"
	"math"
	"slices"

	"github.com/shaderstat/shaderstat/db"
)

// An Order says which changes of a statistic are the largest.
type Order int

// The orders. The first three are those of fossil-db's lists.
const (
	Relative Order = iota
	Absolute
	// RelativeSmall is Relative over the size of the code, which finds the
	// shaders that are easiest to study.
	RelativeSmall
	// Percentage is by the change as reports print it.
	Percentage
	// Smallest is by the size of the code alone.
	Smallest
)

// Rank returns the shaders helped and hurt in c.Statistics[i], the largest
// change first and equal ones by name.
func (c *Comparison) Rank(i int, order Order) (helped, hurt []Move) {
	s := &c.Statistics[i]
	for _, p := range c.Affected {
		switch before, after, ok := s.Values(p); {
		case !ok || before == after:
		case s.Helps(after - before):
			helped = append(helped, Move{p, Change{before, after}})
		default:
			hurt = append(hurt, Move{p, Change{before, after}})
		}
	}
	codeSize := c.codeSize()
	weight := func(m Move) float64 {
		// Mesa's script divides by the value after, so halving ranks with doubling.
		relative := math.Abs(m.Change.Before/max(m.Change.After, 0.0001) - 1)
		switch order {
		case Absolute:
			return math.Abs(m.delta())
		case Percentage:
			return math.Abs(m.Ratio())
		case Smallest:
			return -codeSize(m.Pair)
		case RelativeSmall:
			return relative / codeSize(m.Pair)
		}
		return relative
	}
	for _, moves := range [...][]Move{helped, hurt} {
		slices.SortFunc(moves, func(a, b Move) int { return thenByName(cmp.Compare(weight(b), weight(a)), a.Pair, b.Pair) })
	}
	return helped, hurt
}

// BySize returns the affected shaders, the smallest first.
func (c *Comparison) BySize() []Pair {
	codeSize := c.codeSize()
	return slices.SortedFunc(slices.Values(c.Affected), func(p, q Pair) int { return thenByName(cmp.Compare(codeSize(p), codeSize(q)), p, q) })
}

func thenByName(order int, p, q Pair) int {
	if order != 0 {
		return order
	}
	return p.Shader().Compare(q.Shader())
}

// codeSize measures a shader by its larger side, in bytes or else in instructions.
func (c *Comparison) codeSize() func(Pair) float64 {
	i := c.Find("CodeSize")
	if i < 0 {
		i = c.Find("Instrs")
	}
	return func(p Pair) float64 {
		if i >= 0 {
			if before, after, ok := c.Statistics[i].Values(p); ok {
				return max(before, after, 1)
			}
		}
		return math.MaxInt32
	}
}

// Extremes returns the results that have the i'th statistic of a run, the worst
// or the best first. Equal ones keep their order.
func Extremes(r *db.Run, i int, worst bool) (results []*db.Result) {
	for j := range r.Results {
		if r.Results[j].Value(i) != db.Missing {
			results = append(results, &r.Results[j])
		}
	}
	slices.SortStableFunc(results, func(a, b *db.Result) int {
		if worst != (r.Statistics[i].Better == db.More) {
			a, b = b, a
		}
		return cmp.Compare(a.Value(i).Float(), b.Value(i).Float())
	})
	return results
}
