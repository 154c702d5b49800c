package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// flushDepth bounds the search through signs and selects.
const flushDepth = 4

// leaksDenormal reports whether putting w in v's place could let out a denormal
// that v would have flushed, as taking x for x * 1.0 does if x is loaded and the
// product stored.
func (c *context) leaksDenormal(v, w *ir.Value) bool {
	return c.Flushes(v) && c.mayBeDenormal(w, flushDepth) && c.showsDenormal(v, flushDepth)
}

func (c *context) mayBeDenormal(v *ir.Value, depth int) bool {
	switch {
	case v.IsConst():
		return ir.IsDenormal(v.Type.Bits, v.Imm)
	case depth > 0 && (v.Op == ir.OpFNeg || v.Op == ir.OpFAbs):
		return c.mayBeDenormal(v.Args[0], depth-1)
	case depth > 0 && v.Op == ir.OpSelect:
		return c.mayBeDenormal(v.Args[1], depth-1) || c.mayBeDenormal(v.Args[2], depth-1)
	}
	return !c.Flushes(v)
}

// showsDenormal reports whether v goes anywhere but into float arithmetic, which
// flushes its operands too.
func (c *context) showsDenormal(v *ir.Value, depth int) bool {
	return slices.ContainsFunc(v.Uses, func(u ir.Use) bool {
		if op := u.User.Op; op == ir.OpFNeg || op == ir.OpFAbs || op == ir.OpSelect {
			return depth == 0 || c.showsDenormal(u.User, depth-1)
		}
		return !u.User.IsALU() || u.User.Op.Info().Args[u.Index].Kind != ir.Float
	})
}
