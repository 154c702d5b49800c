package isa

import "slices"

func vop(format Format, name string, code uint16, dst Type, src ...Type) *Op {
	op := define(Op{Name: name, Format: format, Code: code, Class: ClassVALU, Dst: dst, Src: src})
	if dst == F64 || slices.Contains(src, F64) {
		op.Class = ClassDouble
	}
	return op
}

func (op *Op) commutes() *Op { return op.swaps(op) }

func (op *Op) swaps(other *Op) *Op {
	op.Swapped, other.Swapped = other, op
	return op
}

func (op *Op) costs(c Class) *Op {
	op.Class = c
	return op
}

func integer2(name string, code uint16) *Op { return vop(VOP2, name, code, B32, B32, B32) }
func integer3(name string, code uint16) *Op { return vop(VOP3, name, code, B32, B32, B32, B32) }
func float3(name string, code uint16) *Op   { return vop(VOP3, name, code, F32, F32, F32, F32) }

// Sized holds the half, single and double precision forms of an operation.
type Sized [3]*Op

// For returns the form for a number of bits, or nil.
func (s Sized) For(bits uint8) *Op { return s[bits/32] }

func unary(name string, f16, f32, f64 uint16) Sized {
	s := Sized{vop(VOP1, name+"_f16", f16, F16, F16), vop(VOP1, name+"_f32", f32, F32, F32)}
	if f64 != 0 {
		s[2] = vop(VOP1, name+"_f64", f64, F64, F64)
	}
	return s
}

func transcendental(name string, f16, f32, f64 uint16) Sized {
	s := unary(name, f16, f32, f64)
	s[0].Class, s[1].Class = ClassTranscendental, ClassTranscendental
	if s[2] != nil {
		s[2].Class = ClassDoubleTranscendental
	}
	return s
}

func binary(name string, f16, f32, f64 uint16) Sized {
	return Sized{
		vop(VOP2, name+"_f16", f16, F16, F16, F16).commutes(),
		vop(VOP2, name+"_f32", f32, F32, F32, F32).commutes(),
		vop(VOP3, name+"_f64", f64, F64, F64, F64).commutes(),
	}
}

// Float arithmetic.
var (
	VAdd = binary("v_add", 0x32, 0x03, 0x164)
	VMul = binary("v_mul", 0x35, 0x08, 0x165)
	VMin = binary("v_min", 0x3a, 0x0f, 0x166)
	VMax = binary("v_max", 0x39, 0x10, 0x167)
	VSub = Sized{
		vop(VOP2, "v_sub_f16", 0x33, F16, F16, F16).swaps(vop(VOP2, "v_subrev_f16", 0x34, F16, F16, F16)),
		vop(VOP2, "v_sub_f32", 0x04, F32, F32, F32).swaps(vop(VOP2, "v_subrev_f32", 0x05, F32, F32, F32)),
	}
	VFma = Sized{
		vop(VOP3, "v_fma_f16", 0x34b, F16, F16, F16, F16).commutes(),
		float3("v_fma_f32", 0x14b).commutes(),
		vop(VOP3, "v_fma_f64", 0x14c, F64, F64, F64, F64).commutes(),
	}
	// VFmac adds to its destination. VFmaMK multiplies by a literal, its second
	// operand, and VFmaAK adds one, its third.
	VFmac  = Sized{vop(VOP2, "v_fmac_f16", 0x36, F16, F16, F16), vop(VOP2, "v_fmac_f32", 0x2b, F32, F32, F32)}
	VFmaMK = vop(VOP2, "v_fmamk_f32", 0x2c, F32, F32, F32, F32)
	VFmaAK = vop(VOP2, "v_fmaak_f32", 0x2d, F32, F32, F32, F32)

	VFloor     = unary("v_floor", 0x5b, 0x24, 0x1a)
	VCeil      = unary("v_ceil", 0x5c, 0x22, 0x18)
	VTrunc     = unary("v_trunc", 0x5d, 0x21, 0x17)
	VRndne     = unary("v_rndne", 0x5e, 0x23, 0x19)
	VFract     = unary("v_fract", 0x5f, 0x20, 0x3e)
	VFrexpMant = unary("v_frexp_mant", 0x59, 0x40, 0x3d)
	VRcp       = transcendental("v_rcp", 0x54, 0x2a, 0x2f)
	VRsq       = transcendental("v_rsq", 0x56, 0x2e, 0x31)
	VSqrt      = transcendental("v_sqrt", 0x55, 0x33, 0x34)
	VExp       = transcendental("v_exp", 0x58, 0x25, 0)
	VLog       = transcendental("v_log", 0x57, 0x27, 0)
	VSin       = transcendental("v_sin", 0x60, 0x35, 0)
	VCos       = transcendental("v_cos", 0x61, 0x36, 0)
	VLdexp     = Sized{nil, vop(VOP3, "v_ldexp_f32", 0x362, F32, F32, B32), vop(VOP3, "v_ldexp_f64", 0x168, F64, F64, B32)}
	VFrexpExp  = Sized{nil, vop(VOP1, "v_frexp_exp_i32_f32", 0x3f, B32, F32), vop(VOP1, "v_frexp_exp_i32_f64", 0x3c, B32, F64)}

	VCubeID = float3("v_cubeid_f32", 0x144)
	VCubeSC = float3("v_cubesc_f32", 0x145)
	VCubeTC = float3("v_cubetc_f32", 0x146)
	VCubeMA = float3("v_cubema_f32", 0x147)
	VMin3F  = float3("v_min3_f32", 0x151)
	VMax3F  = float3("v_max3_f32", 0x154)
	VMed3F  = float3("v_med3_f32", 0x157)
)

