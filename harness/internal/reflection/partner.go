package reflection

import (
	"maps"
	"slices"
)

var position = varying{field{vectorOf(floatType, 4), decorations{decorateBuiltIn: builtInPosition}}}

// vertexPartner returns a vertex shader that writes some varyings.
func (m *module) vertexPartner(outputs []varying) []byte {
	b := newBuilder(modelVertex)
	values := source{builder: b, seed: b.input(builtInVertexIndex, intType)}
	for _, v := range outputs {
		values.write(b.varying(classOutput, v, 0, 0), m)
	}
	return b.finish()
}

// fragmentPartner returns a fragment shader whose colour depends on some varyings.
func (m *module) fragmentPartner(inputs []varying) []byte {
	b := newBuilder(modelFragment)
	if m.model == modelMeshNV {
		b.capabilities[capMeshNV] = true
	}
	b.mode(modeOriginUpperLeft)
	hash := b.input(builtInFragCoord, vectorOf(floatType, 4))
	for _, v := range inputs {
		hash = b.read(hash, b.varying(classInput, v, 0, 0), m)
	}
	colour := b.variable(classOutput, field{floatType, decorations{decorateLocation: 0}})
	b.store(colour, b.value(opBitcast, floatType, hash))
	return b.finish()
}

// maxPatchVertices is the length that GLSL gives to a patch of unknown size.
const maxPatchVertices = 32

// patchVertices returns how many vertices a tessellation shader takes in: as many
// as it declares, or else as it indexes, but no fewer than the usual number.
func (m *module) patchVertices(usual uint32) uint32 {
	count := max(usual, 1)
	for _, v := range m.interfaceOf(classInput) {
		if !m.isArrayed(v) || v.has(decorateBuiltIn) && !slices.Contains(perVertex, v.decorations[decorateBuiltIn]) {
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
func (m *module) tessellationPartner(model uint32) *builder {
	b := newBuilder(model, capTessellation)
	for _, choices := range [][]uint32{
		{modeTriangles, modeQuads, modeIsolines},
		{modeSpacingEqual, modeSpacingEven, modeSpacingOdd},
		{modeAnticlockwise, modeClockwise},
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
	vertices = m.modes[modeOutputVertices]
	if vertices == 0 && m.hasMode(modeTriangles) {
		vertices = m.patchVertices(3)
	} else if vertices == 0 {
		vertices = m.patchVertices(4)
	}
	b := m.tessellationPartner(modelControl)
	b.mode(modeOutputVertices, vertices)
	// Only this very value may index the outputs.
	invocation := b.load(b.builtIn(classInput, builtInInvocationID, uintType))
	patch := source{builder: b, seed: b.input(builtInPrimitiveID, uintType)}
	vertex := source{builder: b, seed: b.value(opIAdd, uintType, patch.word(), invocation)}
	for _, v := range m.varyings(classInput, perVertex...) {
		values := &vertex
		if v.is(decoratePatch) {
			values = &patch
		}
		values.write(b.varying(classOutput, v, vertices, invocation), m)
	}
	patch.write(b.variable(classOutput, field{arrayOf(floatType, 4), decorations{decorateBuiltIn: builtInTessLevelOuter, decoratePatch: 0}}), m)
	patch.write(b.variable(classOutput, field{arrayOf(floatType, 2), decorations{decorateBuiltIn: builtInTessLevelInner, decoratePatch: 0}}), m)
	return b.finish(), vertices
}

// evaluationPartner returns an evaluation shader whose position depends on all the
// outputs of a control shader.
func (m *module) evaluationPartner() []byte {
	b := m.tessellationPartner(modelEvaluation)
	vertices := m.modes[modeOutputVertices]
	if vertices == 0 {
		vertices = 3
		b.mode(modeOutputVertices, vertices)
	}
	hash := b.input(builtInTessCoord, vectorOf(floatType, 3))
	anyVertex := b.value(opUMod, uintType, hash, b.constant(vertices))
	for _, v := range m.varyings(classOutput, perVertex...) {
		hash = b.read(hash, b.varying(classInput, v, maxPatchVertices, anyVertex), m)
	}
	values := source{builder: b, seed: hash}
	values.write(b.varying(classOutput, position, 0, 0), m)
	return b.finish()
}

// meshPartner returns a mesh shader that writes some varyings, and takes the
// payload of a task shader.
func (m *module) meshPartner(outputs []varying) []byte {
	const size = 32 // threads, vertices and triangles
	b := newBuilder(modelMesh, capMesh)
	if m.model == modelTaskNV {
		b = newBuilder(modelMeshNV, capMeshNV)
	}
	b.mode(modeLocalSize, size, 1, 1)
	b.mode(modeOutputVertices, size)
	b.mode(modeOutputPrimitives, size)
	b.mode(modeOutputTriangles)
	if b.model == modelMeshNV {
		return b.finish()
	}
	if m.emitsPayload {
		m.declareTaskPayload(b)
	}
	b.body.emit(opSetMeshOutputs, b.constant(size), b.constant(size))
	thread := b.input(builtInLocalIndex, uintType)
	values := source{builder: b, seed: b.input(builtInGlobalID, vectorOf(uintType, 3))}
	for _, v := range outputs {
		if v.hasBuiltIn(builtInPrimitiveID) || v.hasBuiltIn(builtInLayer) || v.hasBuiltIn(builtInViewportIndex) {
			v.decorations = maps.Clone(v.decorations)
			v.decorations[decoratePerPrimitive] = 0
		}
		values.write(b.varying(classOutput, v, size, thread), m)
	}
	triangle := varying{field{vectorOf(uintType, 3), decorations{decorateBuiltIn: builtInTriangleIndices}}}
	corners := b.value(opConstruct, triangle.typ, thread, b.constant(0), b.constant(1))
	b.store(b.varying(classOutput, triangle, size, thread), corners)
	return b.finish()
}

// taskPartner returns a task shader with the payload that a mesh shader takes.
func (m *module) taskPartner() []byte {
	b := newBuilder(modelTask, capMesh)
	b.mode(modeLocalSize, 1, 1, 1)
	one := b.constant(1)
	return b.finishWith(opEmitMeshTasks, append([]uint32{one, one, one}, m.declareTaskPayload(b)...)...)
}

// declareTaskPayload returns the ID of the payload, if there is one. It is in
// memory, so no driver takes away a use of it for want of a partner's.
func (m *module) declareTaskPayload(b *builder) (ids []uint32) {
	for _, v := range m.interfaceOf(classTaskPayload) {
		ids = append(ids, b.variable(classTaskPayload, field{typ: v.typ}).variable)
	}
	return ids
}
