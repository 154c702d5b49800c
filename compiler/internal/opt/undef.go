package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// propagateUndef picks the value for an undef that leaves the least work: the
// other choice of a select, whatever the destination of a store already holds,
// and zero in arithmetic, where folding takes over.
//
//	select(c, a, undef)    becomes    a
func propagateUndef(c *context) bool {
	return c.rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		first := slices.IndexFunc(v.Args, (*ir.Value).IsUndef)
		switch {
		case first < 0:
			return nil
		case v.IsMov() || v.IsVec():
			if !slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return !a.IsUndef() }) {
				return b.Undef(v.Type)
			}
		case v.Op == ir.OpSelect && first == 1:
			return v.Args[2]
		case v.Op == ir.OpSelect:
			return v.Args[1]
		case v.IsALU():
			args := slices.Clone(v.Args)
			args[first] = b.Const(args[first].Type, 0)
			return b.Emit(v.Op, v.Type, v.Attr, args...)
		case v.IsStore() || v.Op == ir.OpStoreOutput || v.Op == ir.OpStoreVar:
			if v.Data().IsUndef() && v.Access&ir.Volatile == 0 {
				return v.Data()
			}
		}
		return nil
	})
}
