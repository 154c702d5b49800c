package value

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// Qualifiers are the decorations of an ID or a member.
type Qualifiers struct {
	Present uint64 // a bit for each of the core decorations
	// Access holds what the decorations say about memory, and NonUniform.
	Access ir.Access
	// PerPrimitive marks what belongs to a patch or a primitive, not to a vertex.
	PerPrimitive bool
	// PerVertex marks a fragment's input that is an array, with an element for each vertex.
	PerVertex bool
	// These promise that integer arithmetic does not overflow.
	NoSignedWrap, NoUnsignedWrap bool

	BuiltIn                           spv.BuiltIn
	Rounding                          spv.FPRoundingMode
	Location, Component, Index        uint32
	Set, Binding, SpecID              uint32
	Offset, ArrayStride, MatrixStride uint32
	XfbBuffer, XfbStride, FastMath    uint32
}

// Has reports whether one of the core decorations is present.
func (q *Qualifiers) Has(d spv.Decoration) bool { return q.Present>>d&1 != 0 }

// Inherit returns a member's qualifiers, with the flags of what contains it.
func (q Qualifiers) Inherit(outer *Qualifiers) Qualifiers {
	const inherited = 1<<spv.DecorationFlat | 1<<spv.DecorationNoPerspective | 1<<spv.DecorationCentroid |
		1<<spv.DecorationSample | 1<<spv.DecorationInvariant
	q.Present |= outer.Present & inherited
	return q
}

func (q *Qualifiers) add(t *Table, n spv.Note) {
	q.Present |= 1 << n.Kind
	switch n.Kind {
	case spv.DecorationNonWritable:
		q.Access |= ir.Reorder
	case spv.DecorationCoherent:
		q.Access |= ir.Coherent
	case spv.DecorationVolatile:
		q.Access |= ir.Volatile
	case spv.DecorationNonUniform:
		q.Access |= ir.NonUniform
	case spv.DecorationBuiltIn:
		q.BuiltIn = spv.BuiltIn(n.Value)
		switch q.BuiltIn {
		case spv.BuiltInTessLevelOuter, spv.BuiltInTessLevelInner,
			spv.BuiltInPrimitivePointIndicesEXT, spv.BuiltInPrimitiveLineIndicesEXT, spv.BuiltInPrimitiveTriangleIndicesEXT:
			q.PerPrimitive = true
		}
	case spv.DecorationNoSignedWrap:
		q.NoSignedWrap = true
	case spv.DecorationNoUnsignedWrap:
		q.NoUnsignedWrap = true
	case spv.DecorationPatch:
		q.PerPrimitive = true
	case spv.DecorationPerPrimitiveEXT:
		q.PerPrimitive, q.Present = true, q.Present|1<<spv.DecorationFlat
	case spv.DecorationFPRoundingMode:
		q.Rounding = spv.FPRoundingMode(n.Value)
	case spv.DecorationLocation:
		q.Location = n.Value
	case spv.DecorationComponent:
		q.Component = n.Value
	case spv.DecorationIndex:
		q.Index = n.Value
	case spv.DecorationDescriptorSet:
		q.Set = n.Value
	case spv.DecorationBinding:
		q.Binding = n.Value
	case spv.DecorationSpecId:
		q.SpecID = n.Value
	case spv.DecorationOffset:
		q.Offset = n.Value
	case spv.DecorationArrayStride:
		q.ArrayStride = n.Value
	case spv.DecorationOffsetIdEXT:
		q.Offset = t.constant(n.Value)
	case spv.DecorationArrayStrideIdEXT:
		q.ArrayStride = t.constant(n.Value)
	case spv.DecorationMatrixStride:
		q.MatrixStride = n.Value
	case spv.DecorationXfbBuffer:
		q.XfbBuffer = n.Value
	case spv.DecorationXfbStride:
		q.XfbStride = n.Value
	case spv.DecorationFPFastMathMode:
		q.FastMath = n.Value
	case spv.DecorationPerVertexKHR:
		if n.Member != spv.Whole {
			panic(fault.Unsupported.Errorf("decoration PerVertexKHR on a member"))
		}
		q.PerVertex = true
	case spv.DecorationExplicitInterpAMD:
		panic(fault.Unsupported.Errorf("decoration ExplicitInterpAMD"))
	}
}

// Qualifiers returns the decorations of an ID itself.
func (t *Table) Qualifiers(id uint32) (q Qualifiers) {
	for n := range t.Module.On(id) {
		t.Spend(1)
		if n.Member == spv.Whole {
			q.add(t, n)
		}
	}
	return q
}
