package interp

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// This file is a running error analysis. Every operation passes on the errors
// of its operands. An inexact one adds its own, in proportion to the size of its
// terms rather than of its result, which covers any order in which a sum is
// taken, any distribution of a factor over it, and fusing.

// These are in units of half an ULP. Both executions round, and a term that
// moves to the front of a dot product is rounded in each partial sum.
const (
	productRoundings = 4
	sumRoundings     = 6
)

// A precision describes a float format.
type precision struct {
	roundoff float64 // half an ULP of 1
	tiniest  float64
	largest  float64
	// A float is short if these bits of it are zero: the product of two is exact.
	tail uint64
}

// precisions is indexed by the size in whole words.
var precisions = [...]precision{
	{0x1p-11, 0x1p-24, 65504, 1<<6 - 1},
	{0x1p-24, 0x1p-149, math.MaxFloat32, 1<<12 - 1},
	{0x1p-53, 0x1p-1074, math.MaxFloat64, 1<<27 - 1},
}

// bound returns the tolerance of the result of an operation on floats.
func (o *operation) bound(x, y, z cell, result uint64) Tolerance {
	if s := max(x.tolerance, y.tolerance, z.tolerance); !s.Known() {
		return s
	}
	a := ir.FloatValue(o.src, x.bits)
	var s Tolerance
	switch o.op {
	case ir.OpFNeg, ir.OpFAbs:
		s = x.tolerance
	case ir.OpFAdd, ir.OpFMul, ir.OpFFma, ir.OpFRcp, ir.OpFRsq, ir.OpFSqrt, ir.OpFExp2, ir.OpFLog2, ir.OpFSin, ir.OpFCos:
		s = o.boundRounded(a, x, y, z, result)
	case ir.OpFLt, ir.OpFGe, ir.OpFEq, ir.OpFNe:
		if e := x.tolerance.now() + y.tolerance.now(); e > 0 && !o.reflexive && math.Abs(a-ir.FloatValue(o.src, y.bits)) <= e {
			return Unspecified
		}
	case ir.OpFMin, ir.OpFMax:
		s = o.boundChoice(a, x, y, result)
	case ir.OpFSat:
		if e := x.tolerance.now(); a != a && o.inexact {
			return Unspecified
		} else if a+e >= 0 && a-e <= 1 {
			s = x.tolerance
		}
	case ir.OpFFract:
		if !o.steady(ir.OpFFloor, a, x.tolerance) {
			return Unspecified
		}
		s = within(x.tolerance.now() + productRoundings*precisions[o.src/32].roundoff)
		if x.tolerance <= 0 {
			s = -s
		}
	case ir.OpF2F:
		if o.dst > o.src {
			s = x.tolerance
		} else if p := &precisions[o.dst/32]; o.truncates && x.tolerance > 0 {
			s = o.finite(a, x.tolerance.now()+4*p.roundoff*(math.Abs(a)+x.tolerance.now())+p.tiniest)
		} else if !o.steady(o.op, a, x.tolerance) {
			s = o.finite(a, x.tolerance.now()+2*p.roundoff*(math.Abs(a)+x.tolerance.now())+p.tiniest)
		}
	case ir.OpFLdexp:
		if p := &precisions[o.src/32]; x.tolerance > 0 {
			s = o.finite(ir.FloatValue(o.dst, result), math.Ldexp(x.tolerance.now(), int(int32(y.bits)))+p.tiniest)
		}
		s = max(s, y.asBits(32))
	case ir.OpFrexpMant:
		if !o.steady(ir.OpFrexpExp, a, x.tolerance) {
			return Unspecified
		} else if x.tolerance > 0 {
			s = within(x.tolerance.now() / math.Abs(a))
		}
	case ir.OpCubeFace, ir.OpCubeS, ir.OpCubeT, ir.OpCubeMajor:
		if max(x.tolerance, y.tolerance, z.tolerance) > 0 {
			return Unspecified
		}
	default:
		if !o.steady(o.op, a, x.tolerance) {
			return Unspecified
		}
	}
	if s == 0 && o.info.Result.Kind == ir.Float {
		r := ir.FloatValue(o.dst, result)
		if r != r || r == 0 && (o.inexact && o.op != ir.OpF2F || x.tolerance != 0 || y.tolerance != 0 || z.tolerance != 0) {
			return -least
		}
	}
	return s
}

// finite returns the tolerance for an error, unless that could lead to an overflow.
func (o *operation) finite(r, e float64) Tolerance {
	if math.Abs(r)+e <= precisions[o.dst/32].largest {
		return within(e)
	}
	return Unspecified
}

// steady reports whether a step function is constant around a.
func (o *operation) steady(op ir.Op, a float64, s Tolerance) bool {
	if s <= 0 {
		return true
	}
	size := o.dst
	if op.Info().Flags&ir.Conversion == 0 {
		size = 64
	}
	low, high := op.Eval(size, 64, math.Float64bits(a-s.now()), 0, 0), op.Eval(size, 64, math.Float64bits(a+s.now()), 0, 0)
	if op.Info().Result.Kind == ir.Float {
		return ir.FloatValue(size, low) == ir.FloatValue(size, high)
	}
	return low == high && (op != ir.OpFrexpExp || math.Abs(a) > s.now())
}

