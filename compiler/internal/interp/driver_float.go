package interp

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// This file bounds float operations for [Options.AnyDriver], by the appendix of the
// Vulkan specification on the precision of SPIR-V instructions.

// A format is the least precise one that a driver may compute an operation in.
type format struct {
	size     uint8
	roundoff float64 // half an ULP of 1
	normal   float64 // the smallest that is no denormal
	// These are absolute errors: of a natural logarithm near 1, and of a sine.
	logarithm, sine float64
	exponential     float64 // in ULPs, at zero
}

var (
	half   = format{16, 0x1p-11, 0x1p-14, 0x1p-7, 0x1p-7, 1}
	single = format{32, 0x1p-24, 0x1p-126, 0x1p-21, 0x1p-11, 3}
)

// formatOf returns the format for floats of a size. Doubles need be no more precise
// than singles.
func formatOf(size uint8, relaxed bool) *format {
	if size == 16 || size == 32 && relaxed {
		return &half
	}
	return &single
}

// holds reports whether x needs no rounding.
func (f *format) holds(x float64) bool { return ir.FloatValue(f.size, ir.FloatBits(f.size, x)) == x }

// isShort reports whether x needs at most half of the format's digits.
func (f *format) isShort(x float64) bool {
	return f.holds(x) && ir.FloatBits(f.size, x)&precisions[f.size/32].tail == 0
}

// driverBound is [operation.bound] for any driver.
func (o *operation) driverBound(x, y, z cell, result uint64) Tolerance {
	operands := [...]*cell{&x, &y, &z}
	for i, operand := range o.info.Args {
		if operand.Kind != ir.Float {
			continue
		}
		if o.relaxed && o.src == 32 {
			operands[i].tolerance = narrowed(*operands[i])
		}
		operands[i].tolerance = o.admit(*operands[i], o.src)
	}
	if s := max(x.tolerance, y.tolerance, z.tolerance); !s.Known() {
		return s
	}
	s := o.driverError(x, y, z, result)
	if o.info.Result.Kind != ir.Float {
		return s
	}
	s = o.admit(cell{result, s}, o.dst)
	convertsZero := o.op == ir.OpF2F && x.bits == 0 // which leaves no sign to lose
	if s == 0 && ir.FloatValue(o.dst, result) == 0 && !convertsZero && (o.inexact || !o.keepsSpecials(o.dst)) {
		return -least
	}
	return s
}

// admit returns the tolerance of a float operand or result, which a driver may flush,
// or take to be finite.
func (o *operation) admit(x cell, size uint8) Tolerance {
	magnitude := math.Abs(ir.FloatValue(size, x.bits))
	normal := [...]float64{0x1p-14, 0x1p-126, 0x1p-1022}[size/32]
	switch {
	case !isFinite(magnitude) && !o.keepsSpecials(size):
		return max(x.tolerance, Unspecified)
	case magnitude != 0 && magnitude-x.tolerance.now() < normal && !o.keepsDenormals(size):
		return max(x.tolerance, -x.tolerance, within(magnitude))
	}
	return x.tolerance
}

func isFinite(x float64) bool { return x-x == 0 }

// obeysModes reports whether the operation is one for which a shader can have
// denormals, NaNs, infinities and the sign of zero preserved.
func (o *operation) obeysModes() bool {
	switch o.op {
	case ir.OpFAdd, ir.OpFMul, ir.OpFNeg, ir.OpFAbs, ir.OpF2F, ir.OpFLt, ir.OpFGe, ir.OpFEq, ir.OpFNe, ir.OpFMin, ir.OpFMax:
		return true
	}
	return false
}

func (o *operation) keepsSpecials(size uint8) bool {
	return o.modes.KeepSpecials&uint32(size) != 0 && o.obeysModes()
}

func (o *operation) keepsDenormals(size uint8) bool {
	return o.modes.KeepDenormals&uint32(size) != 0 && o.obeysModes()
}

// roundsToEven reports whether a driver must round the result as the IR does.
func (o *operation) roundsToEven() bool { return o.modes.RoundToEven&uint32(o.dst) != 0 && !o.relaxed }

// driverError returns the tolerance of a result whose operands are known.
func (o *operation) driverError(x, y, z cell, result uint64) Tolerance {
	a, r := ir.FloatValue(o.src, x.bits), 0.0
	if o.info.Result.Kind == ir.Float {
		r = ir.FloatValue(o.dst, result)
	}
	switch o.op {
	case ir.OpFAdd, ir.OpFMul, ir.OpFFma:
		return o.arithmeticError(x, y, z, r)
	case ir.OpFRcp, ir.OpFRsq, ir.OpFSqrt, ir.OpFExp2, ir.OpFLog2, ir.OpFSin, ir.OpFCos:
		if a == 0 {
			return o.functionError(a, math.Abs(r), x.tolerance.now()) // terms that cancel exactly do in any order
		}
		return o.functionError(a, math.Abs(r), x.tolerance.merged())
	case ir.OpFLt, ir.OpFGe, ir.OpFEq, ir.OpFNe:
		// A term may be moved to the other side.
		gap := math.Abs(a - ir.FloatValue(o.src, y.bits))
		if gap > 0 && gap <= x.tolerance.merged()+y.tolerance.merged() {
			return Unspecified
		}
	case ir.OpF2F:
		if o.dst < o.src && isFinite(a) {
			return o.roundingError(a, r, x.tolerance)
		}
	case ir.OpFFract:
		if a < 0 && o.steady(ir.OpFFloor, a, x.tolerance) {
			return o.roundingError(a-math.Floor(a), r, x.tolerance)
		}
	case ir.OpF2I, ir.OpF2U:
		if !o.fitsInteger(a-x.tolerance.now()) || !o.fitsInteger(a+x.tolerance.now()) {
			return Undefined
		}
	case ir.OpFLdexp:
		return max(o.bound(x, y, z, result), o.scalingError(a, r, ir.Signed(32, y.bits)))
	}
	return o.bound(x, y, z, result)
}

