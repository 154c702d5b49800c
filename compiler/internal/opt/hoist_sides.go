package opt

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// hoistSides empties the one side of an if that control comes out of.
//
//	if c { break } else { work }      becomes      if c { break }; work
//
// Unrolling looks for exits of this shape. The back end depends on it: a wave
// may skip either side of an if, so a scalar register that is written in one
// cannot be read after it.
func hoistSides(c *context) bool {
	var sides []*ir.List
	for _, b := range c.Blocks {
		if b.Prev != nil && !b.Prev.IsLoop && len(b.Preds) == 1 {
			if side := b.Preds[0].List; !side.IsEmpty() || b.HasPhis() {
				sides = append(sides, side)
			}
		}
	}
	for _, side := range sides {
		for phi := range side.Owner.After.Phis() {
			phi.Replace(phi.Args[0])
		}
		side.Owner.Hoist(side)
	}
	if len(sides) > 0 {
		c.UpdateCFG()
	}
	return len(sides) > 0
}