func (o *operation) boundChoice(a float64, x, y cell, result uint64) Tolerance {
	b := ir.FloatValue(o.src, y.bits)
	switch e := x.tolerance.now() + y.tolerance.now(); {
	case o.inexact && (a != a || b != b):
		return Unspecified
	case e > 0 && math.Abs(a-b) <= e:
		return max(x.tolerance, y.tolerance)
	case a == b:
		return min(x.tolerance, y.tolerance)
	case result == x.bits:
		return x.tolerance
	}
	return y.tolerance
}

// boundRounded handles the operations that round.
func (o *operation) boundRounded(a float64, x, y, z cell, result uint64) Tolerance {
	b, c, r := ir.FloatValue(o.src, y.bits), ir.FloatValue(o.src, z.bits), ir.FloatValue(o.dst, result)
	certain := x.tolerance <= 0 && y.tolerance <= 0 && z.tolerance <= 0
	switch {
	case certain && !o.inexact:
		if a == 0 && x.tolerance != 0 && (o.op == ir.OpFRcp || o.op == ir.OpFRsq) {
			return Unspecified // the sign of an infinity
		}
		return 0
	case r-r != 0 || a-a != 0:
		return o.boundInfinite(a, b, r, x.tolerance, y.tolerance)
	}
	ea, eb, ec := x.tolerance.now(), y.tolerance.now(), z.tolerance.now()
	if o.inexact {
		ea, eb, ec = x.tolerance.merged(), y.tolerance.merged(), z.tolerance.merged()
	}
	passed, terms := o.errors(a, b, c, math.Abs(r), ea, eb, ec)
	p := &precisions[o.src/32]
	if o.truncates {
		terms *= 2
	}
	e := passed + terms*p.roundoff
	if e != 0 || r == 0 && a != 0 && b != 0 {
		e += p.tiniest
	}
	s := o.finite(r, e)
	if !certain {
		return s
	}
	// A lone operation has nothing to be merged with, and one on short numbers
	// that loses no bits has the same result in any order.
	alone := x.tolerance == 0 && y.tolerance == 0 && z.tolerance == 0 && o.op != ir.OpFFma
	if !alone && ((x.bits|y.bits|z.bits|result)&p.tail != 0 || r != o.inDouble(a, b, c)) {
		return s
	}
	// A sum or product that only rounding made short must not pass for such a number.
	isMergeable := o.op == ir.OpFAdd || o.op == ir.OpFMul
	if isMergeable && result&p.tail == 0 && r != o.inDouble(a, b, c) {
		return s
	}
	if !s.Known() {
		return -least
	}
	return min(s, -s)
}

func (o *operation) inDouble(a, b, c float64) float64 {
	return math.Float64frombits(o.op.Eval(64, 64, math.Float64bits(a), math.Float64bits(b), math.Float64bits(c)))
}

// errors returns the error that the operands' cause in a result of size r, and
// the size of all that the operation may round.
func (o *operation) errors(a, b, c, r, ea, eb, ec float64) (passed, terms float64) {
	size := math.Abs(a)
	switch o.op {
	case ir.OpFAdd:
		return ea + eb, sumRoundings * (size + math.Abs(b))
	case ir.OpFMul:
		return size*eb + math.Abs(b)*ea + ea*eb, productRoundings * r
	case ir.OpFFma:
		return size*eb + math.Abs(b)*ea + ea*eb + ec, (productRoundings+sumRoundings)*math.Abs(a*b) + sumRoundings*math.Abs(c)
	case ir.OpFSin, ir.OpFCos:
		return 2 * math.Pi * ea, productRoundings * r
	case ir.OpFExp2:
		// The exponents of two powers may be added.
		return r * math.Expm1(ea*math.Ln2), productRoundings * r * (1 + size)
	}
	switch relative := ea / (size - ea); {
	case ea == 0:
		return 0, productRoundings * r
	case ea >= size:
		return math.Inf(1), 0 // the operand may be zero, or have either sign
	case o.op == ir.OpFLog2:
		return relative * math.Log2E, productRoundings * r
	case o.op == ir.OpFRcp:
		return relative * r, productRoundings * r
	default:
		return relative * r / 2, productRoundings * r
	}
}

// boundInfinite handles an infinity or a NaN that inexact arithmetic meets. The
// result is unspecified, except for the steps of pow(0, y), which is everywhere
// in lighting code: log2(0), a sum or product of that, and its exp2.
func (o *operation) boundInfinite(a, b, r float64, sa, sb Tolerance) Tolerance {
	switch {
	case r != r:
	case o.op == ir.OpFLog2 && a == 0 && sa <= 0, o.op == ir.OpFExp2 && math.IsInf(a, -1):
		return 0
	case o.op == ir.OpFAdd && (math.IsInf(a, 0) || math.IsInf(b, 0)):
		return 0
	case o.op == ir.OpFMul && (math.IsInf(a, 0) && math.Abs(b) > sb.merged() || math.IsInf(b, 0) && math.Abs(a) > sa.merged()):
		return 0
	}
	return Unspecified
}
