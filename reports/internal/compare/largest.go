package compare

import (
	"cmp"
	"math"
	"slices"
)

// Size is how far a number moved, relative to where it was. From zero, it is infinite.
func (c Change) Size() float64 {
	if c.Same() {
		return 0
	}
	return math.Abs(c.Ratio())
}

// Largest returns the indices of the comparable statistics whose totals got better,
// and of those that got worse, each with the largest change first.
func (c *Comparison) Largest() (better, worse []int) { return c.largestIn(&c.All) }

func (c *Comparison) largestIn(g *Group) (better, worse []int) {
	moved := c.Moved()
	slices.SortStableFunc(moved, func(i, j int) int { return cmp.Compare(g.Totals[j].All.Size(), g.Totals[i].All.Size()) })
	for _, i := range moved {
		switch total := g.Totals[i].All; {
		case total.Same() || !c.Comparable(i):
		case c.Statistics[i].Helps(total.After - total.Before):
			better = append(better, i)
		default:
			worse = append(worse, i)
		}
	}
	return better, worse
}

// Notable is [Comparison.Moved] for a reader who sees only the first few: the most
// telling statistic, the largest losses and gains, and then the rest.
func (c *Comparison) Notable() (order []int) {
	moved := c.Moved()
	better, worse := c.Largest()
	for _, i := range slices.Concat(moved[:min(len(moved), 1)], worse[:min(len(worse), 4)], better[:min(len(better), 3)], moved) {
		if !slices.Contains(order, i) {
			order = append(order, i)
		}
	}
	return order
}

// NotableIn is like [Comparison.Notable] for one app, and begins with the most telling
// statistic, the app's largest loss and its largest gain.
func (c *Comparison) NotableIn(app *Group) (order []int) {
	notable := c.Notable()
	better, worse := c.largestIn(app)
	for _, i := range slices.Concat(notable[:min(len(notable), 1)], worse[:min(len(worse), 1)], better[:min(len(better), 1)], worse, better, notable) {
		if app.Totals[i].Moved() && !slices.Contains(order, i) {
			order = append(order, i)
		}
	}
	return order
}

// MovedApps returns the apps that have an affected shader, first those in which the
// most telling statistic moved furthest.
func (c *Comparison) MovedApps() []Group {
	apps := slices.DeleteFunc(slices.Clone(c.Apps), func(g Group) bool { return g.Affected == 0 })
	if moved := c.Moved(); len(moved) > 0 {
		slices.SortStableFunc(apps, func(a, b Group) int { return cmp.Compare(b.Totals[moved[0]].All.Size(), a.Totals[moved[0]].All.Size()) })
	}
	return apps
}

// Top returns the first n of each list that [Comparison.Rank] has by [Percentage],
// without sorting the rest.
func (c *Comparison) Top(i, n int) (helped, hurt []Move) {
	s := &c.Statistics[i]
	keep := func(list []Move, m Move) []Move {
		at, _ := slices.BinarySearchFunc(list, m, func(a, b Move) int { return thenByName(cmp.Compare(b.Size(), a.Size()), a.Pair, b.Pair) })
		if at >= n {
			return list
		}
		list = slices.Insert(list, at, m)
		return list[:min(len(list), n)]
	}
	for _, p := range c.Affected {
		switch before, after, ok := s.Values(p); {
		case !ok || before == after:
		case s.Helps(after - before):
			helped = keep(helped, Move{p, Change{before, after}})
		default:
			hurt = keep(hurt, Move{p, Change{before, after}})
		}
	}
	return helped, hurt
}

// Precedence is low for the statistics that a reviewer looks at first.
func Precedence(name string) uint { return rank(name) }
