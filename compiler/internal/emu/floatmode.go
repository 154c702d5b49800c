package emu

import (
	"math"
	"math/big"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// FLOAT_MODE has two bits for rounding and two for denormals, for 32-bit floats and
// again for the other sizes.
const (
	roundToNearest  = 0
	roundTowardZero = 3

	denormalOperands = 1 << 4 // are kept
	denormalResults  = 2 << 4
)

func isFloat(t isa.Type) bool { return t.IsFloat() || t == isa.F16x2 }

// launchMode returns the mode that the embedded compiler's code expects.
func launchMode(iface *ir.Interface) (mode uint8) {
	if !iface.LaunchFlushes(32) {
		mode |= denormalOperands | denormalResults
	}
	if !iface.LaunchFlushes(16) {
		mode |= (denormalOperands | denormalResults) << 2
	}
	if iface.LaunchTruncates(32) {
		mode |= roundTowardZero
	}
	if iface.LaunchTruncates(16) {
		mode |= roundTowardZero << 2
	}
	return mode
}

// modeFor returns the mode with the fields for a size where those for 32 bits are.
func (w *wave) modeFor(size uint8) uint8 {
	if size == 32 {
		return w.mode
	}
	return w.mode >> 2
}

func (w *wave) keepsDenormals(size, which uint8) bool { return w.modeFor(size)&which != 0 }

func (w *wave) roundsTowardZero(t isa.Type) bool {
	rounding := w.modeFor(sizeOf(t)) & 3
	if rounding != roundToNearest && rounding != roundTowardZero {
		panic(unmodelled("rounds toward an infinity"))
	}
	return rounding == roundTowardZero
}

func (w *wave) flushOperand(t isa.Type, x *column) {
	if isFloat(t) && !w.keepsDenormals(sizeOf(t), denormalOperands) {
		flush(t, x)
	}
}

// flush turns denormals into zeros of the same sign.
func flush(t isa.Type, x *column) {
	size := sizeOf(t)
	exponent, magnitude := ir.FloatBits(size, math.Inf(1)), ir.SignBit(size)-1
	for range 1 + truth(isPair(t)) {
		for lane, bits := range x {
			if bits&exponent == 0 {
				x[lane] = bits &^ magnitude
			}
		}
		exponent, magnitude = exponent<<16, magnitude<<16
	}
}

// An exact gives a result before it is rounded, as x*y + z.
type exact func(a, b, c uint64) (x, y, z float64)

// towardZero makes, of arithmetic that rounds to nearest, some that rounds toward zero.
func towardZero(nearest arithmetic, size uint8, terms exact) arithmetic {
	return func(a, b, c uint64) uint64 {
		result := nearest(a, b, c)
		x, y, z := terms(a, b, c)
		if !isFinite(x) || !isFinite(y) || !isFinite(z) {
			return result
		}
		// The product is exact, and cutting the sum short keeps its order among doubles.
		var product, sum big.Float
		product.SetPrec(128).Mul(big.NewFloat(x), big.NewFloat(y))
		sum.SetPrec(64).SetMode(big.ToZero).Add(&product, big.NewFloat(z))
		rounded := big.NewFloat(math.Abs(ir.FloatValue(size, result)))
		if rounded.Cmp(sum.Abs(&sum)) > 0 {
			result--
		}
		return result
	}
}

func isFinite(x float64) bool { return x-x == 0 }
