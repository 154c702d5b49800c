package interp

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// leeway executes the operation by which the front end marks what a driver may do.
// It only copies its operand, unless the run is for any driver.
func (w *wave) leeway(v *ir.Value) {
	for c := range int(v.Type.Comps) {
		source, other, cells := w.register(v.Args[0], c), w.register(v.Args[1], c), w.cells(v, c)
		for lane := range device.Lanes(w.exec) {
			x := source.at(lane)
			if w.options.AnyDriver && x.tolerance.Known() {
				x.tolerance = w.allowed(v, x, other.at(lane))
			}
			cells[lane] = x
		}
	}
}

// allowed returns the tolerance that a leeway operation gives x.
func (w *wave) allowed(v *ir.Value, x, y cell) Tolerance {
	if !y.tolerance.Known() {
		return y.tolerance
	}
	size := v.Type.Bits
	a, b := ir.FloatValue(size, x.bits), ir.FloatValue(size, y.bits)
	switch ir.Leeway(v.Imm) {
	case ir.LeewayDefinedIf:
		if y.bits == 0 {
			return Undefined
		}
	case ir.LeewayError:
		if e := math.Abs(b) + y.tolerance.now(); e != 0 {
			return within(x.tolerance.merged() + e)
		}
	case ir.LeewayEither:
		return either(size, x, y)
	case ir.LeewayFloat:
		switch {
		case w.program.shader.KeepSpecials&uint32(size) != 0:
		case !isFinite(a):
			return Unspecified
		case a == 0 && x.tolerance == 0:
			return -least
		}
	case ir.LeewayNarrowFloat:
		return narrowed(x)
	case ir.LeewayNarrowInt:
		if ir.Signed(16, x.bits) != ir.Signed(size, x.bits) {
			return Unspecified
		}
	case ir.LeewayNarrowUint:
		if x.bits > math.MaxUint16 {
			return Unspecified
		}
	}
	return x.tolerance
}

// either returns the tolerance of the float x, where y would do as well.
func either(size uint8, x, y cell) Tolerance {
	gap := math.Abs(ir.FloatValue(size, x.bits) - ir.FloatValue(size, y.bits))
	switch {
	case !x.tolerance.Known() || !y.tolerance.Known():
		return max(x.tolerance, y.tolerance)
	case gap == 0 && x.tolerance <= 0 && y.tolerance <= 0:
		return min(x.tolerance, y.tolerance)
	}
	return within(max(x.tolerance.merged(), gap+y.tolerance.merged()))
}

// narrowed returns the tolerance of a float of 32 bits that may be held in 16.
func narrowed(x cell) Tolerance {
	const largest = 0x1p14 // that RelaxedPrecision promises to hold
	a := math.Abs(ir.FloatValue(32, x.bits))
	switch {
	case !(a+x.tolerance.now() <= largest):
		return max(x.tolerance, Unspecified)
	case x.tolerance <= 0 && a == 0:
		return min(x.tolerance, -least)
	case x.tolerance <= 0 && a >= half.normal && half.holds(a):
		return x.tolerance
	}
	e := x.tolerance.merged()
	e += 2 * half.roundoff * (a + e)
	if a-e < half.normal {
		e += half.normal
	}
	return within(e)
}