// Conversions, by the size of the float that is not single precision, if any.
var (
	VCvtToInt    = Sized{nil, vop(VOP1, "v_cvt_i32_f32", 0x08, B32, F32), vop(VOP1, "v_cvt_i32_f64", 0x03, B32, F64)}
	VCvtToUint   = Sized{nil, vop(VOP1, "v_cvt_u32_f32", 0x07, B32, F32), vop(VOP1, "v_cvt_u32_f64", 0x15, B32, F64)}
	VCvtFromInt  = Sized{nil, vop(VOP1, "v_cvt_f32_i32", 0x05, F32, B32), vop(VOP1, "v_cvt_f64_i32", 0x04, F64, B32)}
	VCvtFromUint = Sized{nil, vop(VOP1, "v_cvt_f32_u32", 0x06, F32, B32), vop(VOP1, "v_cvt_f64_u32", 0x16, F64, B32)}
	VCvtToF32    = Sized{vop(VOP1, "v_cvt_f32_f16", 0x0b, F32, F16), nil, vop(VOP1, "v_cvt_f32_f64", 0x0f, F32, F64)}
	VCvtFromF32  = Sized{vop(VOP1, "v_cvt_f16_f32", 0x0a, F16, F32), nil, vop(VOP1, "v_cvt_f64_f32", 0x10, F64, F32)}
	VCvtPkRTZ    = vop(VOP2, "v_cvt_pkrtz_f16_f32", 0x2f, B32, F32, F32)
	// VCvtUbyte is indexed by the byte.
	VCvtUbyte = [...]*Op{
		vop(VOP1, "v_cvt_f32_ubyte0", 0x11, F32, B32), vop(VOP1, "v_cvt_f32_ubyte1", 0x12, F32, B32),
		vop(VOP1, "v_cvt_f32_ubyte2", 0x13, F32, B32), vop(VOP1, "v_cvt_f32_ubyte3", 0x14, F32, B32),
	}
)

// Integer arithmetic. Shifts take the count first.
var (
	VAddU    = integer2("v_add_nc_u32", 0x25).commutes()
	VSubU    = integer2("v_sub_nc_u32", 0x26).swaps(integer2("v_subrev_nc_u32", 0x27))
	VMulU24  = integer2("v_mul_u32_u24", 0x0b).commutes()
	VMinI    = integer2("v_min_i32", 0x11).commutes()
	VMaxI    = integer2("v_max_i32", 0x12).commutes()
	VMinU    = integer2("v_min_u32", 0x13).commutes()
	VMaxU    = integer2("v_max_u32", 0x14).commutes()
	VLshrRev = integer2("v_lshrrev_b32", 0x16)
	VAshrRev = integer2("v_ashrrev_i32", 0x18)
	VLshlRev = integer2("v_lshlrev_b32", 0x1a)
	VAnd     = integer2("v_and_b32", 0x1b).commutes()
	VOr      = integer2("v_or_b32", 0x1c).commutes()
	VXor     = integer2("v_xor_b32", 0x1d).commutes()

	VNot  = vop(VOP1, "v_not_b32", 0x37, B32, B32)
	VBrev = vop(VOP1, "v_bfrev_b32", 0x38, B32, B32)
	VFfbh = vop(VOP1, "v_ffbh_u32", 0x39, B32, B32)
	VFfbl = vop(VOP1, "v_ffbl_b32", 0x3a, B32, B32)

	VMulLo   = vop(VOP3, "v_mul_lo_u32", 0x169, B32, B32, B32).costs(ClassQuarter)
	VMulHiU  = vop(VOP3, "v_mul_hi_u32", 0x16a, B32, B32, B32).costs(ClassQuarter)
	VMulHiI  = vop(VOP3, "v_mul_hi_i32", 0x16c, B32, B32, B32).costs(ClassQuarter)
	VBcnt    = vop(VOP3, "v_bcnt_u32_b32", 0x364, B32, B32, B32)
	VMbcntLo = vop(VOP3, "v_mbcnt_lo_u32_b32", 0x365, B32, B32, B32)
	VMbcntHi = vop(VOP3, "v_mbcnt_hi_u32_b32", 0x366, B32, B32, B32)

	VMadU24   = integer3("v_mad_u32_u24", 0x143)
	VBfeU     = integer3("v_bfe_u32", 0x148)
	VBfeI     = integer3("v_bfe_i32", 0x149)
	VAlignBit = integer3("v_alignbit_b32", 0x14e)
	VMin3I    = integer3("v_min3_i32", 0x152)
	VMin3U    = integer3("v_min3_u32", 0x153)
	VMax3I    = integer3("v_max3_i32", 0x155)
	VMax3U    = integer3("v_max3_u32", 0x156)
	VXor3     = integer3("v_xor3_b32", 0x178)
	VXad      = integer3("v_xad_u32", 0x345)
	VLshlAdd  = integer3("v_lshl_add_u32", 0x346)
	VAddLshl  = integer3("v_add_lshl_u32", 0x347)
	VAdd3     = integer3("v_add3_u32", 0x36d)
	VLshlOr   = integer3("v_lshl_or_b32", 0x36f)
	VAndOr    = integer3("v_and_or_b32", 0x371)
	VOr3      = integer3("v_or3_b32", 0x372)
)

