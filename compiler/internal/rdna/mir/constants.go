package mir

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// Source codes that are not registers.
const (
	CodeZero        = 128 // up to 64, and then -1 to -16
	CodeFloats      = 240
	CodeSDWA        = 249
	CodeDPP         = 250
	CodeLiteral     = 255
	MaxInlineInt    = 64
	minInlineInt    = -16
	inverseTwoPi    = 0x3fc45f306dc9c882 // the hardware's double, which is not the nearest
	NumInlineFloats = 9
)

// inlineFloats holds the floats from CodeFloats on, as halves, singles and doubles.
var inlineFloats = func() (table [3][NumInlineFloats]uint64) {
	for i, x := range [...]float64{0.5, -0.5, 1, -1, 2, -2, 4, -4, math.Float64frombits(inverseTwoPi)} {
		table[0][i], table[1][i], table[2][i] = ir.FloatBits(16, x), ir.FloatBits(32, x), ir.FloatBits(64, x)
	}
	return table
}()

// ConstantCode returns the source code for a constant of some type.
func ConstantCode(o Operand, t isa.Type) uint32 {
	size := 32 * o.Size
	if t == isa.F16 {
		size = 16
	}
	switch n := ir.Signed(size, o.Value); {
	case n >= 0 && n <= MaxInlineInt:
		return uint32(CodeZero + n)
	case n < 0 && n >= minInlineInt:
		return uint32(CodeZero + MaxInlineInt - n)
	}
	for i, bits := range &inlineFloats[size/32] {
		if bits == o.Value&ir.Ones(size) {
			return uint32(CodeFloats + i)
		}
	}
	return CodeLiteral
}

// IsLiteral reports whether o is a constant that takes a word of its own.
func IsLiteral(o Operand, t isa.Type) bool { return o.IsConst() && ConstantCode(o, t) == CodeLiteral }
