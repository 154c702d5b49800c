package spirv

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// firstArg is the operand at which an extended instruction's own operands start.
const firstArg = 2

var directGLSL = [...]ir.Op{
	spv.GLSLRound: ir.OpFRound, spv.GLSLRoundEven: ir.OpFRound, spv.GLSLTrunc: ir.OpFTrunc, spv.GLSLFloor: ir.OpFFloor,
	spv.GLSLCeil: ir.OpFCeil, spv.GLSLFract: ir.OpFFract, spv.GLSLFAbs: ir.OpFAbs, spv.GLSLSAbs: ir.OpIAbs, spv.GLSLFSign: ir.OpFSign,
	spv.GLSLExp2: ir.OpFExp2, spv.GLSLLog2: ir.OpFLog2, spv.GLSLSqrt: ir.OpFSqrt, spv.GLSLInverseSqrt: ir.OpFRsq,
	spv.GLSLFMin: ir.OpFMin, spv.GLSLUMin: ir.OpUMin, spv.GLSLSMin: ir.OpIMin, spv.GLSLNMin: ir.OpFMin,
	spv.GLSLFMax: ir.OpFMax, spv.GLSLUMax: ir.OpUMax, spv.GLSLSMax: ir.OpIMax, spv.GLSLNMax: ir.OpFMax,
	spv.GLSLFma: ir.OpFFma, spv.GLSLLdexp: ir.OpFLdexp,
}

// extended translates an OpExtInst.
func (t *table) extended() value {
	if set := t.module.imports[t.in.word(0)]; set != "GLSL.std.450" {
		panic(fault.Unsupported.Errorf("the instruction set %q", set))
	}
	switch op := spv.GLSL(t.in.word(1)); op {
	case spv.GLSLDeterminant:
		return value{ssa: t.minors(t.matrix(firstArg)).determinant()}
	case spv.GLSLMatrixInverse:
		return t.matrixValue(t.minors(t.matrix(firstArg)).inverse())
	case spv.GLSLModfStruct, spv.GLSLFrexpStruct:
		return t.pair(t.decompose(op, t.ssa(firstArg)))
	case spv.GLSLModf, spv.GLSLFrexp:
		fraction, rest := t.decompose(op, t.ssa(firstArg))
		p, ty := t.pointer(firstArg + 1)
		t.store(p, ty, value{ssa: rest})
		return value{ssa: fraction}
	case spv.GLSLInterpolateAtCentroid, spv.GLSLInterpolateAtOffset, spv.GLSLInterpolateAtSample:
		return t.interpolateAt(op, firstArg)
	default:
		// Only these three promise what becomes of a NaN.
		t.Exact = t.Exact || op == spv.GLSLNMin || op == spv.GLSLNMax || op == spv.GLSLNClamp
		if int(op) < len(directGLSL) && directGLSL[op] != ir.OpInvalid {
			return value{ssa: t.apply(direct{op: directGLSL[op]}, firstArg)}
		}
		return value{ssa: t.glslFunction(op, t.ssa(firstArg))}
	}
}

func (t *table) decompose(op spv.GLSL, x *ir.Value) (fraction, rest *ir.Value) {
	if op == spv.GLSLFrexp || op == spv.GLSLFrexpStruct {
		return t.alu(ir.OpFrexpMant, x), t.alu(ir.OpFrexpExp, x)
	}
	rest = t.alu(ir.OpFTrunc, x)
	return t.sub(x, rest), rest
}

