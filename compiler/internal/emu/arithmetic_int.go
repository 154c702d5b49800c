package emu

import (
	"math/bits"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// integerStems gives the IR's operation for unsigned and for signed operands.
var integerStems = map[string][2]ir.Op{
	"min": {ir.OpUMin, ir.OpIMin}, "max": {ir.OpUMax, ir.OpIMax}, "abs": {1: ir.OpIAbs},
	"add": {ir.OpIAdd, ir.OpIAdd}, "sub": {ir.OpISub, ir.OpISub}, "mul": {ir.OpIMul, ir.OpIMul}, "mul_hi": {ir.OpUMulHigh, ir.OpIMulHigh},
	"and": {ir.OpIAnd}, "or": {ir.OpIOr}, "xor": {ir.OpIXor}, "not": {ir.OpINot},
	"lshl": {ir.OpIShl}, "lshr": {ir.OpUShr}, "ashr": {1: ir.OpIShr}, "bfe": {ir.OpUBfe, ir.OpIBfe},
	"brev": {ir.OpBitReverse}, "bfrev": {ir.OpBitReverse}, "alignbit": {ir.OpFunnel},
}

// integerArithmetic returns an operation that the scalar and vector units share, or nil.
func integerArithmetic(stem string, n number) arithmetic {
	if ops, ok := integerStems[stem]; ok {
		return evaluate(ops[truth(n.isSigned())], n.size, n.size)
	}
	mask := ir.Ones(n.size)
	switch stem {
	case "andn1":
		return func(a, b, _ uint64) uint64 { return b &^ a }
	case "andn2":
		return func(a, b, _ uint64) uint64 { return a &^ b }
	case "orn1":
		return func(a, b, _ uint64) uint64 { return (^a | b) & mask }
	case "orn2":
		return func(a, b, _ uint64) uint64 { return (a | ^b) & mask }
	case "nand":
		return func(a, b, _ uint64) uint64 { return a&b ^ mask }
	case "nor":
		return func(a, b, _ uint64) uint64 { return (a | b) ^ mask }
	case "xnor":
		return func(a, b, _ uint64) uint64 { return a ^ b ^ mask }
	case "bfm":
		last := uint64(n.size - 1)
		return func(a, b, _ uint64) uint64 { return (1<<(a&last) - 1) << (b & last) & mask }
	case "ff1", "ffbl":
		return evaluate(ir.OpFindLSB, 32, n.size)
	case "flbit", "ffbh":
		return func(a, _, _ uint64) uint64 { return leadingBits(n, a) }
	}
	return nil
}

// leadingBits counts the zeros, or the copies of the sign, at the top of a number. It
// gives -1 if there is nothing else.
func leadingBits(n number, x uint64) uint64 {
	if n.isSigned() && x&ir.SignBit(n.size) != 0 {
		x ^= ir.Ones(n.size)
	}
	if x == 0 {
		return ir.Ones(32)
	}
	return uint64(int(n.size) - bits.Len64(x))
}

// overflowing returns the meaning of an operation whose true result fits in an int64.
func overflowing(to number, f func(a, b, c uint64) int64) meaning {
	mask := ir.Ones(to.size)
	return meaning{
		compute:   func(a, b, c uint64) uint64 { return uint64(f(a, b, c)) & mask },
		saturated: func(a, b, c uint64) uint64 { return to.saturate(f(a, b, c)) },
	}
}

// carrying is overflowing for an operation that also says whether it overflowed.
func carrying(to number, f func(a, b, c uint64) int64) meaning {
	m := overflowing(to, f)
	m.carryOut = func(a, b, c uint64) uint64 {
		x := f(a, b, c)
		return truth(x != to.value(uint64(x)))
	}
	return m
}

func scalarMeaning(stem string, to, from number) meaning {
	stem = strings.TrimSuffix(strings.TrimSuffix(stem, "_saveexec"), "_wrexec")
	last := uint64(from.size - 1)
	plain := func(f arithmetic) meaning { return meaning{compute: f} }
	switch stem {
	case "add", "addk":
		return carrying(to, func(a, b, _ uint64) int64 { return to.value(a) + to.value(b) })
	case "sub":
		return carrying(to, func(a, b, _ uint64) int64 { return to.value(a) - to.value(b) })
	case "addc":
		return carrying(to, func(a, b, scc uint64) int64 { return int64(a + b + scc) })
	case "subb":
		return carrying(to, func(a, b, scc uint64) int64 { return int64(a - b - scc) })
	case "lshl1_add", "lshl2_add", "lshl3_add", "lshl4_add":
		shift := stem[len("lshl")] - '0'
		return carrying(to, func(a, b, _ uint64) int64 { return int64(a<<shift + b) })
	case "min", "max":
		choose := integerArithmetic(stem, to)
		return meaning{compute: choose, carryOut: func(a, b, _ uint64) uint64 { return truth(choose(a, b, 0) != b) }}
	case "mulk":
		return plain(integerArithmetic("mul", to))
	case "absdiff":
		return plain(integerArithmetic("sub", to).then(integerArithmetic("abs", to)))
	case "bfe":
		return plain(func(a, b, _ uint64) uint64 { return scalarField(to, a, b&last, b>>16&0x7f) })
	case "sext":
		return plain(func(a, _, _ uint64) uint64 { return uint64(uint32(from.value(a))) })
	case "bcnt0":
		return plain(func(a, _, _ uint64) uint64 { return uint64(int(from.size) - bits.OnesCount64(a)) })
	case "bcnt1":
		return plain(func(a, _, _ uint64) uint64 { return uint64(bits.OnesCount64(a)) })
	case "ff0":
		return plain(integerArithmetic("not", from).then(integerArithmetic("ff1", from)))
	case "bitcmp0":
		return plain(func(a, b, _ uint64) uint64 { return ^a >> (b & last) & 1 })
	case "bitcmp1":
		return plain(func(a, b, _ uint64) uint64 { return a >> (b & last) & 1 })
	case "bitset0":
		return plain(func(a, old, _ uint64) uint64 { return old &^ (1 << (a & last)) })
	case "bitset1":
		return plain(func(a, old, _ uint64) uint64 { return old | 1<<(a&last) })
	case "pack_ll":
		return plain(func(a, b, _ uint64) uint64 { return a&0xffff | b&0xffff<<16 })
	case "pack_lh":
		return plain(func(a, b, _ uint64) uint64 { return a&0xffff | b&^0xffff })
	case "pack_hl":
		return plain(func(a, b, _ uint64) uint64 { return a>>16 | b&0xffff<<16 })
	case "pack_hh":
		return plain(func(a, b, _ uint64) uint64 { return a>>16 | b&^0xffff })
	case "wqm":
		return plain(func(a, _, _ uint64) uint64 { return (a | a>>1 | a>>2 | a>>3) & 0x1111111111111111 * 0xf })
	case "quadmask":
		return plain(quadMask)
	case "bitreplicate":
		return plain(doubleBits)
	}
	return plain(integerArithmetic(stem, from))
}

// scalarField extracts a field, which may be as wide as the number or wider.
func scalarField(n number, x, offset, width uint64) uint64 {
	if width == 0 {
		return 0
	}
	x >>= offset
	field := number{n.kind, uint8(min(width, uint64(n.size)-offset))}
	return uint64(field.value(x)) & ir.Ones(n.size)
}

func quadMask(a, _, _ uint64) (mask uint64) {
	for quad := range 16 {
		mask |= truth(a>>(4*quad)&0xf != 0) << quad
	}
	return mask
}

func doubleBits(a, _, _ uint64) (doubled uint64) {
	for i := range 32 {
		doubled |= a >> i & 1 * 3 << (2 * i)
	}
	return doubled
}

// fusedStems are the vector operations that are two others in turn.
var fusedStems = map[string][2]string{
	"min3": {"min", "min"}, "max3": {"max", "max"}, "add3": {"add", "add"}, "or3": {"or", "or"}, "xor3": {"xor", "xor"},
	"minmax": {"min", "max"}, "maxmin": {"max", "min"},
	"lshl_add": {"lshl", "add"}, "add_lshl": {"add", "lshl"}, "xad": {"xor", "add"}, "lshl_or": {"lshl", "or"}, "and_or": {"and", "or"},
}

func vectorMeaning(stem string, to, from number) meaning {
	is := func(stem string) arithmetic { return integerArithmetic(stem, from) }
	plain := func(f arithmetic) meaning { return meaning{compute: f} }
	if steps, ok := fusedStems[stem]; ok {
		return plain(is(steps[0]).then(is(steps[1])))
	}
	// Only an operation with a carry in has a third operand, which is otherwise zero.
	sum := func(a, b, c uint64) int64 { return to.value(a) + to.value(b) + int64(c) }
	difference := func(a, b, c uint64) int64 { return to.value(a) - to.value(b) - int64(c) }
	reverseDifference := func(a, b, c uint64) int64 { return difference(b, a, c) }
	switch stem {
	case "add", "add_nc":
		return overflowing(to, sum)
	case "sub", "sub_nc":
		return overflowing(to, difference)
	case "subrev_nc":
		return overflowing(to, reverseDifference)
	case "add_co", "add_co_ci":
		return carrying(to, sum)
	case "sub_co", "sub_co_ci":
		return carrying(to, difference)
	case "subrev_co", "subrev_co_ci":
		return carrying(to, reverseDifference)
	case "mul", "mul_lo", "mad":
		return product(to, from)
	case "mul_hi":
		return plain(func(a, b, _ uint64) uint64 { return uint64(from.value(a)*from.value(b)) >> 32 })
	case "lshlrev", "lshrrev", "ashrrev":
		return plain(reversed(is(strings.TrimSuffix(stem, "rev"))))
	case "med3":
		return plain(median(is("min"), is("max")))
	case "bfi":
		return plain(func(mask, a, b uint64) uint64 { return mask&a | b&^mask })
	case "alignbyte":
		return plain(func(a, b, c uint64) uint64 { return uint64(uint32((a<<32 | b) >> (c & 3 * 8))) })
	case "bcnt":
		return plain(func(a, b, _ uint64) uint64 { return uint64(uint32(bits.OnesCount64(a)) + uint32(b)) })
	case "perm":
		return plain(permuteBytes)
	case "lerp":
		return plain(averageBytes)
	case "dot2", "dot4", "dot4c", "dot8":
		return overflowing(to, func(a, b, c uint64) int64 { return dotProduct(from, a, b) + to.value(c) })
	case "sad":
		return overflowing(number{'u', 32}, func(a, b, c uint64) int64 { return differences(from, a, b) + int64(c) })
	case "sad_hi":
		return overflowing(number{'u', 32}, func(a, b, c uint64) int64 { return differences(from, a, b)<<16 + int64(c) })
	case "msad":
		return overflowing(number{'u', 32}, func(a, b, c uint64) int64 { return maskedDifferences(a, b) + int64(c) })
	}
	return plain(is(stem))
}

// product returns the meaning of a multiplication, with or without an addend.
func product(to, from number) meaning {
	m := overflowing(to, func(a, b, c uint64) int64 { return from.value(a)*from.value(b) + to.value(c) })
	if from.size == 32 {
		m.saturated = nil // the true result does not fit
	}
	if to.size == 64 {
		// The carry is bit 64 of the true result.
		m.carryOut = func(a, b, c uint64) uint64 {
			p := uint64(from.value(a) * from.value(b))
			_, carry := bits.Add64(p, c, 0)
			if to.isSigned() {
				carry ^= (p ^ c) >> 63
			}
			return carry
		}
	}
	return m
}

// mixedDotProduct returns the meaning of one of bytes, with a bit for each factor that is signed.
func mixedDotProduct(signs int) meaning {
	x, y, sum := number{"ui"[signs&1], 8}, number{"ui"[signs>>1&1], 8}, number{'i', 32}
	return overflowing(sum, func(a, b, c uint64) int64 {
		total := sum.value(c)
		for shift := 0; shift < 32; shift += 8 {
			total += x.value(a>>shift) * y.value(b>>shift)
		}
		return total
	})
}

func dotProduct(element number, a, b uint64) (sum int64) {
	for shift := uint8(0); shift < 32; shift += element.size {
		sum += element.value(a>>shift) * element.value(b>>shift)
	}
	return sum
}

// differences sums the distances between the elements of two words.
func differences(element number, a, b uint64) (sum int64) {
	for shift := uint8(0); shift < 32; shift += element.size {
		d := element.value(a>>shift) - element.value(b>>shift)
		sum += max(d, -d)
	}
	return sum
}

// maskedDifferences leaves out the bytes that are zero in the reference.
func maskedDifferences(a, reference uint64) int64 {
	for shift := 0; shift < 32; shift += 8 {
		if byte(reference>>shift) == 0 {
			a &^= 0xff << shift
		}
	}
	return differences(number{'u', 8}, a, reference)
}

func averageBytes(a, b, roundUp uint64) (result uint64) {
	for shift := 0; shift < 32; shift += 8 {
		result |= (a>>shift&0xff + b>>shift&0xff + roundUp>>shift&1) / 2 << shift
	}
	return result
}

// permuteBytes selects by each byte of its third operand: one of eight bytes, the sign
// of one of four halves, zeros, or ones.
func permuteBytes(a, b, selectors uint64) (result uint64) {
	all := a<<32 | b
	for shift := 0; shift < 32; shift += 8 {
		switch selector := selectors >> shift & 0xff; {
		case selector < 8:
			result |= all >> (8 * selector) & 0xff << shift
		case selector < 12:
			result |= all >> (16*(selector-8) + 15) & 1 * 0xff << shift
		case selector > 12:
			result |= 0xff << shift
		}
	}
	return result
}
