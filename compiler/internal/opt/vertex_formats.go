package opt

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// vertexFormats makes each read of a vertex attribute load all that its format
// has, so that reads of different components become one fetch. The components
// that the format lacks become their defaults, 0, 0, 0 and 1.
//
//	x = input.x; w = input.w    becomes    x = input.xy.x; w = 1.0      (for a format with two)
func vertexFormats(c *context) bool {
	return c.FirstStage() == ir.Vertex && c.rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if v.Op != ir.OpLoadInput {
			return nil
		}
		format := c.Input(v.Base / 4).Format
		channels, known := format.Channels()
		first, n := int(v.Base%4), int(v.Type.Comps)
		if !known && format != 0 || first == 0 && n == channels.Count {
			return nil
		}
		one := b.Word(1)
		if channels.Numeric.Kind() == ir.Float {
			one = b.Float(ir.Word, 1)
		}
		comps := append(b.Split(b.Const(ir.Word.Vector(3), 0)), one)
		if known {
			copy(comps, b.Split(b.Emit(v.Op, ir.Word.Vector(channels.Count), ir.Attr{Base: v.Base &^ 3})))
		}
		return b.Vec(comps[first:][:n]...)
	})
}
