package interp

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A Tolerance says how far a value may differ in another correct execution.
//
//   - Zero: the bits are certain.
//   - Positive: the bits are a float, which may differ by at most that much.
//   - Negative: the bits are a float whose value is certain, though not the sign
//     of a zero or the payload of a NaN. But inexact arithmetic that uses the
//     value may be merged with what computed it, and must then count the
//     magnitude as an error.
//   - [Unspecified] or [Undefined]: nothing is known.
type Tolerance float32

const (
	// Unspecified marks a value that rounding decides, such as the comparison of
	// two floats whose bounds overlap, or a NaN from an inexact operation.
	Unspecified Tolerance = 1e30
	// Undefined marks a value that the program gives no meaning.
	Undefined Tolerance = 2e30

	// least is the smallest bound.
	least Tolerance = 1e-37
)

// Known reports whether anything is known of the value.
func (s Tolerance) Known() bool { return s < Unspecified }

// Allows reports whether got may stand for want, which has this tolerance.
func (s Tolerance) Allows(size uint8, want, got uint64) bool {
	if want == got || !s.Known() {
		return true
	}
	x, y := ir.FloatValue(size, want), ir.FloatValue(size, got)
	return s != 0 && (x == y || math.Abs(x-y) <= float64(s) || x != x && y != y)
}

// now returns the error that the value has as it stands.
func (s Tolerance) now() float64 { return float64(max(s, 0)) }

// merged returns the error that the value brings to inexact arithmetic.
func (s Tolerance) merged() float64 {
	if s == -least {
		return 0
	}
	return math.Abs(float64(s))
}

// within returns the tolerance for an error bound.
func within(e float64) Tolerance {
	switch {
	case e == 0:
		return -least
	case e < float64(Unspecified)/2:
		return max(Tolerance(e), 2*least)
	}
	return Unspecified
}

// asBits returns the tolerance of a cell whose bits are not read as a float: zero,
// or unknown.
func (x cell) asBits(size uint8) Tolerance {
	if x.tolerance < 0 {
		if f := ir.FloatValue(size, x.bits); f != 0 && f == f {
			return 0
		}
	} else if x.tolerance == 0 {
		return 0
	}
	return max(x.tolerance, Unspecified)
}
