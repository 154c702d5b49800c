package glsl

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/arith"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// reference is function for a shader that must show a driver's leeway. Where a
// function's precision is that of a formula, it is computed by that formula, whose
// errors the interpreter then adds up.
func reference(t *value.Table, op spv.GLSL, x *ir.Value) *ir.Value {
	b := t.Builder
	y := func() *ir.Value { return t.SSA(firstArg + 1) }
	z := func() *ir.Value { return t.SSA(firstArg + 2) }
	plain := func() *ir.Value { return function(t, op, x) }
	switch op {
	case spv.GLSLRadians, spv.GLSLDegrees:
		return b.Roughly(plain(), b.ULP(x)) // for the constant
	case spv.GLSLPow:
		// The formula passes through an infinity here, and yet must give zero.
		vanishes := b.ALU(ir.OpIAnd, b.ALU(ir.OpFEq, x, b.Zero(x.Type)), b.IsNegative(b.Neg(y())))
		return b.Select(vanishes, b.Times(x, 0), plain())
	case spv.GLSLAtan, spv.GLSLAsin:
		return arctangent(b, plain())
	case spv.GLSLAcos:
		sine := b.ALU(ir.OpFSqrt, oneMinus(b, b.Mul(x, x)))
		return arctangent(b, mirrorIfNegative(b, x, quadrantAngle(b, sine, b.Abs(x))))
	case spv.GLSLAtan2:
		// On the negative axis, the sign of a zero decides between π and −π.
		onCut := b.ALU(ir.OpIAnd, b.ALU(ir.OpFEq, x, b.Zero(x.Type)), b.IsNegative(y()))
		return b.Allow(ir.LeewayError, arctangent(b, plain()), b.Times(b.Convert(ir.OpB2F, x.Type.Bits, onCut), 2*math.Pi))
	case spv.GLSLTanh:
		return b.Div(transcendental(b, spv.GLSLSinh, x), transcendental(b, spv.GLSLCosh, x))
	case spv.GLSLAsinh:
		return log(b, b.Add(x, b.ALU(ir.OpFSqrt, b.Plus(b.Mul(x, x), 1))))
	case spv.GLSLFMix:
		return b.Allow(ir.LeewayEither, plain(), b.Add(b.Mul(x, oneMinus(b, z())), b.Mul(y(), z())))
	case spv.GLSLLength:
		return b.ALU(ir.OpFSqrt, b.Dot(x, x))
	case spv.GLSLDistance:
		between := b.Sub(x, y())
		return b.ALU(ir.OpFSqrt, b.Dot(between, between))
	case spv.GLSLNormalize:
		return b.Mul(x, b.ALU(ir.OpFRsq, b.Dot(x, x)))
	case spv.GLSLSmoothStep:
		return b.Allow(ir.LeewayDefinedIf, plain(), b.ALU(ir.OpFLt, x, y()))
	case spv.GLSLFClamp, spv.GLSLNClamp:
		return b.Allow(ir.LeewayDefinedIf, plain(), b.ALU(ir.OpFGe, z(), y()))
	case spv.GLSLUClamp:
		return b.Allow(ir.LeewayDefinedIf, plain(), b.ALU(ir.OpUGe, z(), y()))
	case spv.GLSLSClamp:
		return b.Allow(ir.LeewayDefinedIf, plain(), b.ALU(ir.OpIGe, z(), y()))
	}
	return plain()
}

// arctangent marks an angle that came of [atanSeries] with the error of that, and
// with the error that a driver may have.
func arctangent(b *arith.Builder, angle *ir.Value) *ir.Value {
	const seriesError = 1.4e-4
	ulps := 4096.0
	if b.IsHalf(angle) {
		ulps = 5
	}
	return b.Roughly(angle, ulps*b.ULP(angle)+seriesError)
}
