package opt

import (
	"math/bits"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// shrinkVectors narrows a load or a phi to the range of components that is used.
//
//	v = load 32x4 [p]; f(v.y, v.z)    becomes    v = load 32x2 [p] base=4; f(v.x, v.y)
func shrinkVectors(c *context) bool {
	progress := false
	for _, v := range slices.Backward(slices.Collect(c.Values())) {
		if v.Type.Comps < 2 || v.HasEffect() || len(v.Uses) == 0 {
			continue
		}
		used := v.UsedComponents()
		first, end := bits.TrailingZeros8(used), bits.Len8(used)
		if end-first == int(v.Type.Comps) {
			continue
		}
		b, attr := c.At(ir.After(v)), v.Attr
		var narrow *ir.Value
		switch {
		case v.Op == ir.OpPhi:
			narrow = narrowPhi(c, v, []int{0, 1, 2, 3}[first:end])
		case v.Op == ir.OpLoadInput:
			attr.Base += uint32(first)
		case v.IsLoad():
			attr.Base += v.Type.Vector(first).Bytes()
		default:
			continue
		}
		if narrow == nil {
			narrow = b.Emit(v.Op, v.Type.Vector(end-first), attr, v.Args...)
		}
		comps := slices.Repeat([]*ir.Value{b.Undef(v.Type.Scalar())}, int(v.Type.Comps))
		copy(comps[first:], b.Split(narrow))
		v.Replace(b.Vec(comps...))
		progress = true
	}
	return progress
}
