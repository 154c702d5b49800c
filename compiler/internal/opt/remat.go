package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// manyConditions is how many it takes to threaten the scalar registers. Short of
// spilling, those cost no occupancy, and a repeated comparison is a plain loss.
const manyConditions = 16

// rematerialize repeats a comparison with a constant before each branch that
// tests it in another block of the same loop. A condition holds two scalar
// registers for as long as it lives, and its operand is usually live anyway.
// It leaves alone a shader that has few such conditions.
//
//	c = x < 4; if c { … }; if c { … }    becomes    if x < 4 { … }; if x < 4 { … }
func rematerialize(c *context) bool {
	var blocks []*ir.Block
	conditions := map[*ir.Value]bool{}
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
		blocks, conditions[cond] = append(blocks, block), true
	}
	if len(conditions) < manyConditions {
		return false
	}
	for _, block := range blocks {
		b, cond := c.At(block.End()), block.Next.Cond()
		b.Exact, b.For = cond.Exact, cond
		block.Last.SetArg(0, b.ALU(cond.Op, cond.Args...))
	}
	return true
}
