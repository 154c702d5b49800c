package reports

import (
	"slices"

	"github.com/shaderstat/shaderstat/reports/internal/gate"
	"github.com/shaderstat/shaderstat/reports/internal/layout"
)

// A Gate is a set of limits on a comparison. The zero Gate has none.
type Gate struct {
	lists  []string // as they were written
	limits []gate.Limit
}

// ParseGate reads lists of limits, such as "Instrs>0.5%,app:VGPRs>8,lost". An
// item that starts with @ names a file of them. See docs/gate.md.
func ParseGate(lists ...string) (g Gate, err error) {
	for _, list := range lists {
		limits, err := gate.Parse(list)
		if err != nil {
			return Gate{}, err
		}
		g.limits = append(g.limits, limits...)
	}
	g.lists = lists
	return g, nil
}

// Judge returns a line for each limit of g that the comparison passes, and so
// none if the gate holds. Reports that are written afterwards have these lines
// too. It fails on a limit whose statistic the runs do not share, and like
// [Comparison.CheckPaired] whatever the limits are.
func (c *Comparison) Judge(g Gate) (breaches []string, err error) {
	if err := c.CheckPaired(); err != nil {
		return nil, err
	}
	found, err := gate.Check(c.c, g.limits)
	if err != nil {
		return nil, err
	}
	// The baseline's own shaders are judged alone too, so that a growing corpus dilutes no regression.
	if c.baseline != nil {
		holding := slices.DeleteFunc(slices.Clone(g.limits), func(l gate.Limit) bool {
			return slices.ContainsFunc(found, func(b gate.Breach) bool { return b.Limit == l })
		})
		found = append(found, gate.Exceeded(Compare(c.baseline, c.c.After).c, holding)...)
	}
	for _, b := range found {
		breaches = append(breaches, layout.Breach(b))
	}
	c.breaches, c.c.Limits = breaches, g.lists
	return breaches, nil
}
