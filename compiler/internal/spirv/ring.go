package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// Tessellation, geometry, task and mesh shaders read and write the vertices of
// other invocations, so their inputs and outputs are in memory. Each ring is a
// buffer in a descriptor set of the driver's own. It has a record for each
// vertex or primitive, with a word for each slot. The driver binds the ring that
// one stage writes as the ring that the next reads.
type ring uint32

const (
	ringVerticesIn ring = iota
	ringPatchesIn
	ringSampleOffsets // not of records: where each sample is, from its pixel's centre
	ringVerticesOut
	ringPrimitivesOut // patches too
	ringCounts        // of the vertices, primitives or workgroups that were asked for
	ringPayload
	ringCapture // not of records: the first of the transform feedback buffers
	numRings    = ringCapture + maxCaptureBuffers

	// These slots of a record have no other use.
	slotEmitFlags   = ir.SlotDepth // a vertex's stream, and above it whether it starts a strip
	slotCulled      = ir.SlotStencil
	slotShadingRate = ir.SlotSampleMask

	recordBytes  = 4 * (slotPrimitiveID + 4)
	payloadBytes = 16 << 10
)

// rings holds what the stages that use them need.
type rings struct {
	resources                                     [numRings]*ir.Resource
	invocations, outputVertices, outputPrimitives uint32
	rectangular                                   bool // the tessellation domain is no triangle
	// A geometry shader counts its vertices, and notes which streams have an open strip.
	emitted, openStrips *ir.Variable
}

// ringSlots gives the built-ins that are in a record, and how many words each has.
var ringSlots = map[spv.BuiltIn][2]uint64{
	spv.BuiltInPosition: {ir.SlotPosition, 4}, spv.BuiltInPointSize: {ir.SlotPointSize, 1},
	spv.BuiltInLayer: {ir.SlotLayer, 1}, spv.BuiltInViewportIndex: {ir.SlotViewport, 1},
	spv.BuiltInClipDistance: {ir.SlotDistance, maxDistances}, spv.BuiltInCullDistance: {slotCullDistance, maxDistances},
	spv.BuiltInPrimitiveId: {slotPrimitiveID, 1}, spv.BuiltInCullPrimitiveEXT: {slotCulled, 1}, spv.BuiltInPrimitiveShadingRateKHR: {slotShadingRate, 1},
	spv.BuiltInTessLevelOuter: {ir.SlotPosition, 4}, spv.BuiltInTessLevelInner: {ir.SlotDistance, 2},
	spv.BuiltInPrimitivePointIndicesEXT: {ir.SlotPosition, 1}, spv.BuiltInPrimitiveLineIndicesEXT: {ir.SlotPosition, 2},
	spv.BuiltInPrimitiveTriangleIndicesEXT: {ir.SlotPosition, 3},
}

// ringAt returns the start of group number index of a ring, where each has some bytes.
func (t *translator) ringAt(r ring, index *ir.Value, bytes uint32) memory {
	if t.resources[r] == nil {
		record := ir.Layout{Kind: ir.Float, Bits: 32, Count: recordBytes / 4, Stride: 4}
		t.resources[r] = &ir.Resource{
			ID: len(t.shader.Resources), Kind: ir.StorageBuffer, Set: ir.DriverSet, Binding: uint32(r), Count: 1, Layout: repeated(record, 0, recordBytes),
		}
		t.shader.Resources = append(t.shader.Resources, t.resources[r])
	}
	m := memory{space: ir.SpaceBuffer, res: t.resources[r], index: t.uint32(0), packed: true}
	if r <= ringSampleOffsets || r == ringPayload && t.options.Stage == ir.Mesh {
		m.access = ir.Reorder
	}
	return m.advanced(t, subscript{ssa: index}, uint64(bytes))
}

// owner returns the number of the primitive or workgroup that the invocation
// belongs to.
func (t *translator) owner() *ir.Value {
	if !t.options.Stage.HasWorkgroups() {
		return t.b.Sysval(ir.PrimitiveSlot)
	}
	n := t.b.Sysval(ir.WorkgroupIDZ)
	for axis := ir.Sysval(2); axis > 0; axis-- {
		n = t.alu(ir.OpIAdd, t.alu(ir.OpIMul, n, t.b.Sysval(ir.NumWorkgroupsX+axis-1)), t.b.Sysval(ir.WorkgroupIDX+axis-1))
	}
	return n
}

// A ringVariable is a place in an input or output that lives in a ring.
type ringVariable struct {
	varying
	ring    ring
	records uint32 // for each owner
	// arrayed says that the next index chooses a record.
	arrayed bool
	offset  sum // from the owner's first record, for the indices so far
}

// ringInput returns the place of an input variable, if it is in a ring.
func (t *translator) ringInput(ty *typ, q qualifiers) (place, bool) {
	stage := t.options.Stage
	switch {
	case stage != ir.Geometry && stage != ir.TessControl && stage != ir.TessEval:
		return nil, false
	case isPerPrimitive(ty, &q):
		// DXC marks system values as belonging to the patch too.
		inRing := !q.has(spv.DecorationBuiltIn) || q.builtIn == spv.BuiltInTessLevelOuter || q.builtIn == spv.BuiltInTessLevelInner
		return ringVariable{varying: newVarying(q), ring: ringPatchesIn, records: 1}, inRing
	}
	return ringVariable{varying: newVarying(q), ring: ringVerticesIn, records: maxPatchVertices, arrayed: true}, ty.isArray()
}

