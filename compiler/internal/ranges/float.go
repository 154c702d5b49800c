package ranges

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// Float describes a value read as a float. Apart from NaN, it lies between Min
// and Max. The sign of a zero is not tracked.
type Float struct {
	Min, Max float64
	NaN      bool // it may be NaN
	Integral bool // it has no fraction
}

var anyFloat = Float{Min: math.Inf(-1), Max: math.Inf(1), NaN: true}

// Finite reports whether the value is always an ordinary number.
func (r Float) Finite() bool { return !r.NaN && !math.IsInf(r.Min, 0) && !math.IsInf(r.Max, 0) }

// Float returns what is known of v as a float.
func (a *Analysis) Float(v *ir.Value) Float {
	if v.Type.Bits < 16 || v.Type.Comps != 1 || v.TowardZero {
		return anyFloat
	}
	r, ok := a.floats.of(v)
	if ok {
		return r
	}
	if a.depth == maxDepth {
		return anyFloat
	}
	a.depth++
	r = a.float(v)
	a.depth--
	// Rounding is monotonic, so rounded bounds hold for the rounded result.
	r.Min, r.Max = rounded(v, r.Min, anyFloat.Min), rounded(v, r.Max, anyFloat.Max)
	a.floats.add(a.shader, v, r)
	return r
}

func rounded(v *ir.Value, x, ifNaN float64) float64 {
	if x != x {
		return ifNaN
	}
	return ir.FloatValue(v.Type.Bits, ir.FloatBits(v.Type.Bits, x))
}

func (a *Analysis) float(v *ir.Value) Float {
	arg := func(i int) Float { return a.Float(v.Args[i]) }
	switch v.Op {
	case ir.OpConst:
		x := ir.FloatValue(v.Type.Bits, v.Imm)
		return Float{x, x, x != x, x == math.Floor(x)}
	case ir.OpB2F:
		return Float{0, 1, false, true}
	case ir.OpFSign:
		return Float{-1, 1, false, true}
	case ir.OpU2F:
		return Float{0, float64(a.Int(v.Args[0]).Max), false, true}
	case ir.OpI2F:
		return Float{-0x1p63, 0x1p63, false, true}
	case ir.OpFSat:
		return Float{0, 1, false, arg(0).Integral}
	case ir.OpFFract:
		return Float{0, 1, !arg(0).Finite(), false}
	case ir.OpFSin, ir.OpFCos:
		return Float{-1, 1, !arg(0).Finite(), false}
	case ir.OpFExp2:
		if arg(0).Max <= 0 {
			return Float{0, 1, arg(0).NaN, false}
		}
		return Float{0, anyFloat.Max, arg(0).NaN, false}
	case ir.OpFSqrt:
		return Float{0, math.Sqrt(arg(0).Max), arg(0).NaN || arg(0).Min < 0, false}
	case ir.OpFFloor, ir.OpFCeil, ir.OpFTrunc, ir.OpFRound:
		return Float{math.Floor(arg(0).Min), math.Ceil(arg(0).Max), arg(0).NaN, true}
	case ir.OpF2F:
		return arg(0)
	case ir.OpFNeg:
		return negated(arg(0))
	case ir.OpFAbs:
		x := arg(0)
		return Float{max(x.Min, -x.Max, 0), max(x.Max, -x.Min), x.NaN, x.Integral}
	case ir.OpFAdd:
		x, y := arg(0), arg(1)
		return Float{x.Min + y.Min, x.Max + y.Max, x.NaN || y.NaN || !x.Finite() && !y.Finite(), x.Integral && y.Integral}
	case ir.OpFMul:
		return multiplied(arg(0), arg(1), v.Args[0] == v.Args[1])
	case ir.OpFMax:
		return larger(arg(0), arg(1))
	case ir.OpFMin:
		return negated(larger(negated(arg(0)), negated(arg(1))))
	case ir.OpSelect:
		x, y := arg(1), arg(2)
		return Float{min(x.Min, y.Min), max(x.Max, y.Max), x.NaN || y.NaN, x.Integral && y.Integral}
	}
	return anyFloat
}

func negated(x Float) Float { return Float{-x.Max, -x.Min, x.NaN, x.Integral} }

// larger bounds fmax, which ignores a NaN operand.
func larger(x, y Float) Float {
	r := Float{max(x.Min, y.Min), max(x.Max, y.Max), x.NaN && y.NaN, x.Integral && y.Integral}
	if x.NaN {
		r.Min = min(r.Min, y.Min)
	}
	if y.NaN {
		r.Min = min(r.Min, x.Min)
	}
	return r
}

func multiplied(x, y Float, square bool) Float {
	a, b, c, d := x.Min*y.Min, x.Min*y.Max, x.Max*y.Min, x.Max*y.Max
	r := Float{min(a, b, c, d), max(a, b, c, d), !x.Finite() || !y.Finite(), x.Integral && y.Integral}
	if (square || x.Min >= 0 && y.Min >= 0) && !(r.Min > 0) {
		r.Min = 0
	}
	return r
}
