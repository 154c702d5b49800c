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

func (t *translator) transcendental(op spv.GLSL, x *ir.Value) *ir.Value {
	switch op {
	case spv.GLSLSin:
		return t.alu(ir.OpFSin, t.turns(x))
	case spv.GLSLCos:
		return t.alu(ir.OpFCos, t.turns(x))
	case spv.GLSLTan:
		angle := t.turns(x)
		return t.div(t.alu(ir.OpFSin, angle), t.alu(ir.OpFCos, angle))
	case spv.GLSLAsin:
		return t.withSignOf(x, t.quadrantAngle(t.abs(x), t.alu(ir.OpFSqrt, t.oneMinus(t.mul(x, x)))))
	case spv.GLSLAcos:
		size := t.abs(x)
		return t.mirrorIfNegative(x, t.mul(t.alu(ir.OpFSqrt, t.oneMinus(size)), t.polynomial(acosSeries, size)))
	case spv.GLSLAtan:
		return t.withSignOf(x, t.quadrantAngle(t.abs(x), t.float(x, 1)))
	case spv.GLSLExp:
		return t.exp(x)
	case spv.GLSLLog:
		return t.log(x)
	case spv.GLSLSinh:
		return t.times(t.sub(t.exp(x), t.exp(t.neg(x))), 0.5)
	case spv.GLSLCosh:
		return t.times(t.add(t.exp(x), t.exp(t.neg(x))), 0.5)
	case spv.GLSLTanh:
		// This form cannot overflow.
		e := t.alu(ir.OpFExp2, t.times(t.abs(x), -2*math.Log2E))
		return t.withSignOf(x, t.div(t.oneMinus(e), t.plus(e, 1)))
	case spv.GLSLAsinh:
		return t.withSignOf(x, t.log(t.add(t.abs(x), t.alu(ir.OpFSqrt, t.plus(t.mul(x, x), 1)))))
	case spv.GLSLAcosh:
		return t.log(t.add(x, t.alu(ir.OpFSqrt, t.plus(t.mul(x, x), -1))))
	case spv.GLSLAtanh:
		return t.times(t.alu(ir.OpFLog2, t.div(t.plus(x, 1), t.oneMinus(x))), math.Ln2/2)
	}
	panic(fault.Unsupported.Errorf("GLSL.std.450 instruction %s", op))
}

func (t *translator) turns(x *ir.Value) *ir.Value { return t.times(x, 1/(2*math.Pi)) }
func (t *translator) exp(x *ir.Value) *ir.Value   { return t.alu(ir.OpFExp2, t.times(x, math.Log2E)) }
func (t *translator) log(x *ir.Value) *ir.Value   { return t.times(t.alu(ir.OpFLog2, x), math.Ln2) }

func (t *translator) polynomial(coefficients []float64, x *ir.Value) *ir.Value {
	if len(coefficients) == 1 {
		return t.float(x, coefficients[0])
	}
	return t.plus(t.mul(t.polynomial(coefficients[1:], x), x), coefficients[0])
}

func (t *translator) withSignOf(x, size *ir.Value) *ir.Value {
	return t.choose(t.isNegative(x), t.neg(size), size)
}

// mirrorIfNegative reflects an angle in the y axis where x is negative.
func (t *translator) mirrorIfNegative(x, angle *ir.Value) *ir.Value {
	return t.choose(t.isNegative(x), t.plus(t.neg(angle), math.Pi), angle)
}

// quadrantAngle is atan2 for operands that are not negative.
func (t *translator) quadrantAngle(y, x *ir.Value) *ir.Value {
	ratio := t.div(t.alu(ir.OpFMin, x, y), t.alu(ir.OpFMax, x, y))
	angle := t.mul(ratio, t.polynomial(atanSeries, t.mul(ratio, ratio)))
	return t.choose(t.alu(ir.OpFLt, x, y), t.plus(t.neg(angle), math.Pi/2), angle)
}

func (t *translator) atan2(y, x *ir.Value) *ir.Value {
	return t.withSignOf(y, t.mirrorIfNegative(x, t.quadrantAngle(t.abs(y), t.abs(x))))
}
