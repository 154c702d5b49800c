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
	// Doubt, in place of the cases, says why the limit cannot be shown to hold.
	Doubt string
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

// Check returns the limits that c passes. It fails on a statistic that cannot
// be compared, since a misspelt limit must not pass for one that holds.
func Check(c *compare.Comparison, limits []Limit) (breaches []Breach, err error) {
	for _, l := range limits {
		b := Breach{Limit: l}
		if count := l.count(); count != nil {
			b.Shaders = count(c)
			b.Cases = l.countCases(c, b.Shaders)
		} else if c.All.Shaders > 0 {
			if b.Cases, err = l.statisticCases(c); err != nil {
				return nil, fmt.Errorf("%s %q: %w", strings.TrimPrefix(l.Where+": limit", ": "), l.Text, err)
			}
		}
		slices.SortStableFunc(b.Cases, func(a, b Case) int { return cmp.Compare(b.excess, a.excess) })
		switch {
		case len(b.Cases) > 0:
		case c.Before.Finished.IsZero() || c.After.Finished.IsZero():
			b.Doubt = "a run is unfinished"
		case c.All.Shaders == 0 && l.count() == nil:
			b.Doubt = "no shader compiled on both sides"
		default:
			continue
		}
		breaches = append(breaches, b)
	}
	return breaches, nil
}

// judge appends a case if a rise of delta, from base, is past the limit.
func (l *Limit) judge(cases []Case, c Case, delta, base float64) []Case {
	if c.excess = delta; l.Percent {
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

func (l *Limit) statisticCases(c *compare.Comparison) (cases []Case, err error) {
	i := slices.IndexFunc(c.Statistics, func(s compare.Statistic) bool { return compare.IsCalled(&s.Statistic)(l.Subject) })
	if i < 0 {
		if err := compare.CheckNames([]*db.Run{c.Before, c.After}, []string{l.Subject}); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("%s is in only one run, or is a hash", l.Subject)
	}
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
	return cases, nil
}
