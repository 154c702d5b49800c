package alu

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/arith"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

func matrixOperation(t *value.Table) arith.Matrix {
	if t.In.Op == spv.OpOuterProduct {
		a, b := t.SSA(0), t.SSA(1)
		return arith.Columns(int(b.Type.Comps), func(c int) *ir.Value { return t.Mul(a, t.Extract(b, c)) })
	}
	m := t.Matrix(0)
	switch t.In.Op {
	case spv.OpTranspose:
		return arith.Columns(int(m[0].Type.Comps), func(row int) *ir.Value {
			return t.Vector(len(m), func(c int) *ir.Value { return t.Extract(m[c], row) })
		})
	case spv.OpMatrixTimesScalar:
		return arith.Columns(len(m), func(c int) *ir.Value { return t.Mul(m[c], t.Scalar(1)) })
	}
	right := t.Matrix(1)
	return arith.Columns(len(right), func(c int) *ir.Value { return t.Transform(m, right[c]) })
}
