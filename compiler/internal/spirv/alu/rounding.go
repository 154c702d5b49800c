package alu

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// ConvertRounding translates a conversion that has a rounding mode of its own. It takes
// the neighbour of the wave's result if that lies on the wrong side of the operand.
func ConvertRounding(t *value.Table, mode spv.FPRoundingMode) *ir.Value {
	if t.In.Op != spv.OpFConvert {
		panic(fault.Unsupported.Errorf("%s with a rounding mode", t.In.Op))
	}
	x, bits := t.SSA(0), t.NumericResult().Bits
	own := spv.FPRoundingModeRTE
	if t.Shader.LaunchTruncates(bits) {
		own = spv.FPRoundingModeRTZ
	}
	if mode == own || bits >= x.Type.Bits {
		return t.Convert(ir.OpF2F, bits, x)
	}
	t.Exact = true
	narrow := t.Convert(ir.OpF2F, bits, x)
	back := t.Convert(ir.OpF2F, x.Type.Bits, narrow)
	grew := t.ALU(ir.OpFLt, t.Abs(x), t.Abs(back))
	wrong := grew
	switch mode {
	case spv.FPRoundingModeRTE:
		panic(fault.Unsupported.Errorf("a conversion to nearest even, in a shader that rounds toward zero"))
	case spv.FPRoundingModeRTP:
		wrong = t.ALU(ir.OpFLt, back, x)
	case spv.FPRoundingModeRTN:
		wrong = t.ALU(ir.OpFLt, x, back)
	}
	neighbour := t.ALU(ir.OpIAdd, narrow, t.Select(grew, t.IntLike(narrow, -1), t.IntLike(narrow, 1)))
	return flushed(t, t.Select(wrong, neighbour, narrow))
}
