// Package glsl translates the extended instructions of GLSL.std.450.
package glsl

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/alu"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/input"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/memory"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// firstArg is the operand at which an extended instruction's own operands start.
const firstArg = 2

var directOps = [...]ir.Op{
	spv.GLSLRoundEven: ir.OpFRound, spv.GLSLTrunc: ir.OpFTrunc, spv.GLSLFloor: ir.OpFFloor,
	spv.GLSLCeil: ir.OpFCeil, spv.GLSLFract: ir.OpFFract, spv.GLSLFAbs: ir.OpFAbs, spv.GLSLSAbs: ir.OpIAbs, spv.GLSLFSign: ir.OpFSign,
	spv.GLSLExp2: ir.OpFExp2, spv.GLSLLog2: ir.OpFLog2, spv.GLSLSqrt: ir.OpFSqrt, spv.GLSLInverseSqrt: ir.OpFRsq,
	spv.GLSLFMin: ir.OpFMin, spv.GLSLUMin: ir.OpUMin, spv.GLSLSMin: ir.OpIMin, spv.GLSLNMin: ir.OpFMin,
	spv.GLSLFMax: ir.OpFMax, spv.GLSLUMax: ir.OpUMax, spv.GLSLSMax: ir.OpIMax, spv.GLSLNMax: ir.OpFMax,
	spv.GLSLFma: ir.OpFFma, spv.GLSLLdexp: ir.OpFLdexp,
}

// Translate translates an OpExtInst.
func Translate(t *value.Table) value.Value {
	if set := t.Module.Imports[t.In.Word(0)]; set != "GLSL.std.450" {
		panic(fault.Unsupported.Errorf("the instruction set %q", set))
	}
	switch op := spv.GLSL(t.In.Word(1)); op {
	case spv.GLSLDeterminant:
		return value.Value{SSA: newMinors(t.Builder, t.Matrix(firstArg)).determinant()}
	case spv.GLSLMatrixInverse:
		return t.MatrixResult(newMinors(t.Builder, t.Matrix(firstArg)).inverse())
	case spv.GLSLModfStruct, spv.GLSLFrexpStruct:
		return t.PairResult(decompose(t, op, t.SSA(firstArg)))
	case spv.GLSLModf, spv.GLSLFrexp:
		fraction, rest := decompose(t, op, t.SSA(firstArg))
		p, ty := memory.Pointer(t, firstArg+1)
		t.Store(p, ty, value.Value{SSA: rest})
		return value.Value{SSA: fraction}
	case spv.GLSLInterpolateAtCentroid, spv.GLSLInterpolateAtOffset, spv.GLSLInterpolateAtSample:
		return input.InterpolateAt(t, op, firstArg)
	default:
		// Only these three promise what becomes of a NaN.
		t.Exact = t.Exact || op == spv.GLSLNMin || op == spv.GLSLNMax || op == spv.GLSLNClamp
		if int(op) < len(directOps) && directOps[op] != ir.OpInvalid {
			return value.Value{SSA: alu.Apply(t, alu.Direct{Op: directOps[op]}, firstArg)}
		}
		if t.Marks() {
			return value.Value{SSA: reference(t, op, t.SSA(firstArg))}
		}
		return value.Value{SSA: function(t, op, t.SSA(firstArg))}
	}
}

func decompose(t *value.Table, op spv.GLSL, x *ir.Value) (fraction, rest *ir.Value) {
	if op == spv.GLSLFrexp || op == spv.GLSLFrexpStruct {
		return t.ALU(ir.OpFrexpMant, x), t.ALU(ir.OpFrexpExp, x)
	}
	rest = t.ALU(ir.OpFTrunc, x)
	return t.Sub(x, rest), rest
}

