package emu

import (
	"math/bits"
	"regexp"
	"strings"
	"sync"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// An arithmetic computes a result from operands, all zero-extended.
type arithmetic func(a, b, c uint64) uint64

// semantics has what each ALU opcode computes. It is found from the mnemonic,
// which LLVM vouches for, and not from how the back end uses the opcode.
var semantics = sync.OnceValue(func() map[*isa.Op]arithmetic {
	table := map[*isa.Op]arithmetic{}
	for _, op := range isa.All {
		if f := meaning(op); f != nil {
			table[op] = f
		}
	}
	return table
})

// mnemonic splits a name into its stem, and the kind and size of its last type.
var mnemonic = regexp.MustCompile(`^[sv]_(\w+?)_([biuf])(16|24|32|64)$`)

var packedNames = map[string]ir.Op{
	"v_pk_add_f16": ir.OpPkAdd, "v_pk_mul_f16": ir.OpPkMul, "v_pk_fma_f16": ir.OpPkFma, "v_pk_min_f16": ir.OpPkMin, "v_pk_max_f16": ir.OpPkMax,
	"v_dot4_i32_i8": ir.OpSDot4, "v_dot4_u32_u8": ir.OpUDot4,
}

func meaning(op *isa.Op) arithmetic {
	if n, ok := strings.CutPrefix(op.Name, "v_cvt_f32_ubyte"); ok {
		return func(a, _, _ uint64) uint64 { return ir.FloatBits(32, float64(byte(a>>(8*(n[0]-'0'))))) }
	}
	if same, ok := packedNames[op.Name]; ok {
		return evaluate(same, 32, 32)
	}
	parts := mnemonic.FindStringSubmatch(op.Name)
	if parts == nil {
		return nil
	}
	stem, kind := parts[1], parts[2]
	size := map[string]uint8{"16": 16, "24": 32, "32": 32, "64": 64}[parts[3]]
	switch {
	case strings.HasPrefix(stem, "cmp_"):
		return comparison(stem[len("cmp_"):], kind, size)
	case strings.HasPrefix(stem, "cvt_"):
		return conversion(stem[len("cvt_"):], kind, size)
	case kind == "f":
		return floatMeaning(stem, size)
	}
	return integerMeaning(stem, kind == "i", size, op.Format.IsVALU())
}

func evaluate(op ir.Op, dst, src uint8) arithmetic {
	eval, mask := op.Info().Eval, ir.Ones(dst)
	return func(a, b, c uint64) uint64 { return eval(dst, src, a, b, c) & mask }
}

func reversed(f arithmetic) arithmetic { return func(a, b, _ uint64) uint64 { return f(b, a, 0) } }

// then returns outer(inner(a, b), c).
func (inner arithmetic) then(outer arithmetic) arithmetic {
	return func(a, b, c uint64) uint64 { return outer(inner(a, b, 0), c, 0) }
}

func comparison(condition, kind string, size uint8) arithmetic {
	less := evaluate(map[string]ir.Op{"f": ir.OpFLt, "i": ir.OpILt, "u": ir.OpULt}[kind], 1, size)
	equal := evaluate(ir.OpIEq, 1, size)
	if kind == "f" {
		equal = evaluate(ir.OpFEq, 1, size)
	}
	var negate uint64
	if len(condition) == 3 {
		negate, condition = 1, condition[1:]
	}
	holds := map[string][3]uint64{"lt": {1, 0, 0}, "le": {1, 1, 0}, "eq": {0, 1, 0}, "ge": {0, 1, 1}, "gt": {0, 0, 1}, "lg": {1, 0, 1}, "ne": {1, 0, 1}}[condition]
	return func(a, b, _ uint64) uint64 {
		return (less(a, b, 0)&holds[0] | equal(a, b, 0)&holds[1] | less(b, a, 0)&holds[2]) ^ negate
	}
}

func conversion(to, fromKind string, from uint8) arithmetic {
	if to == "pkrtz_f16" {
		half := func(x uint64) uint64 { return ir.OpF2F.Eval(16, 32, uint64(device.TowardHalf(uint32(x))), 0, 0) }
		return func(a, b, _ uint64) uint64 { return half(a) | half(b)<<16 }
	}
	op := map[string]ir.Op{"ff": ir.OpF2F, "fi": ir.OpF2I, "fu": ir.OpF2U, "if": ir.OpI2F, "uf": ir.OpU2F}[fromKind+to[:1]]
	return evaluate(op, map[string]uint8{"16": 16, "32": 32, "64": 64}[to[1:]], from)
}

var floatStems = map[string]ir.Op{
	"add": ir.OpFAdd, "mul": ir.OpFMul, "min": ir.OpFMin, "max": ir.OpFMax,
	"fma": ir.OpFFma, "fmac": ir.OpFFma, "fma_mix": ir.OpFFma, "fmaak": ir.OpFFma, "fmamk": ir.OpFFma,
	"floor": ir.OpFFloor, "ceil": ir.OpFCeil, "trunc": ir.OpFTrunc, "rndne": ir.OpFRound, "fract": ir.OpFFract,
	"rcp": ir.OpFRcp, "rsq": ir.OpFRsq, "sqrt": ir.OpFSqrt, "exp": ir.OpFExp2, "log": ir.OpFLog2, "sin": ir.OpFSin, "cos": ir.OpFCos,
	"ldexp": ir.OpFLdexp, "frexp_mant": ir.OpFrexpMant,
	"cubeid": ir.OpCubeFace, "cubesc": ir.OpCubeS, "cubetc": ir.OpCubeT, "cubema": ir.OpCubeMajor,
}

func floatMeaning(stem string, size uint8) arithmetic {
	if op, ok := floatStems[stem]; ok {
		return evaluate(op, size, size)
	}
	add, least, most := evaluate(ir.OpFAdd, size, size), evaluate(ir.OpFMin, size, size), evaluate(ir.OpFMax, size, size)
	subtract := func(a, b, _ uint64) uint64 { return add(a, b^ir.SignBit(size), 0) }
	return map[string]arithmetic{
		"sub": subtract, "subrev": reversed(subtract), "min3": least.then(least), "max3": most.then(most),
		"frexp_exp_i32": evaluate(ir.OpFrexpExp, 32, size),
		"med3": func(a, b, c uint64) uint64 {
			if ordered := evaluate(ir.OpFEq, 1, size); ordered(a, a, 0)&ordered(b, b, 0)&ordered(c, c, 0) == 0 {
				return least.then(least)(a, b, c)
			}
			return most(least(a, b, 0), least(most(a, b, 0), c, 0), 0)
		},
	}[stem]
}

func integerMeaning(stem string, signed bool, size uint8, vector bool) arithmetic {
	is := func(op ir.Op) arithmetic { return evaluate(op, size, size) }
	either := func(unsignedOp, signedOp ir.Op) arithmetic {
		if signed {
			return is(signedOp)
		}
		return is(unsignedOp)
	}
	add, shl, and, or, xor := is(ir.OpIAdd), is(ir.OpIShl), is(ir.OpIAnd), is(ir.OpIOr), is(ir.OpIXor)
	least, most, field := either(ir.OpUMin, ir.OpIMin), either(ir.OpUMax, ir.OpIMax), either(ir.OpUBfe, ir.OpIBfe)
	if stem == "bfe" && !vector {
		return func(a, b, _ uint64) uint64 { return field(a, b, b>>16) }
	}
	if n, ok := strings.CutSuffix(strings.TrimPrefix(stem, "lshl"), "_add"); ok && len(n) == 1 {
		return func(a, b, _ uint64) uint64 { return add(a<<(n[0]-'0'), b, 0) }
	}
	mask := ir.Ones(size)
	leadingZeros := func(a, _, _ uint64) uint64 {
		if a == 0 {
			return mask
		}
		return uint64(bits.LeadingZeros32(uint32(a)))
	}
	return map[string]arithmetic{
		"add": add, "add_nc": add, "sub": is(ir.OpISub), "sub_nc": is(ir.OpISub), "subrev_nc": reversed(is(ir.OpISub)),
		"mul": is(ir.OpIMul), "mul_lo": is(ir.OpIMul), "mul_hi": either(ir.OpUMulHigh, ir.OpIMulHigh),
		"mul_u32": is(ir.OpUMul24), "mad_u32": is(ir.OpUMul24).then(add),
		"min": least, "max": most, "min3": least.then(least), "max3": most.then(most), "abs": is(ir.OpIAbs),
		"and": and, "or": or, "xor": xor, "not": is(ir.OpINot), "bfe": field,
		"and_saveexec": and, "or_saveexec": or,
		"andn1_saveexec": func(a, b, _ uint64) uint64 { return b &^ a },
		"andn2":          func(a, b, _ uint64) uint64 { return a &^ b },
		"orn2":           func(a, b, _ uint64) uint64 { return (a | ^b) & mask },
		"xnor":           func(a, b, _ uint64) uint64 { return ^(a ^ b) & mask },
		"lshl":           shl, "lshr": is(ir.OpUShr), "ashr": is(ir.OpIShr),
		"lshlrev": reversed(shl), "lshrrev": reversed(is(ir.OpUShr)), "ashrrev": reversed(is(ir.OpIShr)),
		"add3": add.then(add), "lshl_add": shl.then(add), "add_lshl": add.then(shl), "xad": xor.then(add),
		"lshl_or": shl.then(or), "and_or": and.then(or), "or3": or.then(or), "xor3": xor.then(xor),
		"brev": is(ir.OpBitReverse), "bfrev": is(ir.OpBitReverse), "flbit_i32": leadingZeros, "ffbh": leadingZeros,
		"ff1_i32": evaluate(ir.OpFindLSB, 32, size), "ffbl": is(ir.OpFindLSB), "bcnt1_i32": is(ir.OpBitCount),
		"alignbit": is(ir.OpFunnel),
		"perm":     permuteBytes,
		"bcnt_u32": func(a, b, _ uint64) uint64 { return add(uint64(bits.OnesCount64(a)), b, 0) },
		"wqm":      func(a, _, _ uint64) uint64 { return (a | a>>1 | a>>2 | a>>3) & 0x1111111111111111 * 0xf },
	}[stem]
}

func permuteBytes(a, b, selectors uint64) (result uint64) {
	unused(int(selectors &^ 0x07070707))
	for shift := 0; shift < 32; shift += 8 {
		result |= (a<<32 | b) >> (selectors >> shift & 7 * 8) & 0xff << shift
	}
	return result
}
