package opt

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// conditionalDiscard folds an if into the discard or demote that it guards.
//
//	if c { discard_if d }      becomes      discard_if c && d
func conditionalDiscard(c *context) bool {
	return c.Stage == ir.Fragment && c.restructure(func(branch *ir.Construct) bool {
		if branch.IsLoop {
			return false
		}
		side, other := &branch.Then, &branch.Else
		if !isKill(side.Last.Last) {
			side, other = other, side
		}
		kill := side.Last.Last
		cost, ok := speculationCost(side, kill)
		if !isKill(kill) || !ok || cost > selectLimit || !other.IsEmpty() {
			return false
		}
		b, cond := c.At(ir.Before(kill)), branch.Cond()
		if side == &branch.Else {
			cond = b.ALU(ir.OpINot, cond)
		}
		kill.SetArg(0, b.ALU(ir.OpIAnd, cond, kill.Args[0]))
		flatten(c, branch)
		return true
	})
}

func isKill(v *ir.Value) bool { return v != nil && v.IsKill() }
