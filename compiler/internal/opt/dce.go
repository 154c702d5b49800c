package opt

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// dce removes every instruction that no effect depends on, cycles of phis too.
func dce(c *context) bool {
	live := make([]bool, c.NumValues())
	var work []*ir.Value
	for v := range c.Values() {
		if v.HasEffect() {
			live[v.ID] = true
			work = append(work, v)
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		for _, a := range v.Args {
			if !live[a.ID] {
				live[a.ID] = true
				work = append(work, a)
			}
		}
	}
	progress := false
	for v := range c.Values() {
		if !live[v.ID] {
			v.Remove()
			progress = true
		}
	}
	return progress
}
