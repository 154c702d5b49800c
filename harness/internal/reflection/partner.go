package reflection

import (
	"maps"
	"slices"

	"github.com/shaderstat/shaderstat/internal/spv"
)

var position = varying{field{vectorOf(floatType, 4), asBuiltIn(spv.BuiltInPosition)}}

// vertexPartner returns a vertex shader that writes some varyings.
func (m *module) vertexPartner(outputs []varying) []byte {
	b := newBuilder(spv.ExecutionModelVertex)
	values := source{builder: b, seed: b.input(spv.BuiltInVertexIndex, intType)}
	for _, v := range outputs {
		values.write(b.varying(spv.StorageClassOutput, v, 0, 0), m)
	}
	return b.finish()
}

// feedingPartner returns a vertex shader that takes the varyings from its attributes,
// so that a fragment shader can be executed on any inputs.
func (m *module) feedingPartner(outputs []varying) (code []byte, attributes []attribute) {
	b := newBuilder(spv.ExecutionModelVertex)
	values := source{builder: b, feed: &feed{builder: b}}
	for _, v := range outputs {
		values.write(b.varying(spv.StorageClassOutput, v, 0, 0), m)
	}
	return b.finish(), values.feed.attributes
}

// fragmentPartner returns a fragment shader whose colour shows some varyings.
func (m *module) fragmentPartner(inputs []varying) []byte {
	b := newBuilder(spv.ExecutionModelFragment)
	if m.Model == spv.ExecutionModelMeshNV {
		b.capabilities[spv.CapabilityMeshShadingNV] = true
	}
	b.mode(spv.ExecutionModeOriginUpperLeft)
	var words []uint32
	for _, v := range inputs {
		for _, leaf := range b.leaves(b.varying(spv.StorageClassInput, v, 0, 0), m) {
			words = append(words, b.words(b.load(leaf), leaf.typ)...)
		}
	}
	colour := b.variable(spv.StorageClassOutput, field{vectorOf(uintType, 4), decorations{spv.DecorationLocation: 0}})
	b.store(colour, b.showFour(words))
	return b.finish()
}

// maxPatchVertices is the length that GLSL gives to a patch of unknown size.
const maxPatchVertices = 32

// patchVertices returns how many vertices a tessellation shader takes in: as many
// as it declares, or else as it indexes, but no fewer than the usual number.
func (m *module) patchVertices(usual uint32) uint32 {
	count := max(usual, 1)
	for _, v := range m.interfaceOf(spv.StorageClassInput) {
		if !m.isArrayed(v) || v.has(spv.DecorationBuiltIn) && !slices.Contains(perVertex, v.builtIn()) {
			continue
		}
		if 0 < v.typ.length && v.typ.length < maxPatchVertices {
			return v.typ.length
		}
		count = max(count, v.reach)
	}
	return min(count, maxPatchVertices)
}

// tessellationPartner starts one. Either stage may give each of the tessellator's
// modes, and the partner gives those that the real shader leaves out.
func (m *module) tessellationPartner(model spv.ExecutionModel) *builder {
	b := newBuilder(model, spv.CapabilityTessellation)
	for _, choices := range [][]spv.ExecutionMode{
		{spv.ExecutionModeTriangles, spv.ExecutionModeQuads, spv.ExecutionModeIsolines},
		{spv.ExecutionModeSpacingEqual, spv.ExecutionModeSpacingFractionalEven, spv.ExecutionModeSpacingFractionalOdd},
		{spv.ExecutionModeVertexOrderCcw, spv.ExecutionModeVertexOrderCw},
	} {
		if !m.hasMode(choices...) {
			b.mode(choices[0])
		}
	}
	return b
}

// controlPartner returns a control shader for an evaluation shader, and the size
// of its patches.
func (m *module) controlPartner() (code []byte, vertices uint32) {
	vertices = m.modes[spv.ExecutionModeOutputVertices]
	if vertices == 0 && m.hasMode(spv.ExecutionModeTriangles) {
		vertices = m.patchVertices(3)
	} else if vertices == 0 {
		vertices = m.patchVertices(4)
	}
	b := m.tessellationPartner(spv.ExecutionModelTessellationControl)
	b.mode(spv.ExecutionModeOutputVertices, vertices)
	// Only this very value may index the outputs.
	invocation := b.load(b.builtIn(spv.StorageClassInput, spv.BuiltInInvocationId, uintType))
	patch := source{builder: b, seed: b.input(spv.BuiltInPrimitiveId, uintType)}
	vertex := source{builder: b, seed: b.value(spv.OpIAdd, uintType, patch.word(), invocation)}
	for _, v := range m.varyings(spv.StorageClassInput, perVertex...) {
		values := &vertex
		if v.is(spv.DecorationPatch) {
			values = &patch
		}
		values.write(b.varying(spv.StorageClassOutput, v, vertices, invocation), m)
	}
	for i, level := range []spv.BuiltIn{spv.BuiltInTessLevelOuter, spv.BuiltInTessLevelInner} {
		d := asBuiltIn(level)
		d[spv.DecorationPatch] = 0
		patch.write(b.variable(spv.StorageClassOutput, field{arrayOf(floatType, 4>>i), d}), m)
	}
	return b.finish(), vertices
}

