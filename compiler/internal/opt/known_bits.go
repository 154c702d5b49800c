package opt

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/ranges"
)

// knownBits simplifies what range analysis decides against a constant, which a
// rule's conditions cannot say, as they each see one value.
//
//	iand local_id_x, 63      becomes local_id_x in a workgroup of 64
func knownBits(c *context) bool {
	a := ranges.New(c.Shader)
	return c.rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		switch v.Op {
		case ir.OpSysval, ir.OpUShr, ir.OpUDiv:
			if v.Type.Comps == 1 && a.Int(v).Max == 0 {
				return b.Const(v.Type, 0)
			}
		case ir.OpIAnd, ir.OpUMin, ir.OpUMod, ir.OpULt, ir.OpUGe, ir.OpILt, ir.OpIGe, ir.OpIEq, ir.OpINe:
			if v.Args[1].IsConst() {
				return againstConstant(b, v, v.Args[0], a.Int(v.Args[0]), v.Args[1].Imm)
			} else if v.Args[0].IsConst() && v.Has(ir.Commutative) {
				return againstConstant(b, v, v.Args[1], a.Int(v.Args[1]), v.Args[0].Imm)
			}
		}
		return nil
	})
}

// againstConstant simplifies v, whose operands are x, in the range r, and k.
func againstConstant(b *ir.Builder, v, x *ir.Value, r ranges.Int, k uint64) *ir.Value {
	switch v.Op {
	case ir.OpIAnd:
		if r.Mask()&^k == 0 {
			return x
		} else if r.Mask()&k == 0 {
			return b.Const(v.Type, 0)
		}
	case ir.OpUMin, ir.OpUMod:
		if r.Max < k {
			return x
		}
	default:
		// Every x compares as zero does, if all are below a k that is positive.
		if r.Max < k && k < ir.SignBit(x.Type.Bits) {
			return b.Const(v.Type, v.Eval([3]uint64{0, k}))
		}
	}
	return nil
}
