package gate

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// A Breach is a limit that a comparison passed.
type Breach struct {
	Limit Limit
	// Cases are the total, or else the apps or shaders, the worst first.
	Cases []Case
	// Shaders are those that a count counted.
	Shaders []compare.Pair
	// Unmeasured, in place of the cases, says why the limit cannot be shown to hold.
	Unmeasured string
}

// A Case is a number that is past a limit.
type Case struct {
	Name string // empty for the total
	// Change is that of a statistic. For a count it is from zero.
	compare.Change
	excess float64
}

var counts = map[string]func(*compare.Comparison) []compare.Pair{
	"lost":     func(c *compare.Comparison) []compare.Pair { return c.Lost },
	"gained":   func(c *compare.Comparison) []compare.Pair { return c.Gained },
	"failed":   func(c *compare.Comparison) []compare.Pair { return c.NewFailures },
	"affected": func(c *compare.Comparison) []compare.Pair { return c.Affected },
	"edited":   func(c *compare.Comparison) []compare.Pair { return c.Edited },
}

func (l *Limit) count() func(*compare.Comparison) []compare.Pair {
	return counts[strings.ToLower(l.Subject)]
}

// Check returns the limits that c passes, or cannot be shown to keep. It fails on
// a statistic that cannot be compared, since a misspelt limit must not pass for
// one that holds.
func Check(c *compare.Comparison, limits []Limit) (breaches []Breach, err error) {
	for _, l := range limits {
		err := l.checkSubject(c)
		if err != nil {
			return nil, fmt.Errorf("%s %q: %w", strings.TrimPrefix(l.Where+": limit", ": "), l.Text, err)
		}
		b := l.measure(c)
		if len(b.Cases) == 0 {
			b.Unmeasured = l.unmeasured(c)
		}
		if len(b.Cases) > 0 || b.Unmeasured != "" {
			breaches = append(breaches, b)
		}
	}
	return breaches, nil
}

// Exceeded is like [Check], but returns only the limits that c is shown to pass.
func Exceeded(c *compare.Comparison, limits []Limit) (breaches []Breach) {
	for _, l := range limits {
		b := l.measure(c)
		if len(b.Cases) > 0 {
			breaches = append(breaches, b)
		}
	}
	return breaches
}

// statistic returns the index of the limit's in c.Statistics, or -1.
func (l *Limit) statistic(c *compare.Comparison) int {
	return slices.IndexFunc(c.Statistics, func(s compare.Statistic) bool { return compare.IsCalled(&s.Statistic)(l.Subject) })
}

// oneSided returns the shaders that have the limit's statistic on one side only.
func (l *Limit) oneSided(c *compare.Comparison) []compare.Pair {
	for _, s := range c.OneSided {
		if compare.IsCalled(&s.Statistic.Statistic)(l.Subject) {
			return s.Shaders
		}
	}
	return nil
}

func (l *Limit) checkSubject(c *compare.Comparison) error {
	if l.count() != nil || c.All.Shaders == 0 || l.statistic(c) >= 0 || l.oneSided(c) != nil {
		return nil
	}
	err := compare.CheckNames([]*db.Run{c.Before, c.After}, []string{l.Subject})
	return cmp.Or(err, fmt.Errorf("%s is in only one run, or is a hash", l.Subject))
}

func (l *Limit) measure(c *compare.Comparison) Breach {
	b := Breach{Limit: *l}
	count, i := l.count(), l.statistic(c)
	switch {
	case count != nil:
		b.Shaders = count(c)
		b.Cases = l.countCases(c, b.Shaders)
	case i >= 0:
		b.Cases = l.statisticCases(c, i)
	}
	slices.SortStableFunc(b.Cases, func(a, b Case) int { return cmp.Compare(b.excess, a.excess) })
	return b
}

// unmeasured says what keeps a limit with no cases from holding, if anything.
func (l *Limit) unmeasured(c *compare.Comparison) string {
	oneSided := l.oneSided(c)
	switch {
	case c.Before.Finished.IsZero() || c.After.Finished.IsZero():
		return "a run is unfinished"
	case c.All.Shaders == 0:
		return compare.NothingShared
	case strings.EqualFold(l.Subject, "edited") && c.KnownSources == 0:
		return "a side does not record its sources"
	case l.count() != nil:
		return ""
	case len(oneSided) > 0:
		return oneSided[0].Shader().String() + " has it on one side only"
	case c.All.Totals[l.statistic(c)].Shaders == 0:
		return "no shader has it on both sides"
	}
	return ""
}

// judge appends a case if a rise of delta, from base, is past the limit.
func (l *Limit) judge(cases []Case, c Case, delta, base float64) []Case {
	c.excess = delta
	if l.Percent {
		c.excess = delta * 100 / math.Abs(base)
	}
	// A change of just the amount holds, however its decimals were rounded.
	if delta > 0 && !c.Same() && c.excess > l.Amount*(1+1e-12) {
		return append(cases, c)
	}
	return cases
}

func (l *Limit) countCases(c *compare.Comparison, pairs []compare.Pair) (cases []Case) {
	group := func(app string) string {
		if l.Scope == PerApp {
			return app
		}
		return ""
	}
	counted, size := map[string]float64{}, map[string]float64{}
	for _, p := range pairs {
		counted[group(p.Shader().App)]++
	}
	for i := range c.Before.Results {
		size[group(c.Before.Results[i].Shader.App)]++
	}
	for _, name := range slices.Sorted(maps.Keys(counted)) {
		cases = l.judge(cases, Case{Name: name, Change: compare.Change{After: counted[name]}}, counted[name], size[name])
	}
	return cases
}

func (l *Limit) statisticCases(c *compare.Comparison, i int) (cases []Case) {
	s := &c.Statistics[i]
	judge := func(name string, change compare.Change) {
		delta := change.After - change.Before
		if l.Fall || s.Better == db.More {
			delta = -delta
		}
		cases = l.judge(cases, Case{Name: name, Change: change}, delta, change.Before)
	}
	switch l.Scope {
	case Total:
		judge("", c.All.Totals[i].All)
	case PerApp:
		for _, app := range c.Apps {
			judge(app.Name, app.Totals[i].All)
		}
	case PerShader:
		for _, p := range c.Affected {
			if before, after, ok := s.Values(p); ok && before != after {
				judge(p.Shader().String(), compare.Change{Before: before, After: after})
			}
		}
	}
	return cases
}
