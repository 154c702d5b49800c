// Package compare computes every number that a report shows.
//
// The words are Mesa's. A shader is shared if it compiled on both sides, and
// only shared shaders count in totals. It is affected if any statistic differs,
// a hash included, and helped or hurt in each statistic that has a direction.
package compare

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/shaderstat/shaderstat/db"
)

// A Comparison is the difference between two runs.
type Comparison struct {
	Before, After *db.Run

	// Statistics are those that both runs have and that have a direction, in
	// the order of a commit message.
	Statistics []Statistic
	// Unpaired names the statistics that only one run has.
	Unpaired []string
	// OneSided are the statistics that some shared shader has on one side only.
	OneSided []OneSided

	All  Group
	Apps []Group // sorted by name

	Affected []Pair // in the order of Before
	// Silent counts those of them whose code changed with no statistic moving.
	Silent int
	// Lost shaders compiled only before, and Gained ones only after. Both are
	// sorted. The other side is a failure, or nil if it was not in the corpus.
	Lost, Gained []Pair
	// NewFailures failed after, and before either compiled or were absent.
	NewFailures []Pair
	// Edited are the shared shaders whose input differs.
	Edited []Pair
	// KnownSources counts the shared shaders of which that can be told.
	KnownSources int
	// Newcomers has the run of each result that [Extend] added to Before.
	Newcomers map[db.Shader]*db.Run
	// Firings are the passes and rules that fired differently.
	Firings []Firing

	// Waves counts the shared shaders whose wave size differs.
	Waves []WaveChange

	// Selection is what narrowed the runs, and Limits are the lists of the gate that
	// judged them. A report states both, so that it can be made again.
	Selection Selection
	Limits    []string

	hashes    []Statistic
	sources   [2]sourceColumns
	verified  [2]Verification
	summaries func() []Summary
	stages    func() []Group
}

// NothingShared is why a comparison without shared shaders shows nothing.
const NothingShared = "no shader compiled on both sides"

// A Side is one of the two runs.
type Side struct {
	Name     string // "before" or "after"
	Run      *db.Run
	Verified Verification
}

// Sides returns the run before and the run after.
func (c *Comparison) Sides() [2]Side {
	return [2]Side{{"before", c.Before, c.verified[0]}, {"after", c.After, c.verified[1]}}
}

// A Statistic is one that both runs have.
type Statistic struct {
	db.Statistic
	before, after int // its positions in the runs
}

// Values returns the statistic's values in a pair, if both sides have it.
func (s *Statistic) Values(p Pair) (before, after float64, ok bool) {
	b, a := p.Before.Value(s.before), p.After.Value(s.after)
	return b.Float(), a.Float(), b != db.Missing && a != db.Missing
}

// Helps reports whether a change of the statistic by delta is for the better.
func (s *Statistic) Helps(delta float64) bool { return (delta > 0) == (s.Better == db.More) }

// A Pair is one shader in both runs.
type Pair struct {
	Before, After *db.Result
}

// Shader returns the pair's shader, whichever side has it.
func (p Pair) Shader() db.Shader { return cmp.Or(p.Before, p.After).Shader }

// A Group sums a set of shared shaders.
type Group struct {
	Name     string
	Shaders  int
	Affected int
	Totals   []Total // in the order of [Comparison.Statistics]
}

// A Total sums one statistic over the shaders of a group that have it on both sides.
type Total struct {
	Shaders  int    `json:"-"`
	All      Change `json:"all"`      // over every shader
	Affected Change `json:"affected"` // over the affected ones, even where this statistic is the same
	Helped   Part   `json:"helped"`
	Hurt     Part   `json:"hurt"`
}

// Moved reports whether any shader was helped or hurt, though they may cancel.
func (t *Total) Moved() bool { return t.Helped.Shaders+t.Hurt.Shaders > 0 }

// A Change is a number before and after.
type Change struct {
	Before float64 `json:"before"`
	After  float64 `json:"after"`
}

func (c *Change) add(before, after float64) {
	c.Before += before
	c.After += after
}

// Same reports whether the numbers are equal, but for the noise that summing
// decimals leaves.
func (c Change) Same() bool {
	return c.Before == c.After || math.Abs(c.After-c.Before) < min(1e-3, 1e-12*math.Abs(c.Before))
}

