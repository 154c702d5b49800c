package opt

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// vertexFormats replaces the components that a vertex attribute's format does
// not have with their defaults, 0, 0, 0 and 1, so that they fold.
func vertexFormats(c *context) bool {
	return c.Stage == ir.Vertex && c.rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if v.Op != ir.OpLoadInput {
			return nil
		}
		channels, known := c.Input(v.Base / 4).Format.Channels()
		first, n := int(v.Base%4), int(v.Type.Comps)
		if !known || first+n <= channels.Count {
			return nil
		}
		var comps []*ir.Value
		if first < channels.Count {
			comps = b.Split(b.Emit(v.Op, ir.Word.Vector(channels.Count-first), v.Attr))
		}
		for len(comps) < n {
			switch {
			case first+len(comps) < 3:
				comps = append(comps, b.Word(0))
			case channels.Numeric.Kind() == ir.Float:
				comps = append(comps, b.Float(ir.Word, 1))
			default:
				comps = append(comps, b.Word(1))
			}
		}
		return b.Vec(comps...)
	})
}
