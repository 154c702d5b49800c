package mir

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// FloatOps gives the instructions that are an operation as it stands, by the
// size of its float operand, or else of its result.
var FloatOps = [ir.NumOps]isa.Sized{
	ir.OpFAdd: isa.VAdd, ir.OpFMul: isa.VMul, ir.OpFFma: isa.VFma, ir.OpFMin: isa.VMin, ir.OpFMax: isa.VMax,
	ir.OpFFloor: isa.VFloor, ir.OpFCeil: isa.VCeil, ir.OpFTrunc: isa.VTrunc, ir.OpFRound: isa.VRndne, ir.OpFFract: isa.VFract,
	ir.OpFRcp: isa.VRcp, ir.OpFRsq: isa.VRsq, ir.OpFSqrt: isa.VSqrt, ir.OpFExp2: isa.VExp, ir.OpFLog2: isa.VLog,
	ir.OpFSin: isa.VSin, ir.OpFCos: isa.VCos,
	ir.OpFLdexp: isa.VLdexp, ir.OpFrexpMant: isa.VFrexpMant, ir.OpFrexpExp: isa.VFrexpExp,
	ir.OpFLt: isa.VCmpLt, ir.OpFGe: isa.VCmpGe, ir.OpFEq: isa.VCmpEq, ir.OpFNe: isa.VCmpNEq,
	ir.OpF2I: isa.VCvtToInt, ir.OpF2U: isa.VCvtToUint, ir.OpI2F: isa.VCvtFromInt, ir.OpU2F: isa.VCvtFromUint,
	ir.OpCubeFace: {1: isa.VCubeidF32}, ir.OpCubeS: {1: isa.VCubescF32}, ir.OpCubeT: {1: isa.VCubetcF32}, ir.OpCubeMajor: {1: isa.VCubemaF32},
}

// IntegerOps gives each unit's instruction for an operation on words.
var IntegerOps = [ir.NumOps]struct{ Scalar, Vector *isa.Op }{
	ir.OpIAdd: {isa.SAddU32, isa.VAddNcU32}, ir.OpISub: {isa.SSubU32, isa.VSubNcU32}, ir.OpIMul: {isa.SMulI32, isa.VMulLoU32},
	ir.OpUMul24:   {nil, isa.VMulU32U24},
	ir.OpIMulHigh: {isa.SMulHiI32, isa.VMulHiI32}, ir.OpUMulHigh: {isa.SMulHiU32, isa.VMulHiU32},
	ir.OpIMin: {isa.SMinI32, isa.VMinI32}, ir.OpIMax: {isa.SMaxI32, isa.VMaxI32},
	ir.OpUMin: {isa.SMinU32, isa.VMinU32}, ir.OpUMax: {isa.SMaxU32, isa.VMaxU32},
	ir.OpIAnd: {isa.SAnd.B32, isa.VAndB32}, ir.OpIOr: {isa.SOr.B32, isa.VOrB32}, ir.OpIXor: {isa.SXor.B32, isa.VXorB32},
	ir.OpIShl: {isa.SLshl.B32, isa.VLshlrevB32}, ir.OpIShr: {isa.SAshrI32, isa.VAshrrevI32}, ir.OpUShr: {isa.SLshr.B32, isa.VLshrrevB32},
	ir.OpUBfe: {isa.SBfeU32, isa.VBfeU32}, ir.OpIBfe: {isa.SBfeI32, isa.VBfeI32},
	ir.OpINot: {isa.SNot.B32, isa.VNotB32}, ir.OpBitReverse: {isa.SBrevB32, isa.VBfrevB32},
	ir.OpFindLSB: {isa.SFF1.B32, isa.VFfblB32}, ir.OpFindMSB: {isa.SFlbitI32B32, isa.VFfbhU32},
	ir.OpIEq: {isa.SCmpEqU32, isa.VCmpEqU32}, ir.OpINe: {isa.SCmpLgU32, isa.VCmpNeU32},
	ir.OpILt: {isa.SCmpLtI32, isa.VCmpLtI32}, ir.OpIGe: {isa.SCmpGeI32, isa.VCmpGeI32},
	ir.OpULt: {isa.SCmpLtU32, isa.VCmpLtU32}, ir.OpUGe: {isa.SCmpGeU32, isa.VCmpGeU32},
}
