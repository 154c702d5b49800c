package opt

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// scalarize splits what the hardware does one component at a time: arithmetic,
// derivatives and fragment inputs. A vec joins the results.
//
//	a + b    becomes    vec(a.x + b.x, a.y + b.y)
func scalarize(c *context) bool {
	return c.rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if v.Type.Comps < 2 {
			return nil
		}
		isInput := v.Op == ir.OpInterpolate || v.Op == ir.OpLoadInput && c.Stage == ir.Fragment
		if !isInput && !v.IsALU() && (!v.Has(ir.Quad) || v.Has(ir.Image)) {
			return nil
		}
		var comps [4]*ir.Value
		for i := range int(v.Type.Comps) {
			if isInput {
				comps[i] = b.Emit(v.Op, ir.Word, ir.Attr{Base: v.Base + uint32(i)}, v.Args...)
				continue
			}
			var args [3]*ir.Value
			for k, a := range v.Args {
				args[k] = b.Extract(a, i)
			}
			comps[i] = b.Emit(v.Op, v.Type.Scalar(), v.Attr, args[:len(v.Args)]...)
		}
		return b.Vec(comps[:v.Type.Comps]...)
	})
}
