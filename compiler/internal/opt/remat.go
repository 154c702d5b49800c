package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// rematerialize repeats a comparison with a constant before each branch that
// tests it in another block of the same loop. A condition holds two scalar
// registers for as long as it lives, and its operand is usually live anyway.
//
//	c = x < 4; if c { … }; if c { … }    becomes    if x < 4 { … }; if x < 4 { … }
func rematerialize(c *context) bool {
	progress := false
	for _, block := range c.Blocks {
		if block.Next == nil || block.Next.IsLoop {
			continue
		}
		cond := block.Next.Cond()
		if !cond.IsALU() || cond.Args[0].Type == ir.Bool || variableOperands(cond) != 1 ||
			cond.Block == block || cond.Block.Loop != block.Loop || cond.UsedOnce() {
			continue
		}
		operand := cond.Args[slices.IndexFunc(cond.Args, func(a *ir.Value) bool { return !a.IsConst() })]
		if !slices.ContainsFunc(operand.Uses, func(u ir.Use) bool { return u.Block().ID >= block.ID }) {
			continue
		}
		b := c.At(block.End())
		b.Exact = cond.Exact
		block.Last.SetArg(0, b.ALU(cond.Op, cond.Args...))
		progress = true
	}
	return progress
}
