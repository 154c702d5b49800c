package compare

import (
	"cmp"
	"iter"
	"slices"

	"github.com/shaderstat/shaderstat/db"
)

// pairs yields each result of before with its partner, then the results that
// only after has.
func pairs(before, after []db.Result) iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		// The runs usually list the same shaders in the same order, and then
		// no index is needed.
		var index map[db.Shader]int
		find := func(s db.Shader, guess int) (int, bool) {
			if guess < len(after) && after[guess].Shader == s {
				return guess, true
			}
			if index == nil {
				index = make(map[db.Shader]int, len(after))
				for i := range after {
					index[after[i].Shader] = i
				}
			}
			i, ok := index[s]
			return i, ok
		}

		paired := make([]bool, len(after))
		next := 0
		for i := range before {
			p := Pair{Before: &before[i]}
			if j, ok := find(before[i].Shader, next); ok {
				p.After, paired[j], next = &after[j], true, j+1
			}
			if !yield(p) {
				return
			}
		}
		for i := range after {
			if !paired[i] && !yield(Pair{After: &after[i]}) {
				return
			}
		}
	}
}

// InputHash is RADV's hash of a pipeline and of its own settings. It differs
// between runs even where the code does not.
const InputHash = "Driver pipeline hash"

// counterpart returns the position in others of one of own, or -1. It has the same
// name, or one that Mesa has had for it in another version.
func counterpart(s db.Statistic, own, others []db.Statistic) int {
	if i := db.Position(others, s.Name); i >= 0 {
		return i
	}
	identity := db.Identity(s.Name)
	return slices.IndexFunc(others, func(t db.Statistic) bool {
		return db.Position(own, t.Name) < 0 && db.Identity(t.Name) == identity
	})
}

// pairStatistics matches the runs' statistics.
func (c *Comparison) pairStatistics() {
	before, after := c.Before.Statistics, c.After.Statistics
	c.sources = [2]sourceColumns{sourceColumnsOf(c.Before), sourceColumnsOf(c.After)}
	for i, s := range before {
		switch j := counterpart(s, before, after); {
		case s.Name == InputHash, s.Name == SourceHash:
		case j < 0 && isSparse(c.Before, i):
			c.OneSided = append(c.OneSided, OneSided{Statistic: Statistic{s, i, j}})
		case j < 0:
			c.Unpaired = append(c.Unpaired, s.Name)
		case s.Better == db.Neither || s.Kind == db.Bits:
			c.hashes = append(c.hashes, Statistic{s, i, j})
		default:
			c.Statistics = append(c.Statistics, Statistic{s, i, j})
		}
	}
	for j, s := range after {
		switch {
		case counterpart(s, after, before) >= 0, s.Name == InputHash, s.Name == SourceHash:
		case isSparse(c.After, j):
			c.OneSided = append(c.OneSided, OneSided{Statistic: Statistic{s, -1, j}})
		default:
			c.Unpaired = append(c.Unpaired, s.Name)
		}
	}
	for _, s := range slices.Concat(c.Statistics, c.hashes) {
		c.OneSided = append(c.OneSided, OneSided{Statistic: s})
	}
	if c.Before.Origin == db.FromLog {
		return // shader-db keeps the order of the log
	}
	// As unsigned, the place of an unknown statistic is after all others.
	place := func(s Statistic) uint {
		_, place := db.Describe(s.Name)
		return uint(place)
	}
	slices.SortStableFunc(c.Statistics, func(s, t Statistic) int { return cmp.Compare(place(s), place(t)) })
}

// Find returns the index in c.Statistics of a statistic, or -1.
func (c *Comparison) Find(name string) int {
	return slices.IndexFunc(c.Statistics, func(s Statistic) bool { return s.Name == name })
}
