package memory

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A matrixLayout comes from the member that holds a matrix, or an array of them.
type matrixLayout struct {
	stride   uint32
	rowMajor bool
}

func matrixLayoutOf(q *value.Qualifiers) matrixLayout {
	return matrixLayout{q.MatrixStride, q.Has(spv.DecorationRowMajor)}
}

// layout describes a type that has an explicit layout.
func layout(t *value.Table, ty *value.Type, matrix matrixLayout) ir.Layout {
	t.Spend(8)
	switch {
	case ty.Op == spv.OpTypeStruct:
		l := ir.Layout{Fields: make([]ir.Layout, len(ty.Members))}
		for i, m := range ty.Members {
			l.Fields[i] = layout(t, m.Type, matrixLayoutOf(&m.Own))
			l.Fields[i].Offset = m.Own.Offset
		}
		return l
	case ty.IsArray():
		return Repeated(layout(t, ty.Elem, matrix), ty.Length, ty.ArrayStride)
	case ty.Op == spv.OpTypeMatrix:
		vector, n := layout(t, ty.Elem, matrix), ty.Length
		if matrix.rowMajor {
			vector.Count, n = n, vector.Count
		}
		return Repeated(vector, n, matrix.stride)
	case ty.Op == spv.OpTypeVector:
		return Repeated(layout(t, ty.Elem, matrix), ty.Length, uint32(ty.Elem.Size))
	case ty.Op == spv.OpTypeBool:
		return ir.Layout{Kind: ir.Uint, Bits: 32}
	}
	return ir.Layout{Kind: ty.Kind, Bits: ty.SSA.Bits}
}

// Repeated returns the layout of an array.
func Repeated(l ir.Layout, count, stride uint32) ir.Layout {
	if l.Stride != 0 {
		l = ir.Layout{Fields: []ir.Layout{l}}
	}
	l.Count, l.Stride = count, stride
	return l
}