func function(t *value.Table, op spv.GLSL, x *ir.Value) *ir.Value {
	y := func() *ir.Value { return t.SSA(firstArg + 1) }
	z := func() *ir.Value { return t.SSA(firstArg + 2) }
	switch op {
	case spv.GLSLRound:
		return t.Round(x)
	case spv.GLSLRadians:
		return t.Times(x, math.Pi/180)
	case spv.GLSLDegrees:
		return t.Times(x, 180/math.Pi)
	case spv.GLSLPow:
		return t.ALU(ir.OpFExp2, t.Mul(t.ALU(ir.OpFLog2, x), y()))
	case spv.GLSLAtan2:
		return atan2(t.Builder, x, y())
	case spv.GLSLSSign:
		return t.WithInt(ir.OpIMin, t.WithInt(ir.OpIMax, x, -1), 1)
	case spv.GLSLFClamp, spv.GLSLNClamp:
		return t.ALU(ir.OpFMin, t.ALU(ir.OpFMax, x, y()), z())
	case spv.GLSLUClamp:
		return t.ALU(ir.OpUMin, t.ALU(ir.OpUMax, x, y()), z())
	case spv.GLSLSClamp:
		return t.ALU(ir.OpIMin, t.ALU(ir.OpIMax, x, y()), z())
	case spv.GLSLFMix:
		return t.Add(x, t.Mul(z(), t.Sub(y(), x)))
	case spv.GLSLStep:
		return t.Convert(ir.OpB2F, x.Type.Bits, t.ALU(ir.OpFGe, y(), x))
	case spv.GLSLSmoothStep:
		s := t.ALU(ir.OpFSat, t.Div(t.Sub(z(), x), t.Sub(y(), x)))
		return t.Mul(s, t.Mul(s, t.Plus(t.Times(s, -2), 3)))
	case spv.GLSLFindILsb:
		return t.Convert(ir.OpI2I, t.NumericResult().Bits, t.ALU(ir.OpFindLSB, x))
	case spv.GLSLFindUMsb, spv.GLSLFindSMsb:
		return t.Convert(ir.OpI2I, t.NumericResult().Bits, findMSB(t, x, op == spv.GLSLFindSMsb))
	case spv.GLSLLength:
		return length(t, x)
	case spv.GLSLDistance:
		return length(t, t.Sub(x, y()))
	case spv.GLSLCross:
		return cross(t, x, y())
	case spv.GLSLNormalize:
		if x.Type.Comps == 1 {
			return t.ALU(ir.OpFSign, x)
		}
		return t.Mul(x, t.ALU(ir.OpFRsq, t.Dot(x, x)))
	case spv.GLSLFaceForward:
		return t.Select(t.IsNegative(t.Dot(z(), y())), x, t.Neg(x))
	case spv.GLSLReflect:
		return t.Add(x, t.Mul(y(), t.Times(t.Dot(y(), x), -2)))
	case spv.GLSLRefract:
		return refract(t, x, y(), t.Convert(ir.OpF2F, x.Type.Bits, z()))
	}
	if op >= spv.GLSLPackSnorm4x8 && op <= spv.GLSLUnpackDouble2x32 {
		return packing(t, op, x)
	}
	return transcendental(t.Builder, op, x)
}

func length(t *value.Table, x *ir.Value) *ir.Value {
	if x.Type.Comps == 1 {
		return t.Abs(x)
	}
	return t.ALU(ir.OpFSqrt, t.Dot(x, x))
}

func refract(t *value.Table, incident, normal, eta *ir.Value) *ir.Value {
	cos := t.Dot(normal, incident)
	k := oneMinus(t.Builder, t.Mul(t.Mul(eta, eta), oneMinus(t.Builder, t.Mul(cos, cos))))
	bent := t.Sub(t.Mul(incident, eta), t.Mul(normal, t.Add(t.Mul(eta, cos), t.ALU(ir.OpFSqrt, k))))
	return t.Select(t.IsNegative(k), t.Zero(bent.Type), bent)
}

func cross(t *value.Table, a, b *ir.Value) *ir.Value {
	return t.Vector(3, func(c int) *ir.Value {
		i, j := (c+1)%3, (c+2)%3
		return t.Sub(t.Mul(t.Extract(a, i), t.Extract(b, j)), t.Mul(t.Extract(a, j), t.Extract(b, i)))
	})
}

// findMSB finds the highest bit that is set, or that differs from the sign.
func findMSB(t *value.Table, x *ir.Value, signed bool) *ir.Value {
	if signed {
		x = t.ALU(ir.OpIXor, x, t.Shift(ir.OpIShr, x, int(x.Type.Bits)-1))
	}
	return t.ALU(ir.OpFindMSB, x)
}
