package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A matrixLayout comes from the member that holds a matrix, or an array of them.
type matrixLayout struct {
	stride   uint32
	rowMajor bool
}

func matrixLayoutOf(q *qualifiers) matrixLayout {
	return matrixLayout{q.matrixStride, q.has(spv.DecorationRowMajor)}
}

// layout describes a type that has an explicit layout.
func (t *table) layout(ty *typ, matrix matrixLayout) ir.Layout {
	t.spend(8)
	switch {
	case ty.op == spv.OpTypeStruct:
		l := ir.Layout{Fields: make([]ir.Layout, len(ty.members))}
		for i, m := range ty.members {
			l.Fields[i] = t.layout(m.typ, matrixLayoutOf(&m.own))
			l.Fields[i].Offset = m.own.offset
		}
		return l
	case ty.isArray():
		return repeated(t.layout(ty.elem, matrix), ty.length, ty.arrayStride)
	case ty.op == spv.OpTypeMatrix:
		vector, n := t.layout(ty.elem, matrix), ty.length
		if matrix.rowMajor {
			vector.Count, n = n, vector.Count
		}
		return repeated(vector, n, matrix.stride)
	case ty.op == spv.OpTypeVector:
		return repeated(t.layout(ty.elem, matrix), ty.length, uint32(ty.elem.size))
	case ty.op == spv.OpTypeBool:
		return ir.Layout{Kind: ir.Uint, Bits: 32}
	}
	return ir.Layout{Kind: ty.kind, Bits: ty.ssa.Bits}
}

func repeated(l ir.Layout, count, stride uint32) ir.Layout {
	if l.Stride != 0 {
		l = ir.Layout{Fields: []ir.Layout{l}}
	}
	l.Count, l.Stride = count, stride
	return l
}
