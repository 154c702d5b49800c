package glsl

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/arith"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// Polynomials on [0, 1], lowest power first. Vulkan allows the inverse
// trigonometric functions a relative error of 4096 ULP, about 2.4e-4.
var (
	// atan(x) / x in x², to a relative 1.4e-4.
	atanSeries = []float64{0.9998660, -0.3302995, 0.1801410, -0.0851330, 0.0208351}
	// acos(x) / sqrt(1 - x), to a relative 5e-5.
	acosSeries = []float64{1.5707288, -0.2121144, 0.0742610, -0.0187293}
)

func transcendental(b *arith.Builder, op spv.GLSL, x *ir.Value) *ir.Value {
	switch op {
	case spv.GLSLSin:
		return b.ALU(ir.OpFSin, turns(b, x))
	case spv.GLSLCos:
		return b.ALU(ir.OpFCos, turns(b, x))
	case spv.GLSLTan:
		angle := turns(b, x)
		return b.Div(b.ALU(ir.OpFSin, angle), b.ALU(ir.OpFCos, angle))
	case spv.GLSLAsin:
		return withSignOf(b, x, quadrantAngle(b, b.Abs(x), b.ALU(ir.OpFSqrt, oneMinus(b, b.Mul(x, x)))))
	case spv.GLSLAcos:
		size := b.Abs(x)
		return mirrorIfNegative(b, x, b.Mul(b.ALU(ir.OpFSqrt, oneMinus(b, size)), polynomial(b, acosSeries, size)))
	case spv.GLSLAtan:
		return withSignOf(b, x, quadrantAngle(b, b.Abs(x), b.FloatLike(x, 1)))
	case spv.GLSLExp:
		return exp(b, x)
	case spv.GLSLLog:
		return log(b, x)
	case spv.GLSLSinh:
		return b.Times(b.Sub(exp(b, x), exp(b, b.Neg(x))), 0.5)
	case spv.GLSLCosh:
		return b.Times(b.Add(exp(b, x), exp(b, b.Neg(x))), 0.5)
	case spv.GLSLTanh:
		// This form cannot overflow.
		e := b.ALU(ir.OpFExp2, b.Times(b.Abs(x), -2*math.Log2E))
		return withSignOf(b, x, b.Div(oneMinus(b, e), b.Plus(e, 1)))
	case spv.GLSLAsinh:
		return withSignOf(b, x, log(b, b.Add(b.Abs(x), b.ALU(ir.OpFSqrt, b.Plus(b.Mul(x, x), 1)))))
	case spv.GLSLAcosh:
		return log(b, b.Add(x, b.ALU(ir.OpFSqrt, b.Plus(b.Mul(x, x), -1))))
	case spv.GLSLAtanh:
		return b.Times(b.ALU(ir.OpFLog2, b.Div(b.Plus(x, 1), oneMinus(b, x))), math.Ln2/2)
	}
	panic(fault.Unsupported.Errorf("GLSL.std.450 instruction %d", op))
}

func turns(b *arith.Builder, x *ir.Value) *ir.Value { return b.Times(x, 1/(2*math.Pi)) }
func exp(b *arith.Builder, x *ir.Value) *ir.Value   { return b.ALU(ir.OpFExp2, b.Times(x, math.Log2E)) }
func log(b *arith.Builder, x *ir.Value) *ir.Value   { return b.Times(b.ALU(ir.OpFLog2, x), math.Ln2) }

func polynomial(b *arith.Builder, coefficients []float64, x *ir.Value) *ir.Value {
	if len(coefficients) == 1 {
		return b.FloatLike(x, coefficients[0])
	}
	return b.Plus(b.Mul(polynomial(b, coefficients[1:], x), x), coefficients[0])
}

func withSignOf(b *arith.Builder, x, size *ir.Value) *ir.Value {
	return b.Select(b.IsNegative(x), b.Neg(size), size)
}

// mirrorIfNegative reflects an angle in the y axis where x is negative.
func mirrorIfNegative(b *arith.Builder, x, angle *ir.Value) *ir.Value {
	return b.Select(b.IsNegative(x), b.Plus(b.Neg(angle), math.Pi), angle)
}

// quadrantAngle is atan2 for operands that are not negative.
func quadrantAngle(b *arith.Builder, y, x *ir.Value) *ir.Value {
	ratio := b.Div(b.ALU(ir.OpFMin, x, y), b.ALU(ir.OpFMax, x, y))
	angle := b.Mul(ratio, polynomial(b, atanSeries, b.Mul(ratio, ratio)))
	return b.Select(b.ALU(ir.OpFLt, x, y), b.Plus(b.Neg(angle), math.Pi/2), angle)
}

func atan2(b *arith.Builder, y, x *ir.Value) *ir.Value {
	return withSignOf(b, y, mirrorIfNegative(b, x, quadrantAngle(b, b.Abs(y), b.Abs(x))))
}

func oneMinus(b *arith.Builder, x *ir.Value) *ir.Value { return b.Plus(b.Neg(x), 1) }
