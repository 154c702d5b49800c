package isa

// A Pair is the 32-bit and the 64-bit form of an operation.
type Pair struct{ B32, B64 *Op }

// For returns the form that works on a wave's lane masks.
func (p Pair) For(waveSize int) *Op {
	if waveSize == 32 {
		return p.B32
	}
	return p.B64
}

// Scalar operations that also serve lane masks.
var (
	SCselect       = Pair{SCselectB32, SCselectB64}
	SAnd           = Pair{SAndB32, SAndB64}
	SOr            = Pair{SOrB32, SOrB64}
	SXor           = Pair{SXorB32, SXorB64}
	SAndN2         = Pair{SAndn2B32, SAndn2B64}
	SOrN2          = Pair{SOrn2B32, SOrn2B64}
	SXnor          = Pair{SXnorB32, SXnorB64}
	SLshl          = Pair{SLshlB32, SLshlB64}
	SLshr          = Pair{SLshrB32, SLshrB64}
	SMov           = Pair{SMovB32, SMovB64}
	SNot           = Pair{SNotB32, SNotB64}
	SWQM           = Pair{SWqmB32, SWqmB64}
	SFF1           = Pair{SFf1I32B32, SFf1I32B64}
	SAndSaveExec   = Pair{SAndSaveexecB32, SAndSaveexecB64}
	SAndN1SaveExec = Pair{SAndn1SaveexecB32, SAndn1SaveexecB64}
	SOrSaveExec    = Pair{SOrSaveexecB32, SOrSaveexecB64}
)

// Sized holds the half, single and double precision forms of an operation.
type Sized [3]*Op

// For returns the form for a number of bits, or nil.
func (s Sized) For(bits uint8) *Op { return s[bits/32] }

// Float arithmetic. VFmac adds to its destination.
var (
	VAdd       = Sized{VAddF16, VAddF32, VAddF64}
	VMul       = Sized{VMulF16, VMulF32, VMulF64}
	VMin       = Sized{VMinF16, VMinF32, VMinF64}
	VMax       = Sized{VMaxF16, VMaxF32, VMaxF64}
	VSub       = Sized{VSubF16, VSubF32}
	VFma       = Sized{VFmaF16, VFmaF32, VFmaF64}
	VFmac      = Sized{VFmacF16, VFmacF32}
	VFloor     = Sized{VFloorF16, VFloorF32, VFloorF64}
	VCeil      = Sized{VCeilF16, VCeilF32, VCeilF64}
	VTrunc     = Sized{VTruncF16, VTruncF32, VTruncF64}
	VRndne     = Sized{VRndneF16, VRndneF32, VRndneF64}
	VFract     = Sized{VFractF16, VFractF32, VFractF64}
	VFrexpMant = Sized{VFrexpMantF16, VFrexpMantF32, VFrexpMantF64}
	VRcp       = Sized{VRcpF16, VRcpF32, VRcpF64}
	VRsq       = Sized{VRsqF16, VRsqF32, VRsqF64}
	VSqrt      = Sized{VSqrtF16, VSqrtF32, VSqrtF64}
	VExp       = Sized{VExpF16, VExpF32}
	VLog       = Sized{VLogF16, VLogF32}
	VSin       = Sized{VSinF16, VSinF32}
	VCos       = Sized{VCosF16, VCosF32}
	VLdexp     = Sized{nil, VLdexpF32, VLdexpF64}
	VFrexpExp  = Sized{nil, VFrexpExpI32F32, VFrexpExpI32F64}
)

// Conversions, by the size of the float that is not single precision, if any.
var (
	VCvtToInt    = Sized{nil, VCvtI32F32, VCvtI32F64}
	VCvtToUint   = Sized{nil, VCvtU32F32, VCvtU32F64}
	VCvtFromInt  = Sized{nil, VCvtF32I32, VCvtF64I32}
	VCvtFromUint = Sized{nil, VCvtF32U32, VCvtF64U32}
	VCvtToF32    = Sized{VCvtF32F16, nil, VCvtF32F64}
	VCvtFromF32  = Sized{VCvtF16F32, nil, VCvtF64F32}
)

// Float comparisons. Those that start with N are true for NaN.
var (
	VCmpLt  = Sized{VCmpLtF16, VCmpLtF32, VCmpLtF64}
	VCmpGe  = Sized{VCmpGeF16, VCmpGeF32, VCmpGeF64}
	VCmpEq  = Sized{VCmpEqF16, VCmpEqF32, VCmpEqF64}
	VCmpNLt = Sized{VCmpNltF16, VCmpNltF32, VCmpNltF64}
	VCmpNGe = Sized{VCmpNgeF16, VCmpNgeF32, VCmpNgeF64}
	VCmpNEq = Sized{VCmpNeqF16, VCmpNeqF32, VCmpNeqF64}
)

// SLshlAdd is indexed by the shift, and VCvtUbyte by the byte.
var (
	SLshlAdd  = [...]*Op{nil, SLshl1AddU32, SLshl2AddU32, SLshl3AddU32, SLshl4AddU32}
	VCvtUbyte = [...]*Op{VCvtF32Ubyte0, VCvtF32Ubyte1, VCvtF32Ubyte2, VCvtF32Ubyte3}
)
