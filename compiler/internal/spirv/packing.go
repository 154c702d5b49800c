package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

func (t *table) packing(op spv.GLSL, x *ir.Value) *ir.Value {
	switch op {
	case spv.GLSLPackDouble2x32:
		return t.bitcast(x, 64)
	case spv.GLSLUnpackDouble2x32:
		return t.bitcast(x, 32)
	case spv.GLSLPackHalf2x16:
		return t.bitcast(t.convert(ir.OpF2F, 16, x), 32)
	case spv.GLSLUnpackHalf2x16:
		return t.convert(ir.OpF2F, 32, t.bitcast(x, 16))
	case spv.GLSLPackSnorm4x8, spv.GLSLPackSnorm2x16:
		return t.packNormalized(t.alu(ir.OpFMin, t.alu(ir.OpFMax, x, t.float(x, -1)), t.float(x, 1)), true)
	case spv.GLSLPackUnorm4x8, spv.GLSLPackUnorm2x16:
		return t.packNormalized(t.alu(ir.OpFSat, x), false)
	}
	n := int(t.numericResult().Comps)
	if op == spv.GLSLUnpackUnorm4x8 || op == spv.GLSLUnpackUnorm2x16 {
		return t.times(t.convert(ir.OpU2F, 32, t.fields(x, n, false)), 1/float64(ir.Ones(uint8(32/n))))
	}
	scaled := t.times(t.convert(ir.OpI2F, 32, t.fields(x, n, true)), 1/float64(ir.Ones(uint8(32/n-1))))
	return t.alu(ir.OpFMax, scaled, t.float(scaled, -1))
}

// packNormalized packs components that are already clamped into one word.
func (t *table) packNormalized(x *ir.Value, signed bool) *ir.Value {
	width := 32 / x.Type.Comps
	op, scale := ir.OpF2U, ir.Ones(width)
	if signed {
		op, scale = ir.OpF2I, scale>>1
	}
	fields := t.convert(op, 32, t.alu(ir.OpFRound, t.times(x, float64(scale))))
	if signed {
		fields = t.with(ir.OpIAnd, fields, int64(ir.Ones(width)))
	}
	return t.combine(ir.OpIOr, t.vector(int(x.Type.Comps), func(c int) *ir.Value {
		return t.shift(ir.OpIShl, t.extract(fields, c), c*int(width))
	}))
}
