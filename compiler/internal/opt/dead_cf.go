package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// deadCF removes control flow that decides nothing: an if with a constant
// condition or with two empty sides, a loop that never repeats, and a loop
// whose work nothing uses. Inside an if, its condition becomes a constant.
//
//	if false { a } else { b }    becomes    b
//	if c { f(c) }                becomes    if c { f(true) }
func deadCF(c *context) bool {
	progress := false
	unused := map[*ir.Construct]bool{}
	for _, b := range c.Blocks {
		switch {
		case b.Next == nil:
		case b.Next.IsLoop:
			unused[b.Next] = isUnusedLoop(c, b.Next)
		default:
			progress = propagateCondition(c, b.Next) || progress
		}
	}
	return c.restructure(func(construct *ir.Construct) bool {
		switch {
		case unused[construct]:
			construct.Remove()
		case construct.IsLoop:
			return inlineSinglePass(construct)
		case construct.Cond().Is(0):
			construct.Inline(&construct.Else)
		case construct.Cond().IsConst() || construct.Cond().IsUndef():
			construct.Inline(&construct.Then)
		case construct.Then.IsEmpty() && construct.Else.IsEmpty() && !construct.After.HasPhis():
			construct.Remove()
		default:
			return false
		}
		return true
	}) || progress
}

func isUnusedLoop(c *context, loop *ir.Construct) bool {
	if !loop.After.Reachable || loop.After.HasPhis() {
		return false
	}
	for _, b := range c.BlocksIn(loop) {
		for v := range b.Values() {
			if v.HasEffect() && !v.Has(ir.Terminator) ||
				slices.ContainsFunc(v.Uses, func(u ir.Use) bool { return !loop.Contains(u.User.Block) }) {
				return false
			}
		}
	}
	return true
}

func propagateCondition(c *context, branch *ir.Construct) bool {
	cond := branch.Cond()
	if cond.UsedOnce() || cond.IsConst() {
		return false
	}
	progress := false
	for _, side := range branch.Lists() {
		var known *ir.Value
		for i := len(cond.Uses) - 1; i >= 0; i-- {
			if u := cond.Uses[i]; side.First.Dominates(u.Block()) {
				if known == nil {
					known = c.At(side.First.Start()).Bool(side == &branch.Then)
				}
				u.User.SetArg(int(u.Index), known)
				progress = true
			}
		}
	}
	return progress
}

// inlineSinglePass removes a loop whose only break is at the end of its body.
func inlineSinglePass(loop *ir.Construct) bool {
	body := &loop.Body
	if !body.Last.Breaks() || countBreaks(body) > 1 {
		return false
	}
	// A phi can lack its source only in code that has just become unreachable.
	for _, join := range [][2]*ir.Block{{loop.Before, body.First}, {body.Last, loop.After}} {
		for phi := range join[1].Phis() {
			if src := phi.Source(join[0]); src != nil {
				phi.ReplaceUses(src)
			}
			phi.Remove()
		}
	}
	body.Last.Last.Remove()
	loop.Hoist(body)
	loop.Remove()
	return true
}

// countBreaks counts the breaks in l that leave the loop around it.
func countBreaks(l *ir.List) int {
	n := 0
	for c := l.First.Next; c != nil; c = c.After.Next {
		if !c.IsLoop {
			n += countBreaks(&c.Then) + countBreaks(&c.Else)
		}
	}
	if l.Last.Breaks() {
		n++
	}
	return n
}
