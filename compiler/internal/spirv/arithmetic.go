package spirv

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A direct instruction is one IR operation.
type direct struct {
	op      ir.Op
	swapped bool // the operands are in the other order
	negated bool // the result is inverted, which makes it true for NaN
}

var directOps = [...]direct{
	opFNegate: {op: ir.OpFNeg}, opFAdd: {op: ir.OpFAdd}, opFMul: {op: ir.OpFMul},
	opSNegate: {op: ir.OpINeg}, opIAdd: {op: ir.OpIAdd}, opISub: {op: ir.OpISub}, opIMul: {op: ir.OpIMul},
	opUDiv: {op: ir.OpUDiv}, opSDiv: {op: ir.OpIDiv}, opUMod: {op: ir.OpUMod}, opSRem: {op: ir.OpIRem},
	opBitwiseAnd: {op: ir.OpIAnd}, opBitwiseOr: {op: ir.OpIOr}, opBitwiseXor: {op: ir.OpIXor}, opNot: {op: ir.OpINot},
	opLogicalAnd: {op: ir.OpIAnd}, opLogicalOr: {op: ir.OpIOr}, opLogicalNot: {op: ir.OpINot},
	opLogicalEqual: {op: ir.OpIEq}, opLogicalNotEqual: {op: ir.OpINe}, opBitReverse: {op: ir.OpBitReverse},
	opShiftLeftLogical: {op: ir.OpIShl}, opShiftRightLogical: {op: ir.OpUShr}, opShiftRightArithmetic: {op: ir.OpIShr},

	opIEqual: {op: ir.OpIEq}, opINotEqual: {op: ir.OpINe},
	opULessThan: {op: ir.OpULt}, opUGreaterThan: {op: ir.OpULt, swapped: true},
	opSLessThan: {op: ir.OpILt}, opSGreaterThan: {op: ir.OpILt, swapped: true},
	opUGreaterThanEqual: {op: ir.OpUGe}, opULessThanEqual: {op: ir.OpUGe, swapped: true},
	opSGreaterThanEqual: {op: ir.OpIGe}, opSLessThanEqual: {op: ir.OpIGe, swapped: true},

	opFOrdEqual: {op: ir.OpFEq}, opFUnordNotEqual: {op: ir.OpFNe},
	opFOrdLessThan: {op: ir.OpFLt}, opFOrdGreaterThan: {op: ir.OpFLt, swapped: true},
	opFOrdGreaterThanEqual: {op: ir.OpFGe}, opFOrdLessThanEqual: {op: ir.OpFGe, swapped: true},
	opFUnordLessThan: {op: ir.OpFGe, negated: true}, opFUnordGreaterThan: {ir.OpFGe, true, true},
	opFUnordGreaterThanEqual: {op: ir.OpFLt, negated: true}, opFUnordLessThanEqual: {ir.OpFLt, true, true},

	opConvertFToU: {op: ir.OpF2U}, opConvertFToS: {op: ir.OpF2I}, opConvertSToF: {op: ir.OpI2F}, opConvertUToF: {op: ir.OpU2F},
	opUConvert: {op: ir.OpU2U}, opSConvert: {op: ir.OpI2I}, opFConvert: {op: ir.OpF2F},
	opConvertPtrToU: {op: ir.OpU2U}, opConvertUToPtr: {op: ir.OpU2U},
}

