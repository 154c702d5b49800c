package compare

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/db"
)

// A Firing is a pass or a rule that did not fire alike in the two runs.
type Firing struct {
	Name          string
	Before, After db.Firing
}

func (f Firing) distance() int64 {
	return max(f.After.Times-f.Before.Times, f.Before.Times-f.After.Times)
}

// firings returns the counts that differ, the largest difference first. A run
// with no counts at all is from a compiler that does not keep them.
func firings(before, after []db.Firing) []Firing {
	if len(before) == 0 || len(after) == 0 {
		return nil
	}
	both := map[string]Firing{}
	for _, f := range before {
		both[f.Name] = Firing{Name: f.Name, Before: f}
	}
	for _, f := range after {
		both[f.Name] = Firing{f.Name, both[f.Name].Before, f}
	}
	var changed []Firing
	for _, f := range both {
		if f.Before != f.After {
			changed = append(changed, f)
		}
	}
	slices.SortFunc(changed, func(a, b Firing) int {
		return cmp.Or(cmp.Compare(b.distance(), a.distance()), cmp.Compare(a.Name, b.Name))
	})
	return changed
}

// An OwnRule is a user's rule, and what became of the shared shaders in which it fired.
type OwnRule struct {
	Name  string
	Side  string
	Fired int
	// Helped and Hurt go by the number of instructions. Where several rules fire
	// in a shader, it counts for each.
	Helped, Hurt int
}

// OwnRules returns those that only one side has.
func (c *Comparison) OwnRules() (rules []OwnRule) {
	sides, instrs := c.Sides(), c.Find("Instrs")
	for i, side := range sides {
		for _, own := range side.Run.OwnRules {
			if slices.ContainsFunc(sides[1-i].Run.OwnRules, func(r db.OwnRule) bool { return r.Name == own.Name }) {
				continue
			}
			r, fired := OwnRule{Name: own.Name, Side: side.Name, Fired: len(own.FiredIn)}, map[db.Shader]bool{}
			for _, s := range own.FiredIn {
				fired[s] = true
			}
			for _, p := range c.Affected {
				if instrs < 0 || !fired[p.Shader()] {
					continue
				}
				if before, after, _ := c.Statistics[instrs].Values(p); after < before {
					r.Helped++
				} else if after > before {
					r.Hurt++
				}
			}
			rules = append(rules, r)
		}
	}
	return rules
}
