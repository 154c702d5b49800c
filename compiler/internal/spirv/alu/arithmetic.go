package alu

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A Direct instruction is one IR operation.
type Direct struct {
	Op      ir.Op
	swapped bool // the operands are in the other order
	negated bool // the result is inverted, which makes it true for NaN
}

var directOps = [...]Direct{
	spv.OpFNegate: {Op: ir.OpFNeg}, spv.OpFAdd: {Op: ir.OpFAdd}, spv.OpFMul: {Op: ir.OpFMul},
	spv.OpSNegate: {Op: ir.OpINeg}, spv.OpIAdd: {Op: ir.OpIAdd}, spv.OpISub: {Op: ir.OpISub}, spv.OpIMul: {Op: ir.OpIMul},
	spv.OpUDiv: {Op: ir.OpUDiv}, spv.OpSDiv: {Op: ir.OpIDiv}, spv.OpUMod: {Op: ir.OpUMod}, spv.OpSRem: {Op: ir.OpIRem},
	spv.OpBitwiseAnd: {Op: ir.OpIAnd}, spv.OpBitwiseOr: {Op: ir.OpIOr}, spv.OpBitwiseXor: {Op: ir.OpIXor}, spv.OpNot: {Op: ir.OpINot},
	spv.OpLogicalAnd: {Op: ir.OpIAnd}, spv.OpLogicalOr: {Op: ir.OpIOr}, spv.OpLogicalNot: {Op: ir.OpINot},
	spv.OpLogicalEqual: {Op: ir.OpIEq}, spv.OpLogicalNotEqual: {Op: ir.OpINe}, spv.OpBitReverse: {Op: ir.OpBitReverse},
	spv.OpShiftLeftLogical: {Op: ir.OpIShl}, spv.OpShiftRightLogical: {Op: ir.OpUShr}, spv.OpShiftRightArithmetic: {Op: ir.OpIShr},

	spv.OpIEqual: {Op: ir.OpIEq}, spv.OpINotEqual: {Op: ir.OpINe},
	spv.OpULessThan: {Op: ir.OpULt}, spv.OpUGreaterThan: {Op: ir.OpULt, swapped: true},
	spv.OpSLessThan: {Op: ir.OpILt}, spv.OpSGreaterThan: {Op: ir.OpILt, swapped: true},
	spv.OpUGreaterThanEqual: {Op: ir.OpUGe}, spv.OpULessThanEqual: {Op: ir.OpUGe, swapped: true},
	spv.OpSGreaterThanEqual: {Op: ir.OpIGe}, spv.OpSLessThanEqual: {Op: ir.OpIGe, swapped: true},

	spv.OpFOrdEqual: {Op: ir.OpFEq}, spv.OpFUnordNotEqual: {Op: ir.OpFNe},
	spv.OpFOrdLessThan: {Op: ir.OpFLt}, spv.OpFOrdGreaterThan: {Op: ir.OpFLt, swapped: true},
	spv.OpFOrdGreaterThanEqual: {Op: ir.OpFGe}, spv.OpFOrdLessThanEqual: {Op: ir.OpFGe, swapped: true},
	spv.OpFUnordLessThan: {Op: ir.OpFGe, negated: true}, spv.OpFUnordGreaterThan: {ir.OpFGe, true, true},
	spv.OpFUnordGreaterThanEqual: {Op: ir.OpFLt, negated: true}, spv.OpFUnordLessThanEqual: {ir.OpFLt, true, true},

	spv.OpConvertFToU: {Op: ir.OpF2U}, spv.OpConvertFToS: {Op: ir.OpF2I}, spv.OpConvertSToF: {Op: ir.OpI2F}, spv.OpConvertUToF: {Op: ir.OpU2F},
	spv.OpUConvert: {Op: ir.OpU2U}, spv.OpSConvert: {Op: ir.OpI2I}, spv.OpFConvert: {Op: ir.OpF2F},
	spv.OpConvertPtrToU: {Op: ir.OpU2U}, spv.OpConvertUToPtr: {Op: ir.OpU2U},
}

// Apply translates a direct instruction whose operands start at first.
func Apply(t *value.Table, d Direct, first int) *ir.Value {
	info := d.Op.Info()
	if info.Flags&ir.Conversion != 0 {
		return t.Convert(d.Op, t.NumericResult().Bits, t.SSA(first))
	}
	args := make([]*ir.Value, 0, 3)
	for i, operand := range info.Args {
		a := t.SSA(first + i)
		if operand.Bits == 32 { // a shift count or an exponent
			a = t.Resize(operand.Kind, 32, a)
		}
		args = append(args, a)
	}
	if d.swapped {
		args[0], args[1] = args[1], args[0]
	}
	if d.negated {
		return t.Not(t.Exactly(d.Op, args...))
	}
	if d.Op == ir.OpFNeg || d.Op == ir.OpFAbs {
		return flushed(t, t.ALU(d.Op, args...))
	}
	return t.ALU(d.Op, args...)
}

