package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// qualifiers are the decorations of an ID or a member.
type qualifiers struct {
	present uint64 // a bit for each of the core decorations
	// access holds what the decorations say about memory, and NonUniform.
	access ir.Access
	// perPrimitive marks what belongs to a patch or a primitive, not to a vertex.
	perPrimitive bool

	builtIn                           spv.BuiltIn
	rounding                          spv.FPRoundingMode
	location, component, index        uint32
	set, binding, specID              uint32
	offset, arrayStride, matrixStride uint32
	xfbBuffer, xfbStride, fastMath    uint32
}

func (q *qualifiers) has(d spv.Decoration) bool { return q.present>>d&1 != 0 }

// inherit returns a member's qualifiers, with the flags of what contains it.
func (q qualifiers) inherit(outer *qualifiers) qualifiers {
	const inherited = 1<<spv.DecorationFlat | 1<<spv.DecorationNoPerspective | 1<<spv.DecorationCentroid |
		1<<spv.DecorationSample | 1<<spv.DecorationInvariant
	q.present |= outer.present & inherited
	return q
}

func (q *qualifiers) add(n spv.Note) {
	q.present |= 1 << n.Kind
	switch n.Kind {
	case spv.DecorationNonWritable:
		q.access |= ir.Reorder
	case spv.DecorationCoherent:
		q.access |= ir.Coherent
	case spv.DecorationVolatile:
		q.access |= ir.Volatile
	case spv.DecorationNonUniform:
		q.access |= ir.NonUniform
	case spv.DecorationBuiltIn:
		q.builtIn = spv.BuiltIn(n.Value)
		switch q.builtIn {
		case spv.BuiltInTessLevelOuter, spv.BuiltInTessLevelInner,
			spv.BuiltInPrimitivePointIndicesEXT, spv.BuiltInPrimitiveLineIndicesEXT, spv.BuiltInPrimitiveTriangleIndicesEXT:
			q.perPrimitive = true
		}
	case spv.DecorationPatch:
		q.perPrimitive = true
	case spv.DecorationPerPrimitiveEXT:
		q.perPrimitive, q.present = true, q.present|1<<spv.DecorationFlat
	case spv.DecorationFPRoundingMode:
		q.rounding = spv.FPRoundingMode(n.Value)
	case spv.DecorationLocation:
		q.location = n.Value
	case spv.DecorationComponent:
		q.component = n.Value
	case spv.DecorationIndex:
		q.index = n.Value
	case spv.DecorationDescriptorSet:
		q.set = n.Value
	case spv.DecorationBinding:
		q.binding = n.Value
	case spv.DecorationSpecId:
		q.specID = n.Value
	case spv.DecorationOffset:
		q.offset = n.Value
	case spv.DecorationArrayStride:
		q.arrayStride = n.Value
	case spv.DecorationMatrixStride:
		q.matrixStride = n.Value
	case spv.DecorationXfbBuffer:
		q.xfbBuffer = n.Value
	case spv.DecorationXfbStride:
		q.xfbStride = n.Value
	case spv.DecorationFPFastMathMode:
		q.fastMath = n.Value
	case spv.DecorationPerVertexKHR, spv.DecorationExplicitInterpAMD:
		panic(fault.Unsupported.Errorf("decoration %s", n.Kind))
	}
}

func (t *table) qualifiers(id uint32) (q qualifiers) {
	for n := range t.module.On(id) {
		t.spend(1)
		if n.Member == spv.Whole {
			q.add(n)
		}
	}
	return q
}
