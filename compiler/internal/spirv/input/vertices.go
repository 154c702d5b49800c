package input

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/subgroup"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// atVertex reads a scalar or vector at one vertex of the fragment's primitive.
func atVertex(t *value.Table, slot uint32, ty *value.Type, vertex uint64) *ir.Value {
	word := func(i int) *ir.Value {
		declareInput(t, slot+uint32(i), ty.Kind)
		return t.Emit(ir.OpLoadVertex, ir.Word, ir.Attr{Imm: vertex, Base: slot + uint32(i)})
	}
	return t.Vector(int(ty.SSA.Comps), func(c int) *ir.Value {
		if ty.SSA.Bits == 64 {
			return t.ALU(ir.OpPack64, word(2*c), word(2*c+1))
		}
		return t.Resize(ty.Kind, ty.SSA.Bits, word(c))
	})
}

func (in *place) isWeights() bool {
	return in.Has(spv.DecorationBuiltIn) && (in.BuiltIn == spv.BuiltInBaryCoordKHR || in.BuiltIn == spv.BuiltInBaryCoordNoPerspKHR)
}

// weights returns the barycentric coordinates, given the hardware's pair. That is in the
// order of the vertices only for plain triangles.
func (r *Reader) weights(pair *ir.Value) *ir.Value {
	r.RequireStage(ir.Fragment)
	i, j := r.Extract(pair, 0), r.Extract(pair, 1)
	rest := r.thirdWeight(i, j)
	triangle := r.Vec(rest, i, j)
	if !r.State.OtherPrimitives {
		return triangle
	}
	position := r.Shift(ir.OpIShl, r.Shift(ir.OpUShr, subgroup.LaneID(r.Table), 2), 1)
	provoking := r.ALU(ir.OpUBfe, r.Sysval(ir.ProvokingVertices), position, r.Word(2))
	triangle = r.Select(r.WithInt(ir.OpIEq, provoking, 1), r.Vec(i, j, rest), triangle)
	triangle = r.Select(r.WithInt(ir.OpIEq, provoking, 2), r.Vec(j, rest, i), triangle)

	vertices, zero := r.Sysval(ir.PrimitiveVertices), r.Word(0)
	line, point := r.Vec(rest, r.Add(i, j), zero), r.Vec(r.FloatLike(i, 1), zero, zero)
	return r.Select(r.WithInt(ir.OpIEq, vertices, 3), triangle, r.Select(r.WithInt(ir.OpIEq, vertices, 2), line, point))
}