// Ratio returns the relative change, which is not finite if Before is zero.
func (c Change) Ratio() float64 { return c.After/c.Before - 1 }

// A Part is the helped or the hurt shaders of a total.
type Part struct {
	Shaders int     `json:"shaders"`
	Delta   float64 `json:"delta"` // the sum of after minus before
}

// Of returns what a total would have become had only this part changed.
func (p Part) Of(total Change) Change { return Change{total.Before, total.Before + p.Delta} }

// New compares two runs, whose results may be in any order.
func New(before, after *db.Run) *Comparison {
	c := &Comparison{Before: before, After: after, Firings: firings(before.Fired, after.Fired)}
	c.verified = [2]Verification{Verified(before), Verified(after)}
	c.summaries, c.stages = sync.OnceValue(c.summarize), sync.OnceValue(c.groupStages)
	c.pairStatistics()
	c.All.Totals = make([]Total, len(c.Statistics))
	apps := map[string]*Group{}
	for p := range pairs(before.Results, after.Results) {
		if p.After != nil && p.After.Failure != nil && (p.Before == nil || p.Before.Failure == nil) {
			c.NewFailures = append(c.NewFailures, p)
		}
		switch b, a := compiled(p.Before), compiled(p.After); {
		case b && a:
			c.include(c.group(apps, p.Before.Shader.App), p)
		case b:
			c.Lost = append(c.Lost, p)
		case a:
			c.Gained = append(c.Gained, p)
		}
	}

	c.OneSided = slices.DeleteFunc(c.OneSided, func(s OneSided) bool { return len(s.Shaders) == 0 })
	c.Apps = sorted(apps)
	for i := range c.Apps {
		c.All.merge(&c.Apps[i])
	}
	byShader := func(p, q Pair) int { return p.Shader().Compare(q.Shader()) }
	slices.SortFunc(c.Lost, byShader)
	slices.SortFunc(c.Gained, byShader)
	slices.SortFunc(c.NewFailures, byShader)
	return c
}

func compiled(r *db.Result) bool { return r != nil && r.Failure == nil }

// group returns the group that has a name, which it adds if it is new.
func (c *Comparison) group(groups map[string]*Group, name string) *Group {
	g := groups[name]
	if g == nil {
		g = &Group{Name: name, Totals: make([]Total, len(c.Statistics))}
		groups[name] = g
	}
	return g
}

func (c *Comparison) include(app *Group, p Pair) {
	affected := c.noteOneSided(p) || differs(c.Statistics, p)
	if !affected && differs(c.hashes, p) {
		affected = true
		c.Silent++
	}
	if affected {
		c.Affected = append(c.Affected, p)
	}
	c.noteWave(p)
	edited, known := c.compareSources(p)
	if known {
		c.KnownSources++
	}
	if edited {
		c.Edited = append(c.Edited, p)
	}
	c.sum(app, p, affected)
}

func (c *Comparison) sum(g *Group, p Pair, affected bool) {
	g.Shaders++
	if affected {
		g.Affected++
	}
	for i := range c.Statistics {
		s, total := &c.Statistics[i], &g.Totals[i]
		before, after, ok := s.Values(p)
		if !ok {
			continue
		}
		total.Shaders++
		total.All.add(before, after)
		if affected {
			total.Affected.add(before, after)
		}
		if before != after {
			part := &total.Hurt
			if s.Helps(after - before) {
				part = &total.Helped
			}
			part.add(Part{1, after - before})
		}
	}
}

func differs(statistics []Statistic, p Pair) bool {
	for i := range statistics {
		b, a := p.Before.Value(statistics[i].before), p.After.Value(statistics[i].after)
		if b != a && b != db.Missing && a != db.Missing {
			return true
		}
	}
	return false
}

func (p *Part) add(q Part) {
	p.Shaders += q.Shaders
	p.Delta += q.Delta
}

func (g *Group) merge(h *Group) {
	g.Shaders += h.Shaders
	g.Affected += h.Affected
	for i, from := range h.Totals {
		to := &g.Totals[i]
		to.Shaders += from.Shaders
		to.All.add(from.All.Before, from.All.After)
		to.Affected.add(from.Affected.Before, from.Affected.After)
		to.Helped.add(from.Helped)
		to.Hurt.add(from.Hurt)
	}
}
