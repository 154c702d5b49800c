package spirv

import "github.com/shaderstat/shaderstat/internal/spv"

// compute translates an instruction that depends only on its operands, as those
// of specialization constants do.
func (t *table) compute() value {
	switch t.in.Op {
	case spv.OpUndef:
		return t.filled(t.resultType(), t.undef)
	case spv.OpCopyObject, spv.OpCopyLogical, spv.OpExpectKHR:
		return t.arg(0)
	case spv.OpCompositeConstruct:
		return t.construct()
	case spv.OpCompositeExtract:
		return t.extractPath(t.arg(0), t.in.From(1))
	case spv.OpCompositeInsert:
		return t.insertPath(t.arg(1), t.arg(0), t.in.From(2))
	case spv.OpVectorShuffle:
		return value{ssa: t.vectorShuffle()}
	case spv.OpVectorExtractDynamic:
		return value{ssa: t.extractAt(t.ssa(0), t.subscript(1))}
	case spv.OpVectorInsertDynamic:
		return value{ssa: t.insertAt(t.ssa(0), t.scalar(1), t.subscript(2))}
	case spv.OpSelect:
		return t.selectValue(t.ssa(0), t.arg(1), t.arg(2))
	case spv.OpTranspose, spv.OpMatrixTimesScalar, spv.OpMatrixTimesMatrix, spv.OpOuterProduct:
		return t.matrixValue(t.matrixOperation())
	case spv.OpIAddCarry, spv.OpISubBorrow, spv.OpUMulExtended, spv.OpSMulExtended:
		return t.pair(t.extendedArithmetic())
	}
	return value{ssa: t.arithmetic()}
}
