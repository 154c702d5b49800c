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
func (t *translator) extended() value {
	if set := t.imports[t.in.word(0)]; set != "GLSL.std.450" {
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
		return t.interpolateAt(op)
	default:
		// Only these three promise what becomes of a NaN.
		t.b.Exact = t.b.Exact || op == spv.GLSLNMin || op == spv.GLSLNMax || op == spv.GLSLNClamp
		if int(op) < len(directGLSL) && directGLSL[op] != ir.OpInvalid {
			return value{ssa: t.apply(direct{op: directGLSL[op]}, firstArg)}
		}
		return value{ssa: t.glslFunction(op, t.ssa(firstArg))}
	}
}

func (t *translator) decompose(op spv.GLSL, x *ir.Value) (fraction, rest *ir.Value) {
	if op == spv.GLSLFrexp || op == spv.GLSLFrexpStruct {
		return t.alu(ir.OpFrexpMant, x), t.alu(ir.OpFrexpExp, x)
	}
	rest = t.alu(ir.OpFTrunc, x)
	return t.sub(x, rest), rest
}

func (t *translator) glslFunction(op spv.GLSL, x *ir.Value) *ir.Value {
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

func (t *translator) length(x *ir.Value) *ir.Value {
	if x.Type.Comps == 1 {
		return t.abs(x)
	}
	return t.alu(ir.OpFSqrt, t.dot(x, x))
}

func (t *translator) refract(incident, normal, eta *ir.Value) *ir.Value {
	cos := t.dot(normal, incident)
	k := t.oneMinus(t.mul(t.mul(eta, eta), t.oneMinus(t.mul(cos, cos))))
	bent := t.sub(t.mul(incident, eta), t.mul(normal, t.add(t.mul(eta, cos), t.alu(ir.OpFSqrt, k))))
	return t.choose(t.isNegative(k), t.zero(bent.Type), bent)
}

func (t *translator) oneMinus(x *ir.Value) *ir.Value { return t.plus(t.neg(x), 1) }

func (t *translator) packing(op spv.GLSL, x *ir.Value) *ir.Value {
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
func (t *translator) packNormalized(x *ir.Value, signed bool) *ir.Value {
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
