package spirv

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A direct instruction is one IR operation.
type direct struct {
	op      ir.Op
	swapped bool // the operands are in the other order
	negated bool // the result is inverted, which makes it true for NaN
}

var directOps = [...]direct{
	spv.OpFNegate: {op: ir.OpFNeg}, spv.OpFAdd: {op: ir.OpFAdd}, spv.OpFMul: {op: ir.OpFMul},
	spv.OpSNegate: {op: ir.OpINeg}, spv.OpIAdd: {op: ir.OpIAdd}, spv.OpISub: {op: ir.OpISub}, spv.OpIMul: {op: ir.OpIMul},
	spv.OpUDiv: {op: ir.OpUDiv}, spv.OpSDiv: {op: ir.OpIDiv}, spv.OpUMod: {op: ir.OpUMod}, spv.OpSRem: {op: ir.OpIRem},
	spv.OpBitwiseAnd: {op: ir.OpIAnd}, spv.OpBitwiseOr: {op: ir.OpIOr}, spv.OpBitwiseXor: {op: ir.OpIXor}, spv.OpNot: {op: ir.OpINot},
	spv.OpLogicalAnd: {op: ir.OpIAnd}, spv.OpLogicalOr: {op: ir.OpIOr}, spv.OpLogicalNot: {op: ir.OpINot},
	spv.OpLogicalEqual: {op: ir.OpIEq}, spv.OpLogicalNotEqual: {op: ir.OpINe}, spv.OpBitReverse: {op: ir.OpBitReverse},
	spv.OpShiftLeftLogical: {op: ir.OpIShl}, spv.OpShiftRightLogical: {op: ir.OpUShr}, spv.OpShiftRightArithmetic: {op: ir.OpIShr},

	spv.OpIEqual: {op: ir.OpIEq}, spv.OpINotEqual: {op: ir.OpINe},
	spv.OpULessThan: {op: ir.OpULt}, spv.OpUGreaterThan: {op: ir.OpULt, swapped: true},
	spv.OpSLessThan: {op: ir.OpILt}, spv.OpSGreaterThan: {op: ir.OpILt, swapped: true},
	spv.OpUGreaterThanEqual: {op: ir.OpUGe}, spv.OpULessThanEqual: {op: ir.OpUGe, swapped: true},
	spv.OpSGreaterThanEqual: {op: ir.OpIGe}, spv.OpSLessThanEqual: {op: ir.OpIGe, swapped: true},

	spv.OpFOrdEqual: {op: ir.OpFEq}, spv.OpFUnordNotEqual: {op: ir.OpFNe},
	spv.OpFOrdLessThan: {op: ir.OpFLt}, spv.OpFOrdGreaterThan: {op: ir.OpFLt, swapped: true},
	spv.OpFOrdGreaterThanEqual: {op: ir.OpFGe}, spv.OpFOrdLessThanEqual: {op: ir.OpFGe, swapped: true},
	spv.OpFUnordLessThan: {op: ir.OpFGe, negated: true}, spv.OpFUnordGreaterThan: {ir.OpFGe, true, true},
	spv.OpFUnordGreaterThanEqual: {op: ir.OpFLt, negated: true}, spv.OpFUnordLessThanEqual: {ir.OpFLt, true, true},

	spv.OpConvertFToU: {op: ir.OpF2U}, spv.OpConvertFToS: {op: ir.OpF2I}, spv.OpConvertSToF: {op: ir.OpI2F}, spv.OpConvertUToF: {op: ir.OpU2F},
	spv.OpUConvert: {op: ir.OpU2U}, spv.OpSConvert: {op: ir.OpI2I}, spv.OpFConvert: {op: ir.OpF2F},
	spv.OpConvertPtrToU: {op: ir.OpU2U}, spv.OpConvertUToPtr: {op: ir.OpU2U},
}

// apply translates a direct instruction whose operands start at first.
func (t *table) apply(d direct, first int) *ir.Value {
	info := d.op.Info()
	if info.Flags&ir.Conversion != 0 {
		return t.convert(d.op, t.numericResult().Bits, t.ssa(first))
	}
	args := make([]*ir.Value, 0, 3)
	for i, operand := range info.Args {
		a := t.ssa(first + i)
		if operand.Bits == 32 { // a shift count or an exponent
			a = t.resize(operand.Kind, 32, a)
		}
		args = append(args, a)
	}
	if d.swapped {
		args[0], args[1] = args[1], args[0]
	}
	if d.negated {
		return t.not(t.exactly(d.op, args...))
	}
	if d.op == ir.OpFNeg || d.op == ir.OpFAbs {
		return t.flushed(t.alu(d.op, args...))
	}
	return t.alu(d.op, args...)
}

