package rdna

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// Source codes that are not registers.
const (
	codeZero      = 128 // up to 64, and then -1 to -16
	codeFloats    = 240
	codeSDWA      = 249
	codeDPP       = 250
	codeLiteral   = 255
	maxInlineInt  = 64
	minInlineInt  = -16
	inverseTwoPi  = 0x3fc45f306dc9c882 // the hardware's double, which is not the nearest
	inlineFloatsN = 9
)

// inlineFloats holds the floats from codeFloats on, as halves, singles and doubles.
var inlineFloats = func() (table [3][inlineFloatsN]uint64) {
	for i, x := range [...]float64{0.5, -0.5, 1, -1, 2, -2, 4, -4, math.Float64frombits(inverseTwoPi)} {
		table[0][i], table[1][i], table[2][i] = ir.FloatBits(16, x), ir.FloatBits(32, x), ir.FloatBits(64, x)
	}
	return table
}()

// constantCode returns the source code for a constant of some type.
func constantCode(o operand, t isa.Type) uint32 {
	size := 32 * o.size
	if t == isa.F16 {
		size = 16
	}
	switch n := ir.Signed(size, o.value); {
	case n >= 0 && n <= maxInlineInt:
		return uint32(codeZero + n)
	case n < 0 && n >= minInlineInt:
		return uint32(codeZero + maxInlineInt - n)
	}
	for i, bits := range &inlineFloats[size/32] {
		if bits == o.value&ir.Ones(size) {
			return uint32(codeFloats + i)
		}
	}
	return codeLiteral
}

// isLiteral reports whether o is a constant that takes a word of its own.
func isLiteral(o operand, t isa.Type) bool { return o.isConst() && constantCode(o, t) == codeLiteral }
