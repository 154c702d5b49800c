package value

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// declareCooperative makes a cooperative matrix an array of the elements that a lane holds;
// see [ir.MatrixSize]. SPIR-V indexes those as it does an array's.
func (t *Table) declareCooperative(ty *Type) {
	element, rows, columns := t.Type(t.In.ID(0)), t.Literal(2), t.Literal(3)
	switch {
	case element.Op != spv.OpTypeInt && element.Op != spv.OpTypeFloat:
		panic(t.Invalid("a matrix of %s", element.Op))
	case spv.Scope(t.Literal(1)) != spv.ScopeSubgroup:
		panic(fault.Unsupported.Errorf("a cooperative matrix that is not a subgroup's"))
	case rows != ir.MatrixSize || columns != ir.MatrixSize:
		panic(fault.Unsupported.Errorf("a cooperative matrix of %d by %d", rows, columns))
	}
	ty.Op, ty.Cooperative, ty.Use = spv.OpTypeArray, true, spv.CooperativeMatrixUse(t.Literal(4))
	if ty.IsSum() {
		ty.repeat(element, uint32(t.Shader.SumsPerLane()))
	} else {
		ty.repeat(element, ir.MatrixSize)
	}
}

// IsSum reports whether a cooperative matrix is an accumulator, and not a factor.
func (ty *Type) IsSum() bool { return ty.Use == spv.CooperativeMatrixUseMatrixAccumulatorKHR }