// arithmetic translates the instructions that compute a scalar or a vector.
func (t *table) arithmetic() *ir.Value {
	op := t.in.Op
	if int(op) < len(directOps) && directOps[op].op != ir.OpInvalid {
		return t.apply(directOps[op], 0)
	}
	switch op {
	case spv.OpFSub:
		return t.sub(t.ssa(0), t.ssa(1))
	case spv.OpFDiv:
		return t.div(t.ssa(0), t.ssa(1))
	case spv.OpFMod:
		return t.remainder(ir.OpFFloor, t.ssa(0), t.ssa(1))
	case spv.OpFRem:
		return t.remainder(ir.OpFTrunc, t.ssa(0), t.ssa(1))
	case spv.OpVectorTimesScalar:
		return t.mul(t.ssa(0), t.scalar(1))
	case spv.OpDot:
		return t.dot(t.ssa(0), t.ssa(1))
	case spv.OpFDot2MixAcc32VALVE:
		return t.add(t.dot(t.convert(ir.OpF2F, 32, t.ssa(0)), t.convert(ir.OpF2F, 32, t.ssa(1))), t.scalar(2))
	case spv.OpMatrixTimesVector:
		return t.transform(t.matrix(0), t.ssa(1))
	case spv.OpVectorTimesMatrix:
		v, m := t.ssa(0), t.matrix(1)
		return t.vector(len(m), func(c int) *ir.Value { return t.dot(v, m[c]) })
	case spv.OpAny:
		return t.combine(ir.OpIOr, t.ssa(0))
	case spv.OpAll:
		return t.combine(ir.OpIAnd, t.ssa(0))
	case spv.OpIsNan:
		return t.exactly(ir.OpFNe, t.ssa(0), t.ssa(0))
	case spv.OpIsInf:
		return t.exactly(ir.OpFEq, t.exactly(ir.OpFAbs, t.ssa(0)), t.float(t.ssa(0), math.Inf(1)))
	case spv.OpFOrdNotEqual:
		return t.lessOrGreater(t.ssa(0), t.ssa(1))
	case spv.OpFUnordEqual:
		t.Exact = true
		return t.not(t.lessOrGreater(t.ssa(0), t.ssa(1)))
	case spv.OpQuantizeToF16:
		return t.quantize(t.ssa(0))
	case spv.OpBitcast:
		return t.bitcast(t.ssa(0), t.numericResult().Bits)
	case spv.OpSMod:
		return t.signedModulo(t.ssa(0), t.ssa(1))
	case spv.OpBitCount:
		return t.convert(ir.OpU2U, t.numericResult().Bits, t.alu(ir.OpBitCount, t.ssa(0)))
	case spv.OpBitFieldInsert:
		return t.insertField(t.ssa(0), t.ssa(1), t.word(2), t.word(3))
	case spv.OpBitFieldUExtract, spv.OpBitFieldSExtract:
		return t.extractField(op == spv.OpBitFieldSExtract, t.ssa(0), t.word(1), t.word(2))
	case spv.OpSDot, spv.OpUDot, spv.OpSUDot, spv.OpSDotAccSat, spv.OpUDotAccSat, spv.OpSUDotAccSat:
		return t.integerDot()
	}
	panic(t.in.unsupported())
}

func (t *table) remainder(round ir.Op, a, b *ir.Value) *ir.Value {
	return t.sub(a, t.mul(b, t.alu(round, t.div(a, b))))
}

func (t *table) lessOrGreater(a, b *ir.Value) *ir.Value {
	return t.alu(ir.OpIOr, t.alu(ir.OpFLt, a, b), t.alu(ir.OpFLt, b, a))
}

// quantize rounds to half precision, without denormals.
func (t *table) quantize(x *ir.Value) *ir.Value {
	t.Exact = true
	tiny := t.alu(ir.OpFLt, t.abs(x), t.float(x, 0x1p-14))
	zero := t.with(ir.OpIAnd, x, int64(ir.SignBit(x.Type.Bits)))
	return t.choose(tiny, zero, t.convert(ir.OpF2F, x.Type.Bits, t.convert(ir.OpF2F, 16, x)))
}

func (t *table) derivative() *ir.Value {
	t.requireStage(ir.Fragment)
	op, x := t.in.Op, t.ssa(0)
	dx, dy := ir.OpDdxCoarse, ir.OpDdyCoarse
	if op >= spv.OpDPdxFine && op <= spv.OpFwidthFine {
		dx, dy = ir.OpDdxFine, ir.OpDdyFine
	}
	wide := t.convert(ir.OpF2F, 32, x)
	along := func(op ir.Op) *ir.Value {
		return t.convert(ir.OpF2F, x.Type.Bits, t.Emit(op, wide.Type, ir.Attr{}, wide))
	}
	switch op {
	case spv.OpDPdx, spv.OpDPdxFine, spv.OpDPdxCoarse:
		return along(dx)
	case spv.OpDPdy, spv.OpDPdyFine, spv.OpDPdyCoarse:
		return along(dy)
	}
	return t.add(t.abs(along(dx)), t.abs(along(dy)))
}

// flushed returns the result of a negation or a magnitude, which SPIR-V counts as
// arithmetic. The optimiser drops the multiply where it makes no difference.
func (t *table) flushed(x *ir.Value) *ir.Value {
	if t.Shader.FlushDenormals&uint32(x.Type.Bits) == 0 {
		return x
	}
	return t.times(x, 1)
}
