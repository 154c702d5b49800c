package glsl

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

func packing(t *value.Table, op spv.GLSL, x *ir.Value) *ir.Value {
	switch op {
	case spv.GLSLPackDouble2x32:
		return t.Bitcast(x, 64)
	case spv.GLSLUnpackDouble2x32:
		return t.Bitcast(x, 32)
	case spv.GLSLPackHalf2x16:
		return t.Bitcast(t.Convert(ir.OpF2F, 16, x), 32)
	case spv.GLSLUnpackHalf2x16:
		return t.Convert(ir.OpF2F, 32, t.Bitcast(x, 16))
	case spv.GLSLPackSnorm4x8, spv.GLSLPackSnorm2x16:
		return packNormalized(t, t.ALU(ir.OpFMin, t.ALU(ir.OpFMax, x, t.FloatLike(x, -1)), t.FloatLike(x, 1)), true)
	case spv.GLSLPackUnorm4x8, spv.GLSLPackUnorm2x16:
		return packNormalized(t, t.ALU(ir.OpFSat, x), false)
	}
	n := int(t.NumericResult().Comps)
	if op == spv.GLSLUnpackUnorm4x8 || op == spv.GLSLUnpackUnorm2x16 {
		return over(t, t.Convert(ir.OpU2F, 32, t.Fields(x, n, false)), ir.Ones(uint8(32/n)))
	}
	scaled := over(t, t.Convert(ir.OpI2F, 32, t.Fields(x, n, true)), ir.Ones(uint8(32/n-1)))
	return t.ALU(ir.OpFMax, scaled, t.FloatLike(scaled, -1))
}

// over divides floats by a constant.
func over(t *value.Table, x *ir.Value, divisor uint64) *ir.Value {
	const divisionULPs = 2.5
	return t.Roughly(t.Times(x, 1/float64(divisor)), (divisionULPs+1)*t.ULP(x))
}

// packNormalized packs components that are already clamped into one word.
func packNormalized(t *value.Table, x *ir.Value, signed bool) *ir.Value {
	width := 32 / x.Type.Comps
	op, scale := ir.OpF2U, ir.Ones(width)
	if signed {
		op, scale = ir.OpF2I, scale>>1
	}
	fields := t.Convert(op, 32, t.Round(t.Times(x, float64(scale))))
	if signed {
		fields = t.WithInt(ir.OpIAnd, fields, int64(ir.Ones(width)))
	}
	return t.Reduce(ir.OpIOr, t.Vector(int(x.Type.Comps), func(c int) *ir.Value {
		return t.Shift(ir.OpIShl, t.Extract(fields, c), c*int(width))
	}))
}
