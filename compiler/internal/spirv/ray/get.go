package ray

import (
	"github.com/shaderstat/shaderstat/compiler/internal/bvh"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/arith"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// ofQuery has the instructions that return a field of the query itself.
var ofQuery = map[spv.Op]field{
	spv.OpRayQueryGetRayTMinKHR: nearest, spv.OpRayQueryGetRayFlagsKHR: rayFlags,
	spv.OpRayQueryGetWorldRayOriginKHR: worldOrigin, spv.OpRayQueryGetWorldRayDirectionKHR: worldDirection,
	spv.OpRayQueryGetIntersectionCandidateAABBOpaqueKHR: candidateIsOpaque,
}

// IsGetter reports whether an instruction reads from a query.
func IsGetter(op spv.Op) bool {
	return op >= spv.OpRayQueryGetRayTMinKHR && op <= spv.OpRayQueryGetIntersectionWorldToObjectKHR ||
		op == spv.OpRayQueryGetIntersectionTypeKHR || op == spv.OpRayQueryGetIntersectionTriangleVertexPositionsKHR
}

// Get translates such an instruction.
func Get(t *value.Table) value.Value {
	q := newQuery(t)
	if f, ok := ofQuery[t.In.Op]; ok {
		return value.Value{SSA: q.get(f)}
	}
	h := &candidate
	if t.Literal(1) != 0 {
		h = &committed
	}
	switch t.In.Op {
	case spv.OpRayQueryGetIntersectionObjectToWorldKHR:
		return q.columns(q.matrix(q.get(h.instance), bvh.ObjectToWorld))
	case spv.OpRayQueryGetIntersectionWorldToObjectKHR:
		return q.columns(q.matrix(q.get(h.instance), bvh.WorldToObject))
	case spv.OpRayQueryGetIntersectionTriangleVertexPositionsKHR:
		return q.vertices(q.get(h.leaf))
	}
	return value.Value{SSA: q.property(h)}
}

func (q query) columns(rows [3]*ir.Value) value.Value {
	return q.MatrixResult(arith.Columns(4, func(c int) *ir.Value {
		return q.Vector(3, func(i int) *ir.Value { return q.Extract(rows[i], c) })
	}))
}

func (q query) vertices(leaf *ir.Value) value.Value {
	ty := q.ResultType()
	if ty.Op != spv.OpTypeArray || ty.Length != 3 {
		panic(q.Invalid("the result is not an array of three vertices"))
	}
	return q.Assemble(ty, func(i int) value.Value {
		return value.Value{SSA: q.load(leaf, bvh.Vertices+12*uint32(i), triple)}
	})
}

// property returns a scalar or a vector of a hit.
func (q query) property(h *hit) *ir.Value {
	index := func(node field, offset uint32) *ir.Value {
		return q.WithInt(ir.OpIAnd, q.load(q.get(node), offset, ir.Word), 1<<bvh.IndexBits-1)
	}
	switch q.In.Op {
	case spv.OpRayQueryGetIntersectionTypeKHR:
		if h == &candidate {
			return q.WithInt(ir.OpISub, q.get(h.kind), triangleHit)
		}
		return q.get(h.kind)
	case spv.OpRayQueryGetIntersectionTKHR:
		return q.get(h.distance)
	case spv.OpRayQueryGetIntersectionBarycentricsKHR:
		return q.get(h.weights)
	case spv.OpRayQueryGetIntersectionFrontFaceKHR:
		return q.get(h.isFront)
	case spv.OpRayQueryGetIntersectionPrimitiveIndexKHR:
		return q.load(q.get(h.leaf), bvh.Primitive, ir.Word)
	case spv.OpRayQueryGetIntersectionGeometryIndexKHR:
		return index(h.leaf, bvh.Geometry)
	case spv.OpRayQueryGetIntersectionInstanceIdKHR:
		return q.load(q.get(h.instance), bvh.InstanceID, ir.Word)
	case spv.OpRayQueryGetIntersectionInstanceCustomIndexKHR:
		return index(h.instance, bvh.CustomIndex)
	case spv.OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR:
		return index(h.instance, bvh.RecordOffset)
	case spv.OpRayQueryGetIntersectionObjectRayOriginKHR:
		return q.transform(q.matrix(q.get(h.instance), bvh.WorldToObject), worldOrigin)
	case spv.OpRayQueryGetIntersectionObjectRayDirectionKHR:
		return q.transform(q.matrix(q.get(h.instance), bvh.WorldToObject), worldDirection)
	}
	panic(q.In.Unsupported())
}
