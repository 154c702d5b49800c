package opt

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// selectLimit is the most arithmetic that is run for lanes that do not need it.
// A divergent if costs about five scalar instructions and two branches.
const selectLimit = 8

// ifToSelect runs both sides of a small if, and turns its phis into selects.
//
//	if c { a = x + 1 } else { b = x * 2 }    becomes    a = x + 1; b = x * 2
//	r = phi(a, b)                                       r = select(c, a, b)
func ifToSelect(c *context) bool {
	return c.restructure(func(branch *ir.Construct) bool {
		if branch.IsLoop {
			return false
		}
		thenCost, thenOK := speculationCost(&branch.Then, nil)
		elseCost, elseOK := speculationCost(&branch.Else, nil)
		if cost := thenCost + elseCost; !thenOK || !elseOK || cost > selectLimit || cost > 0 && branch.DontFlatten {
			return false
		}
		flatten(c, branch)
		return true
	})
}

// speculationCost counts the instructions in a side, other than except. It
// reports false if they cannot, or should not, run unconditionally.
func speculationCost(side *ir.List, except *ir.Value) (cost int, ok bool) {
	if side.First != side.Last {
		return 0, false
	}
	for v := range side.First.Values() {
		switch {
		case v == except:
		case !v.Speculatable() || v.Has(ir.Image|ir.Reads):
			return 0, false
		case isDivision(v) && !v.Args[1].IsConst():
			cost += 2 * selectLimit
		case v.IsALU() && !isFree(v):
			cost += int(v.Type.Comps)
		}
	}
	return cost, true
}

// flatten replaces an if, each of whose sides is one block, with both of them.
func flatten(c *context, branch *ir.Construct) {
	b := c.At(branch.Before.End())
	for _, side := range branch.Lists() {
		for v := range side.First.Values() {
			v.MoveTo(b.Cursor)
		}
	}
	for phi := range branch.After.Phis() {
		cond := b.Splat(branch.Cond(), int(phi.Type.Comps))
		phi.Replace(b.ALU(ir.OpSelect, cond, phi.Source(branch.Then.Last), phi.Source(branch.Else.Last)))
	}
	branch.Remove()
}
