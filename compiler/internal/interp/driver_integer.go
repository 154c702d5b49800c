package interp

import (
	"math"
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// This file has what [Options.AnyDriver] allows of operations on integers.

// driverTolerance returns the tolerance of any ALU operation's result.
func (o *operation) driverTolerance(x, y, z cell, result uint64) Tolerance {
	if o.bounded {
		return o.driverBound(x, y, z, result)
	}
	s := o.propagate(x, y, z)
	switch {
	case o.isUndefined(x.bits, y.bits):
		return Undefined
	case s == 0 && (o.op == ir.OpI2F || o.op == ir.OpU2F):
		return o.conversionError(x.bits, ir.FloatValue(o.dst, result))
	}
	return s
}

// width returns the fewest bits that a driver may compute integers of a size in.
func (o *operation) width(size uint8) uint8 {
	if o.relaxed && size == 32 {
		return 16
	}
	return size
}

// isUndefined reports whether SPIR-V gives an operation on integers no result.
func (o *operation) isUndefined(x, y uint64) bool {
	switch o.op {
	case ir.OpIShl, ir.OpIShr, ir.OpUShr:
		return y >= uint64(o.width(o.src))
	case ir.OpUDiv, ir.OpUMod:
		return y == 0
	case ir.OpIDiv:
		return y == 0 || x == ir.SignBit(o.src) && y == ir.Ones(o.src)
	case ir.OpIRem:
		return ir.Signed(o.src, x) < 0 || ir.Signed(o.src, y) <= 0
	case ir.OpSubscript:
		return x >= y
	}
	return false
}

// fitsInteger reports whether the conversion of a float to an integer is in range.
func (o *operation) fitsInteger(a float64) bool {
	whole, top := math.Trunc(a), float64(ir.SignBit(o.width(o.dst)))
	if o.op == ir.OpF2I {
		return whole >= -top && whole < top
	}
	return whole >= 0 && whole < 2*top
}

// conversionError returns the tolerance of r, which an integer was converted to.
func (o *operation) conversionError(integer uint64, r float64) Tolerance {
	if o.op == ir.OpI2F && ir.Signed(o.src, integer) < 0 {
		integer = -uint64(ir.Signed(o.src, integer))
	}
	digits := bits.Len64(integer) - bits.TrailingZeros64(integer)
	switch {
	case !isFinite(r):
		return Unspecified
	case digits <= [...]int{11, 24, 53}[o.dst/32] || o.roundsToEven():
		return 0
	}
	return o.finite(r, 2*precisions[o.dst/32].roundoff*math.Abs(r))
}