// ringOutput returns the place of an output variable, if other invocations share it.
func (t *translator) ringOutput(ty *typ, q qualifiers) (place, bool) {
	v := ringVariable{varying: newVarying(q), ring: ringVerticesOut, records: t.outputVertices, arrayed: true}
	if isPerPrimitive(ty, &q) {
		v.ring, v.records, v.arrayed = ringPrimitivesOut, max(t.outputPrimitives, 1), t.options.Stage == ir.Mesh
	}
	return v, t.options.Stage == ir.TessControl || t.options.Stage == ir.Mesh
}

// isPerPrimitive reports whether a variable belongs to a patch or a mesh's
// primitive, and not to a vertex.
func isPerPrimitive(ty *typ, q *qualifiers) bool {
	for ty.isArray() {
		ty = ty.elem
	}
	if ty.op == spv.OpTypeStruct && len(ty.members) > 0 && ty.members[0].own.perPrimitive {
		return true
	}
	return q.perPrimitive
}

func (v ringVariable) part(t *translator, ty *typ, i subscript) place {
	t.spend(len(ty.members) / 8)
	switch {
	case v.arrayed:
		v.arrayed, v.offset = false, t.advance(v.offset, i, recordBytes, 32)
	case i.ssa == nil && uint64(i.n) < uint64(ty.length):
		v.varying = v.at(ty, int(i.n))
	default:
		v.offset = t.advance(v.offset, i, 4*(v.at(ty, 1).slot-v.slot), 32)
	}
	return v
}

// locate returns where a scalar or vector is.
func (v ringVariable) locate(t *translator, ty *typ) memory {
	if v.arrayed || !ty.isNumeric() {
		panic(t.invalid("an input or output of type %s", ty.op))
	}
	m := t.ringAt(v.ring, t.owner(), v.records*recordBytes)
	if v.offset.rest != nil {
		m = m.advanced(t, subscript{ssa: v.offset.rest}, 1)
	}
	m.offset.constant += v.offset.constant + 4*int64(t.ringSlot(v.varying, ty))
	return m
}

func (t *translator) ringSlot(v varying, ty *typ) uint32 {
	if !v.has(spv.DecorationBuiltIn) {
		return t.genericSlot(v, ty)
	}
	slots, ok := ringSlots[v.builtIn]
	if !ok || ty.ssa.Bits == 64 || v.slot+uint64(ty.ssa.Comps) > slots[1] {
		panic(fault.Unsupported.Errorf("built-in %s, or so much of it, in stage %s", v.builtIn, t.options.Stage))
	}
	return uint32(slots[0] + v.slot)
}

func (v ringVariable) read(t *translator, ty *typ) value {
	words := v.locate(t, ty).emit(t, ir.OpLoadBuffer, ir.Type{Bits: max(ty.ssa.Bits, 32), Comps: ty.ssa.Comps}, 0, nil)
	if ty.ssa.Bits == 1 {
		return value{ssa: t.isNonZero(words)}
	}
	return value{ssa: t.resize(ty.kind, ty.ssa.Bits, words)}
}

func (v ringVariable) write(t *translator, ty *typ, x value) {
	m, data := v.locate(t, ty), t.numeric(x)
	if ty.ssa.Bits == 1 {
		data = t.convert(ir.OpB2I, 32, data)
	}
	m.emit(t, ir.OpStoreBuffer, ir.Void, 0, t.resize(ty.kind, max(ty.ssa.Bits, 32), data))
}

// storeVertex stores in a record the outputs that are read or captured later. A
// geometry shader may not have written them yet, if it is in a loop.
func (t *translator) storeVertex(record memory) {
	for _, o := range t.outputs {
		if t.spend(1); o.written() == 0 && t.options.Stage != ir.Geometry {
			continue
		}
		if slot := t.ringSlot(o.varying, o.typ); t.consumed(slot, o.typ) != 0 || t.isCaptured(&o) {
			t.storeSlot(record, slot, t.widened(&o))
		}
	}
}

func (t *translator) storeSlot(record memory, slot uint32, data *ir.Value) {
	record.advanced(t, subscript{n: int64(slot)}, 4).emit(t, ir.OpStoreBuffer, ir.Void, 0, data)
}

// payload returns the place of what a task shader hands to its mesh shaders.
// Unlike other global variables, its address is no constant.
func (t *translator) payload(ty *typ) memory {
	if ty.size > payloadBytes {
		panic(fault.Limit.Errorf("a task payload of more than %d bytes", payloadBytes))
	}
	if t.folding = false; t.options.Stage == ir.Mesh {
		return t.ringAt(ringPayload, t.b.Sysval(ir.TaskSlot), payloadBytes)
	}
	return t.ringAt(ringPayload, t.owner(), payloadBytes)
}

// storeCounts translates an instruction whose first n operands say how much the
// next stage has to do.
func (t *translator) storeCounts(stage ir.Stage, n int) {
	if t.options.Stage != stage {
		panic(t.in.unsupported())
	}
	counts := t.vector(n, func(i int) *ir.Value { return t.typed(t.arg(i), ir.Word) })
	t.ringAt(ringCounts, t.owner(), recordBytes).emit(t, ir.OpStoreBuffer, ir.Void, 0, counts)
}
