package ir

import (
	"math"

	"github.com/x448/float16"
)

// FloatValue reads bits as a float of 16, 32 or 64 bits.
func FloatValue(size uint8, bits uint64) float64 {
	switch size {
	case 32:
		return float64(math.Float32frombits(uint32(bits)))
	case 16:
		return float64(float16.Frombits(uint16(bits)).Float32())
	}
	return math.Float64frombits(bits)
}

// FloatBits rounds x to a float of 16, 32 or 64 bits. Any NaN becomes the
// positive quiet NaN with no payload.
func FloatBits(size uint8, x float64) uint64 {
	switch {
	case x != x:
		return [...]uint64{0x7e00, 0x7fc00000, 0x7ff8 << 48}[size/32]
	case size == 32:
		return uint64(math.Float32bits(float32(x)))
	case size == 64:
		return math.Float64bits(x)
	}
	// Going through float32 would round twice, unless that step rounds to odd.
	f := float32(x)
	if b := math.Float32bits(f); float64(f) != x && b&1 == 0 {
		if math.Abs(float64(f)) < math.Abs(x) {
			b++
		} else {
			b--
		}
		f = math.Float32frombits(b)
	}
	return uint64(float16.Fromfloat32(f).Bits())
}

func float1(f func(float64) float64) evalFunc {
	return func(_, n uint8, a, _, _ uint64) uint64 { return FloatBits(n, f(FloatValue(n, a))) }
}

func float2(f func(x, y float64) float64) evalFunc {
	return func(_, n uint8, a, b, _ uint64) uint64 { return FloatBits(n, f(FloatValue(n, a), FloatValue(n, b))) }
}

func packed(half evalFunc) evalFunc {
	return func(_, _ uint8, a, b, c uint64) uint64 {
		return half(16, 16, a, b, c) | half(16, 16, a>>16, b>>16, c>>16)<<16
	}
}

var (
	evalFloor = float1(math.Floor)
	evalCeil  = float1(math.Ceil)
	evalTrunc = float1(math.Trunc)
	evalRound = float1(math.RoundToEven)
	evalSqrt  = float1(math.Sqrt)
	evalExp2  = float1(math.Exp2)
	evalLog2  = float1(math.Log2)
	evalRcp   = float1(func(x float64) float64 { return 1 / x })
	evalRsq   = float1(func(x float64) float64 { return 1 / math.Sqrt(x) })
	evalSin   = float1(func(x float64) float64 { return math.Sin(2 * math.Pi * (x - math.Round(x))) })
	evalCos   = float1(func(x float64) float64 { return math.Cos(2 * math.Pi * (x - math.Round(x))) })

	evalFrexpMant = float1(func(x float64) float64 { m, _ := math.Frexp(x); return m })
)

func evalFNeg(_, n uint8, a, _, _ uint64) uint64 { return a ^ SignBit(n) }
func evalFAbs(_, n uint8, a, _, _ uint64) uint64 { return a &^ SignBit(n) }
func evalFLt(_, n uint8, a, b, _ uint64) uint64  { return truth(FloatValue(n, a) < FloatValue(n, b)) }
func evalFGe(_, n uint8, a, b, _ uint64) uint64  { return truth(FloatValue(n, a) >= FloatValue(n, b)) }
func evalFEq(_, n uint8, a, b, _ uint64) uint64  { return truth(FloatValue(n, a) == FloatValue(n, b)) }
func evalFNe(_, n uint8, a, b, _ uint64) uint64  { return truth(FloatValue(n, a) != FloatValue(n, b)) }
func evalF2F(d, n uint8, a, _, _ uint64) uint64  { return FloatBits(d, FloatValue(n, a)) }
func evalB2F(d, _ uint8, a, _, _ uint64) uint64  { return FloatBits(d, float64(a)) }

func evalFAdd(_, n uint8, a, b, _ uint64) uint64 {
	return FloatBits(n, FloatValue(n, a)+FloatValue(n, b))
}