// Moves. VCndmask takes float modifiers, which only touch the sign bit.
var (
	VMov           = vop(VOP1, "v_mov_b32", 0x01, B32, B32)
	VSwap          = vop(VOP1, "v_swap_b32", 0x65, B32, B32)
	VCndmask       = vop(VOP2, "v_cndmask_b32", 0x01, B32, F32, F32, Mask)
	VReadFirstLane = vop(VOP1, "v_readfirstlane_b32", 0x02, Scalar, B32)
	VReadLane      = vop(VOP3, "v_readlane_b32", 0x360, Scalar, B32, Scalar)
	VWriteLane     = vop(VOP3, "v_writelane_b32", 0x361, B32, Scalar, Scalar)
	VPermLaneX16   = vop(VOP3, "v_permlanex16_b32", 0x378, B32, B32, Scalar, Scalar)

	VInterpP1  = vop(VINTRP, "v_interp_p1_f32", 0, F32, F32)
	VInterpP2  = vop(VINTRP, "v_interp_p2_f32", 1, F32, F32)
	VInterpMov = vop(VINTRP, "v_interp_mov_f32", 2, F32)
)

func compare(name, suffix string, code uint16, t Type) *Op {
	return vop(VOPC, "v_cmp_"+name+"_"+suffix, code, Mask, t, t)
}

// floatCompare defines a condition and its mirror image, in each precision.
func floatCompare(name string, code uint16, mirror string, mirrorCode uint16) (s Sized) {
	for i, t := range []Type{F16, F32, F64} {
		one := func(name string, code uint16) *Op {
			return compare(name, []string{"f16", "f32", "f64"}[i], []uint16{0xc8 + code&7 + code&8<<2, code, 0x20 + code}[i], t)
		}
		if s[i] = one(name, code).commutes(); mirror != name {
			s[i].swaps(one(mirror, mirrorCode))
		}
	}
	return s
}

// Comparisons. The float ones that start with N are true for NaN.
var (
	VCmpLt  = floatCompare("lt", 1, "gt", 4)
	VCmpGe  = floatCompare("ge", 6, "le", 3)
	VCmpEq  = floatCompare("eq", 2, "eq", 2)
	VCmpNLt = floatCompare("nlt", 14, "ngt", 11)
	VCmpNGe = floatCompare("nge", 9, "nle", 12)
	VCmpNEq = floatCompare("neq", 13, "neq", 13)

	VCmpLtI   = compare("lt", "i32", 0x81, B32).swaps(compare("gt", "i32", 0x84, B32))
	VCmpGeI   = compare("ge", "i32", 0x86, B32).swaps(compare("le", "i32", 0x83, B32))
	VCmpLtU   = compare("lt", "u32", 0xc1, B32).swaps(compare("gt", "u32", 0xc4, B32))
	VCmpGeU   = compare("ge", "u32", 0xc6, B32).swaps(compare("le", "u32", 0xc3, B32))
	VCmpLtI64 = compare("lt", "i64", 0xa1, B64)
	VCmpLtU64 = compare("lt", "u64", 0xe1, B64)
	VCmpEqU   = compare("eq", "u32", 0xc2, B32).commutes()
	VCmpNeU   = compare("ne", "u32", 0xc5, B32).commutes()
)

func packed(name string, code uint16, operands int) *Op {
	return vop(VOP3P, name, code, B32, slices.Repeat([]Type{B32}, operands)...)
}

// Packed arithmetic. Each half of the result can take either half of each
// operand. VFmaMix is a single-precision fma whose operands may be halves.
var (
	VPkFma   = packed("v_pk_fma_f16", 0x0e, 3)
	VPkAdd   = packed("v_pk_add_f16", 0x0f, 2)
	VPkMul   = packed("v_pk_mul_f16", 0x10, 2)
	VPkMin   = packed("v_pk_min_f16", 0x11, 2)
	VPkMax   = packed("v_pk_max_f16", 0x12, 2)
	VDot4I   = packed("v_dot4_i32_i8", 0x16, 3)
	VDot4U   = packed("v_dot4_u32_u8", 0x17, 3)
	VFmaMix  = vop(VOP3P, "v_fma_mix_f32", 0x20, F32, F32, F32, F32)
	VPermute = integer3("v_perm_b32", 0x344) // picks bytes: 0 to 3 of its second operand, 4 to 7 of its first
)
