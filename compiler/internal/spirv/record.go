package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A ringVariable is a place in an input or output that lives in a ring.
type ringVariable struct {
	varying
	rings   *rings
	ring    ring
	records uint32 // for each owner
	// arrayed says that the next index chooses a record.
	arrayed bool
	offset  sum // from the owner's first record, for the indices so far
}

// ringInput returns the place of an input variable, if it is in a ring.
func (s *rings) ringInput(ty *typ, q qualifiers) (place, bool) {
	stage := s.Shader.Stage
	switch {
	case stage != ir.Geometry && stage != ir.TessControl && stage != ir.TessEval:
		return nil, false
	case isPerPrimitive(ty, &q):
		// DXC marks system values as belonging to the patch too.
		inRing := !q.has(spv.DecorationBuiltIn) || q.builtIn == spv.BuiltInTessLevelOuter || q.builtIn == spv.BuiltInTessLevelInner
		return ringVariable{rings: s, varying: newVarying(q), ring: ringPatchesIn, records: 1}, inRing
	}
	return ringVariable{rings: s, varying: newVarying(q), ring: ringVerticesIn, records: maxPatchVertices, arrayed: true}, ty.isArray()
}

// ringOutput returns the place of an output variable, if other invocations share it.
func (s *rings) ringOutput(ty *typ, q qualifiers) (place, bool) {
	v := ringVariable{rings: s, varying: newVarying(q), ring: ringVerticesOut, records: s.outputVertices, arrayed: true}
	if isPerPrimitive(ty, &q) {
		v.ring, v.records, v.arrayed = ringPrimitivesOut, max(s.outputPrimitives, 1), s.Shader.Stage == ir.Mesh
	}
	return v, s.Shader.Stage == ir.TessControl || s.Shader.Stage == ir.Mesh
}

func (v ringVariable) part(t *table, ty *typ, i subscript) place {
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
func (v ringVariable) locate(t *table, ty *typ) memory {
	if v.arrayed || !ty.isNumeric() {
		panic(t.invalid("an input or output of type %s", ty.op))
	}
	m := v.rings.ringAt(v.ring, v.rings.owner(), v.records*recordBytes)
	if v.offset.rest != nil {
		m = m.advanced(t, subscript{ssa: v.offset.rest}, 1)
	}
	m.offset.constant += v.offset.constant + 4*int64(t.ringSlot(v.varying, ty))
	return m
}

func (v ringVariable) read(t *table, ty *typ) value {
	words := v.locate(t, ty).emit(t, ir.OpLoadBuffer, ir.Type{Bits: max(ty.ssa.Bits, 32), Comps: ty.ssa.Comps}, 0, nil)
	if ty.ssa.Bits == 1 {
		return value{ssa: t.isNonZero(words)}
	}
	return value{ssa: t.resize(ty.kind, ty.ssa.Bits, words)}
}

func (v ringVariable) write(t *table, ty *typ, x value) {
	m, data := v.locate(t, ty), t.numeric(x)
	if ty.ssa.Bits == 1 {
		data = t.convert(ir.OpB2I, 32, data)
	}
	m.emit(t, ir.OpStoreBuffer, ir.Void, 0, t.resize(ty.kind, max(ty.ssa.Bits, 32), data))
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

func (t *table) ringSlot(v varying, ty *typ) uint32 {
	if !v.has(spv.DecorationBuiltIn) {
		return t.genericSlot(v, ty)
	}
	slots, ok := ringSlots[v.builtIn]
	if !ok || ty.ssa.Bits == 64 || v.slot+uint64(ty.ssa.Comps) > slots[1] {
		panic(fault.Unsupported.Errorf("built-in %s, or so much of it, in stage %s", v.builtIn, t.Shader.Stage))
	}
	return uint32(slots[0] + v.slot)
}

func (t *table) storeSlot(record memory, slot uint32, data *ir.Value) {
	record.advanced(t, subscript{n: int64(slot)}, 4).emit(t, ir.OpStoreBuffer, ir.Void, 0, data)
}
