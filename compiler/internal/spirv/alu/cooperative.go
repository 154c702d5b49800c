package alu

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// eachElement translates arithmetic on cooperative matrices, which each lane does on its own
// elements.
func eachElement(t *value.Table) value.Value {
	ty := t.ResultType()
	return t.Assemble(ty, func(i int) value.Value {
		element := func(operand int) *ir.Value {
			m := t.Arg(operand)
			if !m.Type.Cooperative || m.Type.Use != ty.Use {
				panic(fault.Unsupported.Errorf("%s that changes the use of a cooperative matrix", t.In.Op))
			}
			return t.Numeric(m.Parts[i])
		}
		return value.Value{SSA: onElement(t, ty.Elem, element)}
	})
}

func onElement(t *value.Table, result *value.Type, element func(operand int) *ir.Value) *ir.Value {
	switch op := t.In.Op; op {
	case spv.OpBitcast:
		return element(0)
	case spv.OpFSub:
		return t.Sub(element(0), element(1))
	case spv.OpFDiv:
		return t.Div(element(0), element(1))
	case spv.OpMatrixTimesScalar:
		if result.Kind == ir.Float {
			return t.Mul(element(0), t.Scalar(1))
		}
		return t.ALU(ir.OpIMul, element(0), t.Scalar(1))
	case spv.OpFNegate:
		return flushed(t, t.Neg(element(0)))
	case spv.OpSNegate:
		return t.ALU(ir.OpINeg, element(0))
	case spv.OpFAdd, spv.OpFMul, spv.OpIAdd, spv.OpISub, spv.OpIMul, spv.OpUDiv, spv.OpSDiv:
		return t.ALU(directOps[op].Op, element(0), element(1))
	case spv.OpConvertFToU, spv.OpConvertFToS, spv.OpConvertSToF, spv.OpConvertUToF, spv.OpUConvert, spv.OpSConvert, spv.OpFConvert:
		return t.Convert(directOps[op].Op, result.SSA.Bits, element(0))
	}
	panic(t.In.Unsupported())
}