func evalFMul(_, n uint8, a, b, _ uint64) uint64 {
	return FloatBits(n, FloatValue(n, a)*FloatValue(n, b))
}

func evalFFma(_, n uint8, a, b, c uint64) uint64 {
	x, y, z := FloatValue(n, a), FloatValue(n, b), FloatValue(n, c)
	if n == 64 {
		return FloatBits(n, math.FMA(x, y, z))
	}
	// The product is exact. Round the sum to odd, so that narrowing it is the
	// only rounding that counts.
	p := float64(x * y)
	sum := p + z
	t := sum - p
	if lost := (p - (sum - t)) + (z - t); math.Abs(lost) > 0 && math.Float64bits(sum)&1 == 0 {
		sum = math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return FloatBits(n, sum)
}

func evalFract(_, n uint8, a, _, _ uint64) uint64 {
	x := FloatValue(n, a)
	r := FloatBits(n, x-math.Floor(x))
	if r == FloatBits(n, 1) {
		r--
	}
	return r
}

func evalLdexp(_, n uint8, a, b, _ uint64) uint64 {
	return FloatBits(n, math.Ldexp(FloatValue(n, a), int(min(max(Signed(32, b), -4096), 4096))))
}

func evalFrexpExp(_, n uint8, a, _, _ uint64) uint64 {
	_, e := math.Frexp(FloatValue(n, a))
	return uint64(e)
}

func evalI2F(d, n uint8, a, _, _ uint64) uint64 {
	if d == 32 {
		return FloatBits(d, float64(float32(Signed(n, a))))
	}
	return FloatBits(d, float64(Signed(n, a)))
}

func evalU2F(d, _ uint8, a, _, _ uint64) uint64 {
	if d == 32 {
		return FloatBits(d, float64(float32(a)))
	}
	return FloatBits(d, float64(a))
}

func evalF2I(d, n uint8, a, _, _ uint64) uint64 {
	x, top := FloatValue(n, a), SignBit(max(d, 32))
	switch {
	case x != x:
		return 0
	case x >= float64(top):
		return top - 1
	case x <= -float64(top):
		return top
	}
	return uint64(int64(x))
}

func evalF2U(d, n uint8, a, _, _ uint64) uint64 {
	x := FloatValue(n, a)
	switch {
	case x >= 2*float64(SignBit(max(d, 32))):
		return ^uint64(0)
	case x > 0:
		return uint64(x)
	}
	return 0
}

func saturate(x float64) float64 {
	if x > 0 {
		return min(x, 1)
	}
	return 0
}

func sign(x float64) float64 { return float64(truth(x > 0)) - float64(truth(x < 0)) }

func minNum(x, y float64) float64 {
	switch {
	case x != x:
		return y
	case y != y:
		return x
	}
	return min(x, y)
}

func maxNum(x, y float64) float64 { return -minNum(-x, -y) }

// CubeFace projects a direction on a cube. It returns the face, the two
// coordinates on it, and twice the major axis. Ties go to z, then y.
func CubeFace(x, y, z float64) [4]float64 {
	ax, ay, az := math.Abs(x), math.Abs(y), math.Abs(z)
	switch {
	case az >= ax && az >= ay && z < 0:
		return [4]float64{5, -x, -y, 2 * z}
	case az >= ax && az >= ay:
		return [4]float64{4, x, -y, 2 * z}
	case ay >= ax && y < 0:
		return [4]float64{3, x, -z, 2 * y}
	case ay >= ax:
		return [4]float64{2, x, z, 2 * y}
	case x < 0:
		return [4]float64{1, z, -y, 2 * x}
	}
	return [4]float64{0, -z, -y, 2 * x}
}

func evalCube(part int) evalFunc {
	return func(_, _ uint8, a, b, c uint64) uint64 {
		return FloatBits(32, CubeFace(FloatValue(32, a), FloatValue(32, b), FloatValue(32, c))[part])
	}
}