// evaluationPartner returns an evaluation shader whose position depends on all the
// outputs of a control shader.
func (m *module) evaluationPartner() []byte {
	b := m.tessellationPartner(spv.ExecutionModelTessellationEvaluation)
	vertices := m.modes[spv.ExecutionModeOutputVertices]
	if vertices == 0 {
		vertices = 3
		b.mode(spv.ExecutionModeOutputVertices, vertices)
	}
	hash := b.input(spv.BuiltInTessCoord, vectorOf(floatType, 3))
	anyVertex := b.value(spv.OpUMod, uintType, hash, b.constant(vertices))
	for _, v := range m.varyings(spv.StorageClassOutput, perVertex...) {
		hash = b.read(hash, b.varying(spv.StorageClassInput, v, maxPatchVertices, anyVertex), m)
	}
	values := source{builder: b, seed: hash}
	values.write(b.varying(spv.StorageClassOutput, position, 0, 0), m)
	return b.finish()
}

// meshPartner returns a mesh shader that writes some varyings, and takes the
// payload of a task shader.
func (m *module) meshPartner(outputs []varying) []byte {
	const size = 32 // threads, vertices and triangles
	b := newBuilder(spv.ExecutionModelMeshEXT, spv.CapabilityMeshShadingEXT)
	if m.Model == spv.ExecutionModelTaskNV {
		b = newBuilder(spv.ExecutionModelMeshNV, spv.CapabilityMeshShadingNV)
	}
	b.mode(spv.ExecutionModeLocalSize, size, 1, 1)
	b.mode(spv.ExecutionModeOutputVertices, size)
	b.mode(spv.ExecutionModeOutputPrimitivesEXT, size)
	b.mode(spv.ExecutionModeOutputTrianglesEXT)
	if b.model == spv.ExecutionModelMeshNV {
		return b.finish()
	}
	if m.emitsPayload {
		m.declareTaskPayload(b)
	}
	b.body.emit(spv.OpSetMeshOutputsEXT, b.constant(size), b.constant(size))
	thread := b.input(spv.BuiltInLocalInvocationIndex, uintType)
	values := source{builder: b, seed: b.input(spv.BuiltInGlobalInvocationId, vectorOf(uintType, 3))}
	for _, v := range outputs {
		if v.hasBuiltIn(spv.BuiltInPrimitiveId) || v.hasBuiltIn(spv.BuiltInLayer) || v.hasBuiltIn(spv.BuiltInViewportIndex) {
			v.decorations = maps.Clone(v.decorations)
			v.decorations[spv.DecorationPerPrimitiveEXT] = 0
		}
		values.write(b.varying(spv.StorageClassOutput, v, size, thread), m)
	}
	triangle := varying{field{vectorOf(uintType, 3), asBuiltIn(spv.BuiltInPrimitiveTriangleIndicesEXT)}}
	corners := b.value(spv.OpCompositeConstruct, triangle.typ, thread, b.constant(0), b.constant(1))
	b.store(b.varying(spv.StorageClassOutput, triangle, size, thread), corners)
	return b.finish()
}

// taskPartner returns a task shader with the payload that a mesh shader takes.
func (m *module) taskPartner() []byte {
	b := newBuilder(spv.ExecutionModelTaskEXT, spv.CapabilityMeshShadingEXT)
	b.mode(spv.ExecutionModeLocalSize, 1, 1, 1)
	one := b.constant(1)
	return b.finishWith(spv.OpEmitMeshTasksEXT, append([]uint32{one, one, one}, m.declareTaskPayload(b)...)...)
}

// declareTaskPayload returns the ID of the payload, if there is one. It is in
// memory, so no driver takes away a use of it for want of a partner's.
func (m *module) declareTaskPayload(b *builder) (ids []uint32) {
	for _, v := range m.interfaceOf(spv.StorageClassTaskPayloadWorkgroupEXT) {
		ids = append(ids, b.variable(spv.StorageClassTaskPayloadWorkgroupEXT, field{typ: v.typ}).variable)
	}
	return ids
}