// apply translates a direct instruction whose operands start at first.
func (t *translator) apply(d direct, first int) *ir.Value {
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
func (t *translator) arithmetic() *ir.Value {
	op := t.in.op
	if int(op) < len(directOps) && directOps[op].op != ir.OpInvalid {
		return t.apply(directOps[op], 0)
	}
	switch op {
	case opFSub:
		return t.sub(t.ssa(0), t.ssa(1))
	case opFDiv:
		return t.div(t.ssa(0), t.ssa(1))
	case opFMod:
		return t.remainder(ir.OpFFloor, t.ssa(0), t.ssa(1))
	case opFRem:
		return t.remainder(ir.OpFTrunc, t.ssa(0), t.ssa(1))
	case opVectorTimesScalar:
		return t.mul(t.ssa(0), t.scalar(1))
	case opDot:
		return t.dot(t.ssa(0), t.ssa(1))
	case opFDot2MixAcc32VALVE:
		return t.add(t.dot(t.convert(ir.OpF2F, 32, t.ssa(0)), t.convert(ir.OpF2F, 32, t.ssa(1))), t.scalar(2))
	case opMatrixTimesVector:
		return t.transform(t.matrix(0), t.ssa(1))
	case opVectorTimesMatrix:
		v, m := t.ssa(0), t.matrix(1)
		return t.vector(len(m), func(c int) *ir.Value { return t.dot(v, m[c]) })
	case opAny:
		return t.combine(ir.OpIOr, t.ssa(0))
	case opAll:
		return t.combine(ir.OpIAnd, t.ssa(0))
	case opIsNan:
		return t.exactly(ir.OpFNe, t.ssa(0), t.ssa(0))
	case opIsInf:
		return t.exactly(ir.OpFEq, t.exactly(ir.OpFAbs, t.ssa(0)), t.float(t.ssa(0), math.Inf(1)))
	case opFOrdNotEqual:
		return t.lessOrGreater(t.ssa(0), t.ssa(1))
	case opFUnordEqual:
		t.b.Exact = true
		return t.not(t.lessOrGreater(t.ssa(0), t.ssa(1)))
	case opQuantizeToF16:
		return t.quantize(t.ssa(0))
	case opBitcast:
		return t.bitcast(t.ssa(0), t.numericResult().Bits)
	case opSMod:
		return t.signedModulo(t.ssa(0), t.ssa(1))
	case opBitCount:
		return t.convert(ir.OpU2U, t.numericResult().Bits, t.alu(ir.OpBitCount, t.ssa(0)))
	case opBitFieldInsert:
		return t.insertField(t.ssa(0), t.ssa(1), t.word(2), t.word(3))
	case opBitFieldUExtract, opBitFieldSExtract:
		return t.extractField(op == opBitFieldSExtract, t.ssa(0), t.word(1), t.word(2))
	case opSDot, opUDot, opSUDot, opSDotAccSat, opUDotAccSat, opSUDotAccSat:
		return t.integerDot()
	}
	panic(t.in.unsupported())
}

func (t *translator) remainder(round ir.Op, a, b *ir.Value) *ir.Value {
	return t.sub(a, t.mul(b, t.alu(round, t.div(a, b))))
}

func (t *translator) lessOrGreater(a, b *ir.Value) *ir.Value {
	return t.alu(ir.OpIOr, t.alu(ir.OpFLt, a, b), t.alu(ir.OpFLt, b, a))
}

// quantize rounds to half precision, without denormals.
func (t *translator) quantize(x *ir.Value) *ir.Value {
	t.b.Exact = true
	tiny := t.alu(ir.OpFLt, t.abs(x), t.float(x, 0x1p-14))
	zero := t.with(ir.OpIAnd, x, int64(ir.SignBit(x.Type.Bits)))
	return t.choose(tiny, zero, t.convert(ir.OpF2F, x.Type.Bits, t.convert(ir.OpF2F, 16, x)))
}

func (t *translator) derivative() *ir.Value {
	t.requireStage(ir.Fragment)
	op, x := t.in.op, t.ssa(0)
	dx, dy := ir.OpDdxCoarse, ir.OpDdyCoarse
	if op >= opDPdxFine && op <= opFwidthFine {
		dx, dy = ir.OpDdxFine, ir.OpDdyFine
	}
	wide := t.convert(ir.OpF2F, 32, x)
	along := func(op ir.Op) *ir.Value {
		return t.convert(ir.OpF2F, x.Type.Bits, t.b.Emit(op, wide.Type, ir.Attr{}, wide))
	}
	switch op {
	case opDPdx, opDPdxFine, opDPdxCoarse:
		return along(dx)
	case opDPdy, opDPdyFine, opDPdyCoarse:
		return along(dy)
	}
	return t.add(t.abs(along(dx)), t.abs(along(dy)))
}
