package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// fold evaluates arithmetic whose operands are all constants, and the
// operations across lanes whose result is then the same in any wave. Where
// operands commute, it puts a constant second.
//
//	2 * 3    becomes    6
//	4 + x    becomes    x + 4
func fold(c *context) bool {
	return c.rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if len(v.Args) == 0 || !v.Args[0].IsConst() {
			return nil
		}
		if x, ok := v.Fold(); ok && (!c.Flushes(v) || !ir.IsDenormal(v.Type.Bits, x)) {
			return b.Const(v.Type, x)
		}
		if v.Has(ir.Commutative) && !v.Args[1].IsConst() {
			return b.ALU(v.Op, slices.Concat(v.Args[1:2], v.Args[:1], v.Args[2:])...)
		}
		switch v.Op {
		case ir.OpVoteAny, ir.OpVoteAll, ir.OpReadFirst, ir.OpReadLane, ir.OpShuffle, ir.OpQuadSwizzle:
			return v.Args[0]
		case ir.OpDiscardIf, ir.OpDemoteIf:
			if v.Args[0].Is(0) {
				return v.Args[0]
			}
		}
		return nil
	})
}
