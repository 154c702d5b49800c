package isa

// DualOps gives the opcodes that can be half of a VOPD instruction, by their number
// there. Those from FirstSecondOnly on cannot be the first half.
var DualOps = [...]*Op{
	VFmacF32, VFmaakF32, VFmamkF32, VMulF32, VAddF32, VSubF32, VSubrevF32, VMulLegacyF32,
	VMovB32, VCndmaskB32, VMaxF32, VMinF32, VDot2cF32F16,
	FirstSecondOnly: VAddNcU32, VLshlrevB32, VAndB32,
}

// FirstSecondOnly is an index of [DualOps].
const FirstSecondOnly = 16

// DualBanks gives, for each operand, how many banks the VGPRs are dealt into. The two
// halves must read that operand from different ones, and write different ones of two.
var DualBanks = [3]Reg{4, 4, 2}
