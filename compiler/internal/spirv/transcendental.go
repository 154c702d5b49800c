package spirv

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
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

func (b *builder) transcendental(op spv.GLSL, x *ir.Value) *ir.Value {
	switch op {
	case spv.GLSLSin:
		return b.alu(ir.OpFSin, b.turns(x))
	case spv.GLSLCos:
		return b.alu(ir.OpFCos, b.turns(x))
	case spv.GLSLTan:
		angle := b.turns(x)
		return b.div(b.alu(ir.OpFSin, angle), b.alu(ir.OpFCos, angle))
	case spv.GLSLAsin:
		return b.withSignOf(x, b.quadrantAngle(b.abs(x), b.alu(ir.OpFSqrt, b.oneMinus(b.mul(x, x)))))
	case spv.GLSLAcos:
		size := b.abs(x)
		return b.mirrorIfNegative(x, b.mul(b.alu(ir.OpFSqrt, b.oneMinus(size)), b.polynomial(acosSeries, size)))
	case spv.GLSLAtan:
		return b.withSignOf(x, b.quadrantAngle(b.abs(x), b.float(x, 1)))
	case spv.GLSLExp:
		return b.exp(x)
	case spv.GLSLLog:
		return b.log(x)
	case spv.GLSLSinh:
		return b.times(b.sub(b.exp(x), b.exp(b.neg(x))), 0.5)
	case spv.GLSLCosh:
		return b.times(b.add(b.exp(x), b.exp(b.neg(x))), 0.5)
	case spv.GLSLTanh:
		// This form cannot overflow.
		e := b.alu(ir.OpFExp2, b.times(b.abs(x), -2*math.Log2E))
		return b.withSignOf(x, b.div(b.oneMinus(e), b.plus(e, 1)))
	case spv.GLSLAsinh:
		return b.withSignOf(x, b.log(b.add(b.abs(x), b.alu(ir.OpFSqrt, b.plus(b.mul(x, x), 1)))))
	case spv.GLSLAcosh:
		return b.log(b.add(x, b.alu(ir.OpFSqrt, b.plus(b.mul(x, x), -1))))
	case spv.GLSLAtanh:
		return b.times(b.alu(ir.OpFLog2, b.div(b.plus(x, 1), b.oneMinus(x))), math.Ln2/2)
	}
	panic(fault.Unsupported.Errorf("GLSL.std.450 instruction %s", op))
}

func (b *builder) turns(x *ir.Value) *ir.Value { return b.times(x, 1/(2*math.Pi)) }
func (b *builder) exp(x *ir.Value) *ir.Value   { return b.alu(ir.OpFExp2, b.times(x, math.Log2E)) }
func (b *builder) log(x *ir.Value) *ir.Value   { return b.times(b.alu(ir.OpFLog2, x), math.Ln2) }

func (b *builder) polynomial(coefficients []float64, x *ir.Value) *ir.Value {
	if len(coefficients) == 1 {
		return b.float(x, coefficients[0])
	}
	return b.plus(b.mul(b.polynomial(coefficients[1:], x), x), coefficients[0])
}

func (b *builder) withSignOf(x, size *ir.Value) *ir.Value {
	return b.choose(b.isNegative(x), b.neg(size), size)
}

// mirrorIfNegative reflects an angle in the y axis where x is negative.
func (b *builder) mirrorIfNegative(x, angle *ir.Value) *ir.Value {
	return b.choose(b.isNegative(x), b.plus(b.neg(angle), math.Pi), angle)
}

// quadrantAngle is atan2 for operands that are not negative.
func (b *builder) quadrantAngle(y, x *ir.Value) *ir.Value {
	ratio := b.div(b.alu(ir.OpFMin, x, y), b.alu(ir.OpFMax, x, y))
	angle := b.mul(ratio, b.polynomial(atanSeries, b.mul(ratio, ratio)))
	return b.choose(b.alu(ir.OpFLt, x, y), b.plus(b.neg(angle), math.Pi/2), angle)
}

func (b *builder) atan2(y, x *ir.Value) *ir.Value {
	return b.withSignOf(y, b.mirrorIfNegative(x, b.quadrantAngle(b.abs(y), b.abs(x))))
}

func (b *builder) oneMinus(x *ir.Value) *ir.Value { return b.plus(b.neg(x), 1) }