func (t *table) glslFunction(op spv.GLSL, x *ir.Value) *ir.Value {
	y := func() *ir.Value { return t.ssa(firstArg + 1) }
	z := func() *ir.Value { return t.ssa(firstArg + 2) }
	switch op {
	case spv.GLSLRadians:
		return t.times(x, math.Pi/180)
	case spv.GLSLDegrees:
		return t.times(x, 180/math.Pi)
	case spv.GLSLPow:
		return t.alu(ir.OpFExp2, t.mul(t.alu(ir.OpFLog2, x), y()))
	case spv.GLSLAtan2:
		return t.atan2(x, y())
	case spv.GLSLSSign:
		return t.with(ir.OpIMin, t.with(ir.OpIMax, x, -1), 1)
	case spv.GLSLFClamp, spv.GLSLNClamp:
		return t.alu(ir.OpFMin, t.alu(ir.OpFMax, x, y()), z())
	case spv.GLSLUClamp:
		return t.alu(ir.OpUMin, t.alu(ir.OpUMax, x, y()), z())
	case spv.GLSLSClamp:
		return t.alu(ir.OpIMin, t.alu(ir.OpIMax, x, y()), z())
	case spv.GLSLFMix:
		return t.add(x, t.mul(z(), t.sub(y(), x)))
	case spv.GLSLStep:
		return t.convert(ir.OpB2F, x.Type.Bits, t.alu(ir.OpFGe, y(), x))
	case spv.GLSLSmoothStep:
		s := t.alu(ir.OpFSat, t.div(t.sub(z(), x), t.sub(y(), x)))
		return t.mul(s, t.mul(s, t.plus(t.times(s, -2), 3)))
	case spv.GLSLFindILsb:
		return t.convert(ir.OpI2I, t.numericResult().Bits, t.alu(ir.OpFindLSB, x))
	case spv.GLSLFindUMsb, spv.GLSLFindSMsb:
		return t.convert(ir.OpI2I, t.numericResult().Bits, t.findMSB(x, op == spv.GLSLFindSMsb))
	case spv.GLSLLength:
		return t.length(x)
	case spv.GLSLDistance:
		return t.length(t.sub(x, y()))
	case spv.GLSLCross:
		return t.cross(x, y())
	case spv.GLSLNormalize:
		if x.Type.Comps == 1 {
			return t.alu(ir.OpFSign, x)
		}
		return t.mul(x, t.alu(ir.OpFRsq, t.dot(x, x)))
	case spv.GLSLFaceForward:
		return t.choose(t.isNegative(t.dot(z(), y())), x, t.neg(x))
	case spv.GLSLReflect:
		return t.add(x, t.mul(y(), t.times(t.dot(y(), x), -2)))
	case spv.GLSLRefract:
		return t.refract(x, y(), t.convert(ir.OpF2F, x.Type.Bits, z()))
	}
	if op >= spv.GLSLPackSnorm4x8 && op <= spv.GLSLUnpackDouble2x32 {
		return t.packing(op, x)
	}
	return t.transcendental(op, x)
}

func (t *table) length(x *ir.Value) *ir.Value {
	if x.Type.Comps == 1 {
		return t.abs(x)
	}
	return t.alu(ir.OpFSqrt, t.dot(x, x))
}

func (t *table) refract(incident, normal, eta *ir.Value) *ir.Value {
	cos := t.dot(normal, incident)
	k := t.oneMinus(t.mul(t.mul(eta, eta), t.oneMinus(t.mul(cos, cos))))
	bent := t.sub(t.mul(incident, eta), t.mul(normal, t.add(t.mul(eta, cos), t.alu(ir.OpFSqrt, k))))
	return t.choose(t.isNegative(k), t.zero(bent.Type), bent)
}

func (t *table) cross(a, b *ir.Value) *ir.Value {
	return t.vector(3, func(c int) *ir.Value {
		i, j := (c+1)%3, (c+2)%3
		return t.sub(t.mul(t.extract(a, i), t.extract(b, j)), t.mul(t.extract(a, j), t.extract(b, i)))
	})
}

// findMSB finds the highest bit that is set, or that differs from the sign.
func (t *table) findMSB(x *ir.Value, signed bool) *ir.Value {
	if signed {
		x = t.alu(ir.OpIXor, x, t.shift(ir.OpIShr, x, int(x.Type.Bits)-1))
	}
	return t.alu(ir.OpFindMSB, x)
}
