package opt

import (
	"math"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// scaleResults prepares the products that fusion has left for the back end,
// which can have an instruction scale its own result. That loses the sign of a
// zero, and the IR must say so.
//
//	fmul %x, 2.0      becomes ffma %x, 2.0, 0.0
func scaleResults(c *context) bool {
	return c.KeepDenormals&32 == 0 && c.rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if v.Op != ir.OpFMul || v.Type != ir.Word || v.Exact || !v.Args[1].IsConst() {
			return nil
		}
		x, factor := v.Args[0], ir.FloatValue(32, v.Args[1].Imm)
		size := math.Abs(factor)
		if size != 2 && size != 4 && size != 0.5 || !x.UsedOnce() || !slices.Contains(scalable, x.Op) {
			return nil
		}
		if factor > 0 {
			return b.ALU(ir.OpFFma, x, v.Args[1], b.Word(0))
		}
		if slices.ContainsFunc(v.Uses, func(u ir.Use) bool { return !slices.Contains(negating, u.User.Op) }) {
			return nil
		}
		return b.ALU(ir.OpFNeg, b.ALU(ir.OpFFma, x, b.Float(ir.Word, size), b.Word(0)))
	})
}

// negating lists operations that take the negation of an operand for nothing.
var negating = []ir.Op{ir.OpFAdd, ir.OpFMul, ir.OpFFma}

// scalable lists the operations that are one instruction with a float result.
var scalable = []ir.Op{
	ir.OpFAdd, ir.OpFMul, ir.OpFFma, ir.OpFMin, ir.OpFMax, ir.OpFFloor, ir.OpFCeil, ir.OpFTrunc, ir.OpFRound, ir.OpFFract,
	ir.OpFRcp, ir.OpFRsq, ir.OpFSqrt, ir.OpFExp2, ir.OpFLog2, ir.OpFSin, ir.OpFCos, ir.OpI2F, ir.OpU2F,
}
