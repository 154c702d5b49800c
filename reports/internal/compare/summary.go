package compare

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Summary describes the change of a statistic with each shader counting
// alike, where a total is dominated by the largest. Changes are relative: 0.01
// is one per cent more.
type Summary struct {
	// Sample counts the shaders in which the statistic moved, but not from or to
	// zero, which has no ratio. The next three are of those.
	Sample          int
	Geomean, Median float64
	// Interval is the 95% confidence interval of Geomean, or nil if the sample
	// is of fewer than four.
	Interval *Interval
	// Overall is the geometric mean with the unmoved shaders too.
	Overall float64

	// App and Shaders, where they are not nil, make most of the movement: of the
	// sum of all changes, whatever their sign.
	App, Shaders *Share
}

// A Share is what some apps or shaders make of a statistic's movement.
type Share struct {
	Names    []string `json:"names"`
	Fraction float64  `json:"fraction"`
}

// Summaries returns one summary for each of c.Statistics. Mesa's formats have no
// use for them, so they are computed when they are first asked for.
func (c *Comparison) Summaries() []Summary { return c.summaries() }

func (c *Comparison) summarize() []Summary {
	summaries := make([]Summary, len(c.Statistics))
	var moves []Move
	for i := range c.Statistics {
		if !c.All.Totals[i].Moved() {
			continue
		}
		moves = moves[:0]
		for _, p := range c.Affected {
			if before, after, ok := c.Statistics[i].Values(p); ok && before != after {
				moves = append(moves, Move{p, Change{before, after}})
			}
		}
		s, t := &summaries[i], &c.All.Totals[i]
		s.average(moves, c.All.Shaders)
		movement := math.Abs(t.Helped.Delta) + math.Abs(t.Hurt.Delta)
		s.App, s.Shaders = c.leadingApp(i, movement), leadingShaders(moves, movement)
	}
	return summaries
}

func (s *Summary) average(moves []Move, shared int) {
	logs := make([]float64, 0, len(moves))
	for _, m := range moves {
		if m.Change.Before > 0 && m.Change.After > 0 {
			logs = append(logs, math.Log(m.Change.After/m.Change.Before))
		}
	}
	n := len(logs)
	s.Sample = n
	if n == 0 {
		return
	}
	slices.Sort(logs)
	sum := floats.Sum(logs)
	s.Geomean, s.Overall = math.Expm1(sum/float64(n)), math.Expm1(sum/float64(shared-len(moves)+n))
	s.Median = (math.Expm1(logs[(n-1)/2]) + math.Expm1(logs[n/2])) / 2
	if n >= 4 {
		i := confidence(logs)
		s.Interval = &Interval{math.Expm1(i.Low), math.Expm1(i.High)}
	}
}

// leadingApp returns the app that has over half of the movement, unless it has
// over half of the shaders too.
func (c *Comparison) leadingApp(i int, movement float64) *Share {
	for _, app := range c.Apps {
		t := &app.Totals[i]
		if f := (math.Abs(t.Helped.Delta) + math.Abs(t.Hurt.Delta)) / movement; f > 0.5 && app.Shaders*2 <= c.All.Shaders {
			return &Share{[]string{app.Name}, f}
		}
	}
	return nil
}

// leadingShaders returns the fewest shaders that have over half of the movement,
// if they are at most five, and at most a quarter of those that moved.
func leadingShaders(moves []Move, movement float64) *Share {
	few := min(5, len(moves)/4)
	var largest []Move
	for _, m := range moves {
		at, _ := slices.BinarySearchFunc(largest, m, func(a, b Move) int {
			return thenByName(cmp.Compare(math.Abs(b.delta()), math.Abs(a.delta())), a.Pair, b.Pair)
		})
		if at < few {
			largest = slices.Insert(largest, at, m)
			largest = largest[:min(len(largest), few)]
		}
	}
	share := new(Share)
	for _, m := range largest {
		share.Names = append(share.Names, m.Shader().String())
		share.Fraction += math.Abs(m.delta()) / movement
		if share.Fraction > 0.5 {
			return share
		}
	}
	return nil
}

// Stages returns a group for each stage, sorted by name.
func (c *Comparison) Stages() []Group { return c.stages() }

func (c *Comparison) groupStages() []Group {
	stages := map[string]*Group{}
	for p := range pairs(c.Before.Results, c.After.Results) {
		if compiled(p.Before) && compiled(p.After) {
			c.sum(c.group(stages, p.Before.Shader.Stage), p, differs(c.hashes, p) || differs(c.Statistics, p))
		}
	}
	return sorted(stages)
}

func sorted(groups map[string]*Group) (list []Group) {
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		list = append(list, *groups[name])
	}
	return list
}

// headlines are the statistics that a reviewer looks at first, in that order.
var headlines = []string{"Instrs", "MaxWaves", "SpillVGPRs", "Latency", "InvThroughput", "VGPRs", "SpillSGPRs", "CodeSize", "Scratch"}

// Leading names up to n statistics that moved in any of some comparisons, the most
// telling first.
func Leading(all []*Comparison, n int) (names []string) {
	for _, c := range all {
		for _, i := range c.Moved() {
			if !slices.Contains(names, c.Statistics[i].Name) {
				names = append(names, c.Statistics[i].Name)
			}
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return names[:min(n, len(names))]
}

// rank is a statistic's place among the headlines. As unsigned, an index of -1 is the last.
func rank(name string) uint { return uint(slices.Index(headlines, name)) }

// Moved returns the indices of the statistics that moved, the most telling first.
func (c *Comparison) Moved() (moved []int) {
	for i := range c.Statistics {
		if c.All.Totals[i].Moved() {
			moved = append(moved, i)
		}
	}
	place := func(i int) uint { return rank(c.Statistics[i].Name) }
	slices.SortStableFunc(moved, func(i, j int) int { return cmp.Compare(place(i), place(j)) })
	return moved
}