// roundingError returns the tolerance of r, which is a number rounded either way.
func (o *operation) roundingError(number, r float64, s Tolerance) Tolerance {
	if s <= 0 && (number == r || o.roundsToEven() && !o.inexact) {
		return s
	}
	ulp := 2 * precisions[o.dst/32].roundoff * (math.Abs(r) + s.now())
	if s > 0 {
		ulp *= 2 // each side rounds a number of its own
	}
	return o.finite(r, s.now()+ulp+precisions[o.dst/32].tiniest)
}

// scalingError returns the tolerance that the range of its exponent gives an ldexp.
func (o *operation) scalingError(a, r float64, exponent int64) Tolerance {
	limit := [...]int64{16, 128, 1024}[o.src/32]
	if o.relaxed {
		limit = 16
	}
	switch {
	case exponent > limit:
		return Undefined
	case a != 0 && (exponent < 2-limit || r == 0):
		return within(math.Abs(r) + precisions[o.dst/32].tiniest) // it may be flushed
	}
	return 0
}

// arithmeticError is [operation.boundRounded] for a sum or a product that may be
// rounded either way, and for an ffma that need not be fused.
func (o *operation) arithmeticError(x, y, z cell, r float64) Tolerance {
	a, b, c := ir.FloatValue(o.src, x.bits), ir.FloatValue(o.src, y.bits), ir.FloatValue(o.src, z.bits)
	certain := x.tolerance <= 0 && y.tolerance <= 0 && z.tolerance <= 0
	exact := !o.inexact && o.op != ir.OpFFma
	if !isFinite(r) {
		overflows := isFinite(a) && isFinite(b)
		if overflows || !certain || !exact {
			return Unspecified
		}
		return -least
	}
	f := formatOf(o.src, o.relaxed)
	settled := certain && (o.isLossless(f, a, b, c, r) || o.roundsToEven() && o.op != ir.OpFFma && math.Abs(r) >= f.normal)
	if exact && settled {
		if r == 0 && (a == 0 && x.tolerance != 0 || b == 0 && y.tolerance != 0) {
			return -least
		}
		return 0
	}
	// A driver's rounding may err twice as far as the interpreter's.
	passed, terms := o.errors(a, b, c, math.Abs(r), x.tolerance.merged(), y.tolerance.merged(), z.tolerance.merged())
	terms *= 1.5
	if exact {
		passed, _ = o.errors(a, b, c, math.Abs(r), x.tolerance.now(), y.tolerance.now(), 0)
		terms = 3 * math.Abs(r)
	}
	e := passed + terms*f.roundoff
	if e != 0 || r == 0 && a != 0 && b != 0 {
		e += f.normal
	}
	s := o.finite(r, e)
	alone := x.tolerance == 0 && y.tolerance == 0 && z.tolerance == 0
	short := f.isShort(a) && f.isShort(b) && f.isShort(c) && f.isShort(r)
	if settled && s.Known() && (alone || short) {
		return min(s, -s)
	}
	return s
}

// isLossless reports whether no step of a sum, a product or an ffma is rounded.
func (o *operation) isLossless(f *format, a, b, c, r float64) bool {
	if !f.holds(a) || !f.holds(b) || !f.holds(c) || !f.holds(r) {
		return false
	}
	switch o.op {
	case ir.OpFMul:
		return a*b == r
	case ir.OpFFma:
		a, b = float64(a*b), c
	}
	return f.holds(a) && r-a == b && r-b == a
}

// functionError returns the tolerance of a function of a, whose result has the size r.
// No such result is certain, however simple its operand, but for the root of zero.
func (o *operation) functionError(a, r, ea float64) Tolerance {
	f := formatOf(o.src, o.relaxed)
	ulps, absolute := 0.0, 0.0
	switch o.op {
	case ir.OpFRcp:
		ulps = 2.5
	case ir.OpFRsq:
		ulps = 2
	case ir.OpFSqrt:
		ulps = 2 + 2.5
	case ir.OpFExp2:
		ulps, absolute = f.exponential+2*math.Abs(a), f.normal
	case ir.OpFLog2:
		ulps = 3
		if a+ea >= 0.5 && a-ea <= 2 {
			absolute = f.logarithm * math.Log2E // enough for a natural one that is made of this
		}
	default:
		// Beyond half a turn Vulkan promises nothing. The error is taken to grow with the angle.
		absolute = f.sine * max(1, 2*(math.Abs(a)+ea))
	}
	if o.op == ir.OpFRcp && math.Abs(a)+ea > 1/f.normal {
		return Unspecified
	}
	passed, _ := o.errors(a, 0, 0, r, ea, 0, 0)
	if o.op == ir.OpFSqrt || o.op == ir.OpFRsq {
		passed *= 1 + ea/max(math.Abs(a)-ea, f.normal) // they are steeper on the side of zero
	}
	return o.finite(r, passed+absolute+(2*ulps+1)*f.roundoff*(r+passed))
}
