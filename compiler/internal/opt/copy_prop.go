package opt

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// copyProp makes movs and vecs read from where their components are defined,
// and removes those that then change nothing.
//
//	%v = vec %a, %b
//	%y = mov %v .y      becomes %b
func copyProp(c *context) bool {
	return c.rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if !v.IsMov() && !v.IsVec() {
			return nil
		}
		whole, _ := v.Component(0)
		for i := range int(v.Type.Comps) {
			if def, comp := v.Component(i); def != whole || comp != i || def.Type != v.Type {
				whole = nil
			}
		}
		switch {
		case whole != nil:
			return whole
		case v.IsMov() && (v.Type.Comps > 1 || v.Args[0].IsMov() || v.Args[0].IsVec()):
			return b.Vec(b.Split(v)...)
		}
		return nil
	})
}
