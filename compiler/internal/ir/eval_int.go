package ir

import (
	"math"
	"math/bits"
)

// An evalFunc computes a result of size dst from operands of size src.
type evalFunc func(dst, src uint8, a, b, c uint64) uint64

// Eval computes one component of an ALU operation. dst is the result's size,
// and src that of operand [Op.SizedArg].
func (op Op) Eval(dst, src uint8, a, b, c uint64) uint64 {
	return ops[op].Eval(dst, src, a, b, c) & Ones(dst)
}

// Identity returns the value that a reduction with op starts from.
func (op Op) Identity(size uint8) uint64 {
	switch op {
	case OpIMul:
		return 1
	case OpIAnd, OpUMin:
		return Ones(size)
	case OpIMin:
		return Ones(size) >> 1
	case OpIMax, OpFAdd:
		return SignBit(size)
	case OpFMul:
		return FloatBits(size, 1)
	case OpFMin:
		return FloatBits(size, math.Inf(1))
	case OpFMax:
		return FloatBits(size, math.Inf(-1))
	}
	return 0
}

// Ones returns a mask of the low size bits.
func Ones(size uint8) uint64 { return ^uint64(0) >> (64 - size) }

// SignBit returns the top bit of a size.
func SignBit(size uint8) uint64 { return 1 << (size - 1) }

// Signed reads the low size bits of x as a signed integer.
func Signed(size uint8, x uint64) int64 { return int64(x) << (64 - size) >> (64 - size) }

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func evalIAdd(_, _ uint8, a, b, _ uint64) uint64   { return a + b }
func evalISub(_, _ uint8, a, b, _ uint64) uint64   { return a - b }
func evalIMul(_, _ uint8, a, b, _ uint64) uint64   { return a * b }
func evalUMul24(_, _ uint8, a, b, _ uint64) uint64 { return (a & 0xffffff) * (b & 0xffffff) }
func evalINeg(_, _ uint8, a, _, _ uint64) uint64   { return -a }
func evalIAbs(_, n uint8, a, _, _ uint64) uint64   { return uint64(max(Signed(n, a), -Signed(n, a))) }
func evalIMin(_, n uint8, a, b, _ uint64) uint64   { return uint64(min(Signed(n, a), Signed(n, b))) }
func evalIMax(_, n uint8, a, b, _ uint64) uint64   { return uint64(max(Signed(n, a), Signed(n, b))) }
func evalUMin(_, _ uint8, a, b, _ uint64) uint64   { return min(a, b) }
func evalUMax(_, _ uint8, a, b, _ uint64) uint64   { return max(a, b) }
func evalIAnd(_, _ uint8, a, b, _ uint64) uint64   { return a & b }
func evalIOr(_, _ uint8, a, b, _ uint64) uint64    { return a | b }
func evalIXor(_, _ uint8, a, b, _ uint64) uint64   { return a ^ b }
func evalINot(_, _ uint8, a, _, _ uint64) uint64   { return ^a }
func evalIShl(_, n uint8, a, b, _ uint64) uint64   { return a << (b & uint64(n-1)) }
func evalUShr(_, n uint8, a, b, _ uint64) uint64   { return a >> (b & uint64(n-1)) }
func evalIShr(_, n uint8, a, b, _ uint64) uint64   { return uint64(Signed(n, a) >> (b & uint64(n-1))) }
func evalILt(_, n uint8, a, b, _ uint64) uint64    { return truth(Signed(n, a) < Signed(n, b)) }
func evalIGe(_, n uint8, a, b, _ uint64) uint64    { return truth(Signed(n, a) >= Signed(n, b)) }
func evalULt(_, _ uint8, a, b, _ uint64) uint64    { return truth(a < b) }
func evalUGe(_, _ uint8, a, b, _ uint64) uint64    { return truth(a >= b) }
func evalIEq(_, _ uint8, a, b, _ uint64) uint64    { return truth(a == b) }
func evalINe(_, _ uint8, a, b, _ uint64) uint64    { return truth(a != b) }
func evalI2I(_, n uint8, a, _, _ uint64) uint64    { return uint64(Signed(n, a)) }
func evalU2U(_, _ uint8, a, _, _ uint64) uint64    { return a }
func evalPack64(_, _ uint8, a, b, _ uint64) uint64 { return a | b<<32 }
func evalPack16(_, _ uint8, a, b, _ uint64) uint64 { return a | b<<16 }
func evalHigh32(_, _ uint8, a, _, _ uint64) uint64 { return a >> 32 }

func evalFunnel(_, _ uint8, a, b, c uint64) uint64     { return (a<<32 | b) >> (c & 31) }
func evalUBfe(_, _ uint8, a, b, c uint64) uint64       { return a >> (b & 31) & (1<<(c&31) - 1) }
func evalBitCount(_, _ uint8, a, _, _ uint64) uint64   { return uint64(bits.OnesCount64(a)) }
func evalBitReverse(_, n uint8, a, _, _ uint64) uint64 { return bits.Reverse64(a) >> (64 - n) }
func evalFindMSB(_, _ uint8, a, _, _ uint64) uint64    { return uint64(bits.Len64(a) - 1) }
func evalFindLSB(_, _ uint8, a, _, _ uint64) uint64    { return uint64(bits.Len64(a&-a) - 1) }

func evalIBfe(_, _ uint8, a, b, c uint64) uint64 {
	if c&31 == 0 {
		return 0
	}
	return uint64(Signed(uint8(c&31), uint64(Signed(32, a)>>(b&31))))
}

func evalSelect(_, _ uint8, a, b, c uint64) uint64 {
	if a != 0 {
		return b
	}
	return c
}

func evalUMulHigh(_, n uint8, a, b, _ uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	if n == 64 {
		return hi
	}
	return lo >> n
}

func evalIMulHigh(_, n uint8, a, b, _ uint64) uint64 {
	if n < 64 {
		return uint64(Signed(n, a) * Signed(n, b) >> n)
	}
	hi, _ := bits.Mul64(a, b)
	return hi - uint64(int64(a)>>63)&b - uint64(int64(b)>>63)&a
}

func evalUDiv(_, _ uint8, a, b, _ uint64) uint64 {
	if b == 0 {
		return 0
	}
	return a / b
}

func evalUMod(_, _ uint8, a, b, _ uint64) uint64 {
	if b == 0 {
		return 0
	}
	return a % b
}

func evalIDiv(_, n uint8, a, b, _ uint64) uint64 {
	if b == 0 {
		return 0
	}
	return uint64(Signed(n, a) / Signed(n, b))
}

func evalIRem(_, n uint8, a, b, _ uint64) uint64 {
	if b == 0 {
		return 0
	}
	return uint64(Signed(n, a) % Signed(n, b))
}

func evalSDot4(_, _ uint8, a, b, sum uint64) uint64 {
	for shift := 0; shift < 32; shift += 8 {
		sum += uint64(Signed(8, a>>shift) * Signed(8, b>>shift))
	}
	return sum
}

func evalUDot4(_, _ uint8, a, b, sum uint64) uint64 {
	for shift := 0; shift < 32; shift += 8 {
		sum += (a >> shift & 0xff) * (b >> shift & 0xff)
	}
	return sum
}
