package interp

import (
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// isConstantRead reports whether v reads through a descriptor what the shader has
// promised not to write.
func isConstantRead(v *ir.Value) bool {
	return v.Res != nil && (v.IsLoad() || v.Op == ir.OpImageLoad) && !v.ReadsMutable()
}

// hasAliases reports whether a shader writes to a binding that it also reads as
// constant, as it may in a heap. Random indices can then break its promise, and a
// compiler may move such a read to either side of the write. So the shader is run
// twice, and the second run takes what the first one wrote to be undefined.
func hasAliases(s *ir.Shader) bool {
	type binding struct{ set, number uint32 }
	written, constant := map[binding]bool{}, map[binding]bool{}
	for v := range s.Values() {
		if v.Res == nil {
			continue
		}
		b := binding{v.Res.Set, v.Res.Binding}
		written[b] = written[b] || v.Has(ir.Writes)
		constant[b] = constant[b] || isConstantRead(v)
		if written[b] && constant[b] {
			return true
		}
	}
	return false
}

// changes reports whether the run may have written any of some bytes.
func (r *Run) changes(key device.Key, address uint64, size int) bool {
	for _, m := range r.shadow(key).marks(address, size) {
		if m.size != 0 {
			return true
		}
	}
	return r.clobbered[regionOfKey(key)] != 0
}
