package emu

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// floatStems are the operations that the IR has too, and that no rounding mode changes.
var floatStems = map[string]ir.Op{
	"min": ir.OpFMin, "max": ir.OpFMax, "frexp_mant": ir.OpFrexpMant,
	"floor": ir.OpFFloor, "ceil": ir.OpFCeil, "trunc": ir.OpFTrunc, "rndne": ir.OpFRound, "fract": ir.OpFFract,
	"rcp": ir.OpFRcp, "rcp_iflag": ir.OpFRcp, "rsq": ir.OpFRsq, "sqrt": ir.OpFSqrt,
	"exp": ir.OpFExp2, "log": ir.OpFLog2, "sin": ir.OpFSin, "cos": ir.OpFCos,
	"cubeid": ir.OpCubeFace, "cubesc": ir.OpCubeS, "cubetc": ir.OpCubeT, "cubema": ir.OpCubeMajor,
}

// floatMeaning returns that of an operation on floats of a size.
func floatMeaning(stem string, to number, size uint8) meaning {
	if op, ok := floatStems[stem]; ok {
		return meaning{compute: evaluate(op, size, size)}
	}
	least, most := evaluate(ir.OpFMin, size, size), evaluate(ir.OpFMax, size, size)
	value := func(bits uint64) float64 { return ir.FloatValue(size, bits) }
	switch stem {
	case "add":
		return rounded(ir.OpFAdd, size, size, func(a, b, _ uint64) (x, y, z float64) { return value(a), 1, value(b) })
	case "sub":
		return floatMeaning("add", to, size).wrap(func(add arithmetic) arithmetic {
			return func(a, b, _ uint64) uint64 { return add(a, b^ir.SignBit(size), 0) }
		})
	case "subrev":
		return floatMeaning("sub", to, size).wrap(reversed)
	case "mul":
		return rounded(ir.OpFMul, size, size, func(a, b, _ uint64) (x, y, z float64) { return value(a), value(b), 0 })
	case "fma", "fmac", "fmaak", "fmamk", "fma_mix":
		return rounded(ir.OpFFma, size, size, func(a, b, c uint64) (x, y, z float64) { return value(a), value(b), value(c) })
	case "mul_legacy":
		return floatMeaning("mul", to, size).wrap(zeroWins)
	case "fma_legacy", "fmac_legacy":
		return floatMeaning("fma", to, size).wrap(zeroWins)
	case "fma_mixlo", "fma_mixhi":
		fma := evaluate(ir.OpFFma, 32, 32)
		return conversion("", to, number{'f', 32}).wrap(func(narrow arithmetic) arithmetic {
			return func(a, b, c uint64) uint64 { return narrow(fma(a, b, c), 0, 0) }
		})
	case "ldexp":
		return scaling(size)
	case "frexp_exp":
		return meaning{compute: evaluate(ir.OpFrexpExp, to.size, size)}
	case "min3":
		return meaning{compute: least.then(least)}
	case "max3":
		return meaning{compute: most.then(most)}
	case "minmax":
		return meaning{compute: least.then(most)}
	case "maxmin":
		return meaning{compute: most.then(least)}
	case "med3":
		middle, smallest := median(least, most), least.then(least)
		return meaning{compute: func(a, b, c uint64) uint64 {
			if math.IsNaN(value(a)) || math.IsNaN(value(b)) || math.IsNaN(value(c)) {
				return smallest(a, b, c)
			}
			return middle(a, b, c)
		}}
	case "pack":
		return meaning{compute: func(a, b, _ uint64) uint64 { return a | b<<16 }}
	case "dot2", "dot2c":
		return meaning{compute: func(a, b, c uint64) uint64 {
			return ir.FloatBits(32, value(a)*value(b)+value(a>>16)*value(b>>16)+ir.FloatValue(32, c))
		}}
	}
	return meaning{}
}

// rounded returns the meaning of an operation that follows the rounding mode.
func rounded(op ir.Op, dst, src uint8, terms exact) meaning {
	nearest := evaluate(op, dst, src)
	return meaning{compute: nearest, truncated: towardZero(nearest, dst, terms)}
}

// wrap changes a meaning in the same way for both rounding modes.
func (m meaning) wrap(change func(arithmetic) arithmetic) meaning {
	return meaning{compute: change(m.compute), truncated: change(m.truncated)}
}

