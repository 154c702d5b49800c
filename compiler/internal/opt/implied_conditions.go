package opt

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/ranges"
)

// impliedConditions makes a constant of a boolean, wherever the branches that lead
// to its use decide it. A kernel that is specialised to one row still has the code
// for a last, partial group of rows, behind such a pair of tests.
//
//	if n < i + 1 { if i >= n { a } else { b } }    becomes    if n < i + 1 { if true { a } else { b } }
func impliedConditions(c *context) bool {
	if len(c.Blocks) == 1 {
		return false
	}
	progress := false
	for id, facts := range ranges.FactsByBlock(c.Shader) {
		if facts == nil {
			continue
		}
		for v := range c.Blocks[id].Values() {
			for i, a := range v.Args {
				if a.Type != ir.Bool || a.IsConst() || v.Op == ir.OpPhi {
					continue
				}
				if holds, decided := facts.Decide(a); decided {
					v.SetArg(i, c.At(ir.Before(v)).Bool(holds))
					progress = true
				}
			}
		}
	}
	return progress
}
