// Package alu translates the instructions that depend only on their operands:
// arithmetic, conversions, and the making and taking apart of composites.
package alu

import (
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// Translate translates an instruction that depends only on its operands, as those
// of specialization constants do.
func Translate(t *value.Table) value.Value {
	switch t.In.Op {
	case spv.OpUndef:
		return t.Filled(t.ResultType(), t.Undef)
	case spv.OpCopyObject, spv.OpCopyLogical, spv.OpExpectKHR:
		return t.Arg(0)
	case spv.OpCompositeConstruct:
		return Construct(t)
	case spv.OpCompositeExtract:
		return extractPath(t, t.Arg(0), t.In.From(1))
	case spv.OpCompositeInsert:
		return insertPath(t, t.Arg(1), t.Arg(0), t.In.From(2))
	case spv.OpVectorShuffle:
		return value.Value{SSA: vectorShuffle(t)}
	case spv.OpVectorExtractDynamic:
		return value.Value{SSA: t.ExtractAt(t.SSA(0), t.Subscript(1))}
	case spv.OpVectorInsertDynamic:
		return value.Value{SSA: t.InsertAt(t.SSA(0), t.Scalar(1), t.Subscript(2))}
	case spv.OpSelect:
		return selectValue(t, t.SSA(0), t.Arg(1), t.Arg(2))
	}
	if t.ResultType().Cooperative {
		return eachElement(t)
	}
	switch t.In.Op {
	case spv.OpTranspose, spv.OpMatrixTimesScalar, spv.OpMatrixTimesMatrix, spv.OpOuterProduct:
		return t.MatrixResult(matrixOperation(t))
	case spv.OpIAddCarry, spv.OpISubBorrow, spv.OpUMulExtended, spv.OpSMulExtended:
		return t.PairResult(extendedArithmetic(t))
	}
	return value.Value{SSA: arithmetic(t)}
}
