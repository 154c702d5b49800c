package opt

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/rules"
)

// maxRewrites bounds the rewrites that follow from one value. Rules that settle
// need a handful.
const maxRewrites = 2000

// algebraic applies one set of rules. It visits operands before their users,
// and visits what a rule builds at once, so one sweep finds nearly everything.
//
//	(a * 1.0) + -0.0    becomes    a
func algebraic(c *context, automaton *rules.Automaton) bool {
	m := rules.NewMatcher(c.Shader)
	m.Spent = c.spent
	progress := false
	var work []*ir.Value
	var settled map[*rules.Rule]int
	for root := range c.Values() {
		if !automaton.Rewrites(root.Op) {
			continue
		}
		work = append(work, root)
		for rewrites := 0; len(work) > 0; {
			v := work[len(work)-1]
			work = work[:len(work)-1]
			if v.Block == nil || len(v.Uses) == 0 {
				continue
			}
			rule := m.Match(automaton, v)
			if rule == nil {
				continue
			}
			last := v.Prev()
			replacement := m.Build()
			if c.leaksDenormal(v, replacement) {
				for v.Prev() != last {
					v.Prev().Remove()
				}
				continue
			}
			v.ReplaceUses(replacement)
			for built := v.Prev(); built != last; built = built.Prev() {
				work = append(work, built)
			}
			v.RemoveTree()
			c.applied[rule]++
			progress = true
			rewrites++
			switch rewrites {
			case maxRewrites / 2:
				settled = maps.Clone(c.applied)
			case maxRewrites:
				panic(c.unsettled(settled))
			}
		}
	}
	return progress
}

// unsettled names the rules that have been applied since the counts were taken.
func (c *context) unsettled(counts map[*rules.Rule]int) *fault.Error {
	var names []string
	for r, n := range c.applied {
		if n > counts[r] {
			names = append(names, fmt.Sprintf("%s:%d: %s", r.File, r.Line, r.Name))
		}
	}
	if len(names) == 0 {
		return fault.Internal.Errorf("the passes never settle")
	}
	slices.Sort(names)
	return fault.Limit.Errorf("rules never settle: %s", strings.Join(names, "; "))
}