// arithmetic translates the instructions that compute a scalar or a vector.
func arithmetic(t *value.Table) *ir.Value {
	op := t.In.Op
	if int(op) < len(directOps) && directOps[op].Op != ir.OpInvalid {
		return Apply(t, directOps[op], 0)
	}
	switch op {
	case spv.OpFSub:
		return t.Sub(t.SSA(0), t.SSA(1))
	case spv.OpFDiv:
		return t.Div(t.SSA(0), t.SSA(1))
	case spv.OpFMod:
		return remainder(t, ir.OpFFloor, t.SSA(0), t.SSA(1))
	case spv.OpFRem:
		return remainder(t, ir.OpFTrunc, t.SSA(0), t.SSA(1))
	case spv.OpVectorTimesScalar:
		return t.Mul(t.SSA(0), t.Scalar(1))
	case spv.OpDot:
		return t.Dot(t.SSA(0), t.SSA(1))
	case spv.OpFDot2MixAcc32VALVE:
		return t.Add(t.Dot(t.Convert(ir.OpF2F, 32, t.SSA(0)), t.Convert(ir.OpF2F, 32, t.SSA(1))), t.Scalar(2))
	case spv.OpMatrixTimesVector:
		return t.Transform(t.Matrix(0), t.SSA(1))
	case spv.OpVectorTimesMatrix:
		v, m := t.SSA(0), t.Matrix(1)
		return t.Vector(len(m), func(c int) *ir.Value { return t.Dot(v, m[c]) })
	case spv.OpAny:
		return t.Reduce(ir.OpIOr, t.SSA(0))
	case spv.OpAll:
		return t.Reduce(ir.OpIAnd, t.SSA(0))
	case spv.OpIsNan:
		return t.Exactly(ir.OpFNe, t.SSA(0), t.SSA(0))
	case spv.OpIsInf:
		return t.Exactly(ir.OpFEq, t.Exactly(ir.OpFAbs, t.SSA(0)), t.FloatLike(t.SSA(0), math.Inf(1)))
	case spv.OpFOrdNotEqual:
		return lessOrGreater(t, t.SSA(0), t.SSA(1))
	case spv.OpFUnordEqual:
		t.Exact = true
		return t.Not(lessOrGreater(t, t.SSA(0), t.SSA(1)))
	case spv.OpQuantizeToF16:
		return quantize(t, t.SSA(0))
	case spv.OpBitcast:
		return t.Bitcast(t.SSA(0), t.NumericResult().Bits)
	case spv.OpSMod:
		return signedModulo(t, t.SSA(0), t.SSA(1))
	case spv.OpBitCount:
		return t.Convert(ir.OpU2U, t.NumericResult().Bits, t.ALU(ir.OpBitCount, t.SSA(0)))
	case spv.OpBitFieldInsert:
		offset, width := t.Int32(2), t.Int32(3)
		return fieldInRange(t, insertField(t, t.SSA(0), t.SSA(1), offset, width), offset, width)
	case spv.OpBitFieldUExtract, spv.OpBitFieldSExtract:
		offset, width := t.Int32(1), t.Int32(2)
		return fieldInRange(t, extractField(t, op == spv.OpBitFieldSExtract, t.SSA(0), offset, width), offset, width)
	case spv.OpSDot, spv.OpUDot, spv.OpSUDot, spv.OpSDotAccSat, spv.OpUDotAccSat, spv.OpSUDotAccSat:
		return integerDot(t)
	}
	panic(t.In.Unsupported())
}

func remainder(t *value.Table, round ir.Op, a, b *ir.Value) *ir.Value {
	return t.Sub(a, t.Mul(b, t.ALU(round, t.Div(a, b))))
}

func lessOrGreater(t *value.Table, a, b *ir.Value) *ir.Value {
	return t.ALU(ir.OpIOr, t.ALU(ir.OpFLt, a, b), t.ALU(ir.OpFLt, b, a))
}

// quantize rounds to half precision, without denormals.
func quantize(t *value.Table, x *ir.Value) *ir.Value {
	t.Exact = !t.Reference // a driver may round either way, whatever the shader's mode
	tiny := t.ALU(ir.OpFLt, t.Abs(x), t.FloatLike(x, 0x1p-14))
	zero := t.WithInt(ir.OpIAnd, x, int64(ir.SignBit(x.Type.Bits)))
	return t.Select(tiny, t.Allow(ir.LeewayFloat, zero, zero), t.Convert(ir.OpF2F, x.Type.Bits, t.Convert(ir.OpF2F, 16, x)))
}

// Derivative translates a derivative, or the sum of two that fwidth is.
func Derivative(t *value.Table) *ir.Value {
	t.RequireQuads()
	op, x := t.In.Op, t.SSA(0)
	dx, dy := ir.OpDdxCoarse, ir.OpDdyCoarse
	if op >= spv.OpDPdxFine && op <= spv.OpFwidthFine {
		dx, dy = ir.OpDdxFine, ir.OpDdyFine
	}
	wide := t.Convert(ir.OpF2F, 32, x)
	along := func(op ir.Op) *ir.Value {
		return t.Convert(ir.OpF2F, x.Type.Bits, t.Emit(op, wide.Type, ir.Attr{}, wide))
	}
	switch op {
	case spv.OpDPdx, spv.OpDPdxFine, spv.OpDPdxCoarse:
		return along(dx)
	case spv.OpDPdy, spv.OpDPdyFine, spv.OpDPdyCoarse:
		return along(dy)
	}
	return t.Add(t.Abs(along(dx)), t.Abs(along(dy)))
}

// flushed returns the result of a negation or a magnitude, which SPIR-V counts as
// arithmetic. The optimiser drops the multiply where it makes no difference.
func flushed(t *value.Table, x *ir.Value) *ir.Value {
	if t.Shader.FlushDenormals&uint32(x.Type.Bits) == 0 {
		return x
	}
	return t.Times(x, 1)
}