// zeroWins makes a product +0 if either factor is a zero, whatever the other is.
func zeroWins(f arithmetic) arithmetic {
	return func(a, b, c uint64) uint64 {
		if ir.FloatValue(32, a) == 0 || ir.FloatValue(32, b) == 0 {
			a, b = 0, 0
		}
		return f(a, b, c)
	}
}

// scaling returns the meaning of ldexp.
func scaling(size uint8) meaning {
	// The factor has to be a double, which limits only what a double is scaled by.
	m := rounded(ir.OpFLdexp, size, size, func(a, b, _ uint64) (x, y, z float64) {
		exponent := int(ir.Signed(32, b))
		if size == 64 && max(exponent, -exponent) > 1023 {
			panic(unmodelled("scales a double too far to be rounded toward zero"))
		}
		return ir.FloatValue(size, a), math.Ldexp(1, min(max(exponent, -1023), 1023)), 0
	})
	return m.wrap(func(scale arithmetic) arithmetic {
		return func(a, b, _ uint64) uint64 { return scale(a, uint64(ir.Signed(min(size, 32), b)), 0) }
	})
}

// conversion returns the meaning of v_cvt, or of a variant such as v_cvt_pkrtz.
func conversion(variant string, to, from number) meaning {
	value := func(bits uint64) float64 {
		if from.kind == 'f' {
			return ir.FloatValue(from.size, bits)
		}
		return float64(from.value(bits))
	}
	integer := func(round func(float64) float64) arithmetic {
		return func(a, _, _ uint64) uint64 { return to.saturateFloat(round(value(a))) }
	}
	pair := func(f arithmetic) meaning {
		return meaning{compute: func(a, b, _ uint64) uint64 { return f(a, 0, 0) | f(b, 0, 0)<<16 }}
	}
	switch {
	case variant == "pkrtz":
		return pair(func(a, _, _ uint64) uint64 {
			return ir.OpF2F.Eval(16, 32, uint64(device.TowardHalf(uint32(a))), 0, 0)
		})
	case variant == "pknorm":
		return pair(integer(to.normalize))
	case variant == "norm":
		return meaning{compute: integer(to.normalize)}
	case variant == "pk" && to.size == 8:
		toByte := integer(math.RoundToEven)
		return meaning{compute: func(a, b, c uint64) uint64 { return c&^(0xff<<(b&3*8)) | toByte(a, 0, 0)<<(b&3*8) }}
	case variant == "pk":
		return pair(integer(math.Trunc))
	case variant == "flr":
		return meaning{compute: integer(math.Floor)}
	case variant == "rpi":
		return meaning{compute: integer(func(x float64) float64 { return math.Floor(x + 0.5) })}
	case variant == "off":
		return meaning{compute: func(a, _, _ uint64) uint64 { return ir.FloatBits(32, value(a)/16) }}
	case to.kind != 'f':
		return meaning{compute: integer(math.Trunc), saturated: integer(math.Trunc)}
	}
	op := map[byte]ir.Op{'f': ir.OpF2F, 'i': ir.OpI2F, 'u': ir.OpU2F}[from.kind]
	return rounded(op, to.size, from.size, func(a, _, _ uint64) (x, y, z float64) { return value(a), 1, 0 })
}

// saturateFloat is saturate for a whole number, an infinity, or a NaN, which gives zero.
func (n number) saturateFloat(x float64) uint64 {
	if math.IsNaN(x) {
		return 0
	}
	return n.saturate(int64(min(max(x, -0x1p40), 0x1p40)))
}

// normalize scales a float so that one is the largest integer.
func (n number) normalize(x float64) float64 {
	most := float64(n.saturate(math.MaxInt64))
	return math.RoundToEven(max(x, -1) * most)
}

// classTest tests the bit for a float's class. The classes are the signalling and the
// quiet NaNs, and then the others from -Inf up to +Inf.
func classTest(size uint8) arithmetic {
	infinity := ir.FloatBits(size, math.Inf(1))
	leastNormal := infinity & -infinity
	return func(a, classes, _ uint64) uint64 {
		magnitude := a &^ ir.SignBit(size)
		if magnitude > infinity {
			return classes >> truth(magnitude&(leastNormal>>1) != 0) & 1
		}
		rank := truth(magnitude > 0) + truth(magnitude >= leastNormal) + truth(magnitude == infinity)
		if magnitude != a {
			return classes >> (5 - rank) & 1
		}
		return classes >> (6 + rank) & 1
	}
}
