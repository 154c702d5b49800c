package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// dce removes every instruction that no effect depends on, cycles of phis too.
//
//	loop { i = phi(0, i+1); work }    becomes    loop { work }
func dce(c *context) bool {
	live := make([]bool, c.NumValues())
	// Going backwards meets a value after its users, unless those are a loop's
	// phis. What they keep alive is marked afterwards.
	c.room = slices.Grow(c.room[:0], c.NumValues())
	unneeded := c.room
	var late []*ir.Value
	for _, b := range slices.Backward(c.Blocks) {
		for v := range b.Backward() {
			if !live[v.ID] && !v.HasEffect() {
				unneeded = append(unneeded, v)
				continue
			}
			live[v.ID] = true
			if v.Op == ir.OpPhi && b.IsLoopHeader() {
				late = append(late, v)
				live[v.Source(b.List.Owner.Before).ID] = true
				continue
			}
			for _, a := range v.Args {
				live[a.ID] = true
			}
		}
	}
	for len(late) > 0 {
		v := late[len(late)-1]
		late = late[:len(late)-1]
		for _, a := range v.Args {
			if !live[a.ID] {
				live[a.ID], late = true, append(late, a)
			}
		}
	}
	progress := false
	for _, v := range unneeded {
		if !live[v.ID] {
			v.Remove()
			progress = true
		}
	}
	return progress
}
