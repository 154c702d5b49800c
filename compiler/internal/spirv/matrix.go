package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

func (t *table) matrixOperation() matrix {
	if t.in.Op == spv.OpOuterProduct {
		a, b := t.ssa(0), t.ssa(1)
		return columns(int(b.Type.Comps), func(c int) *ir.Value { return t.mul(a, t.extract(b, c)) })
	}
	m := t.matrix(0)
	switch t.in.Op {
	case spv.OpTranspose:
		return columns(int(m[0].Type.Comps), func(row int) *ir.Value {
			return t.vector(len(m), func(c int) *ir.Value { return t.extract(m[c], row) })
		})
	case spv.OpMatrixTimesScalar:
		return columns(len(m), func(c int) *ir.Value { return t.mul(m[c], t.scalar(1)) })
	}
	right := t.matrix(1)
	return columns(len(right), func(c int) *ir.Value { return t.transform(m, right[c]) })
}
