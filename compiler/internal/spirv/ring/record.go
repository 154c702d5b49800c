package ring

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/memory"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/varying"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A variable is a place in an input or output that lives in a ring.
type variable struct {
	varying.Position
	Rings   *Set
	ring    ID
	records uint32 // for each owner
	// arrayed says that the next index chooses a record.
	arrayed bool
	record  value.Subscript
	offset  memory.Sum // for the indices that are not known
	// Such indices can reach so many slots, from the one at which their array starts.
	arrayStart, reach int64
}

// Input returns the place of an input variable, if it is in a ring.
func (s *Set) Input(ty *value.Type, q value.Qualifiers) (value.Place, bool) {
	stage := s.Shader.Stage
	switch {
	case stage != ir.Geometry && stage != ir.TessControl && stage != ir.TessEval:
		return nil, false
	case varying.IsPerPrimitive(ty, &q):
		// DXC marks system values as belonging to the patch too.
		inRing := !q.Has(spv.DecorationBuiltIn) || q.BuiltIn == spv.BuiltInTessLevelOuter || q.BuiltIn == spv.BuiltInTessLevelInner
		return variable{Rings: s, Position: varying.At(q), ring: PatchesIn, records: 1}, inRing
	}
	return variable{Rings: s, Position: varying.At(q), ring: VerticesIn, records: MaxPatchVertices, arrayed: true}, ty.IsArray()
}

// Output returns the place of an output variable, if other invocations share it.
func (s *Set) Output(ty *value.Type, q value.Qualifiers) (value.Place, bool) {
	v := variable{Rings: s, Position: varying.At(q), ring: VerticesOut, records: s.OutputVertices, arrayed: true}
	if varying.IsPerPrimitive(ty, &q) {
		v.ring, v.records, v.arrayed = PrimitivesOut, max(s.OutputPrimitives, 1), s.Shader.Stage == ir.Mesh
	}
	return v, s.Shader.Stage == ir.TessControl || s.Shader.Stage == ir.Mesh
}

func (v variable) Part(t *value.Table, ty *value.Type, i value.Subscript) value.Place {
	t.Spend(len(ty.Members) / 8)
	switch {
	case v.arrayed:
		v.arrayed, v.record = false, i
	case i.SSA == nil && uint64(i.N) < uint64(ty.Length):
		v.Position = v.Position.Part(ty, int(i.N))
	default:
		step := v.Position.Part(ty, 1).Slot - v.Slot
		v.offset = memory.Advance(t, v.offset, i, 4*step, 32)
		if v.reach == 0 {
			v.arrayStart, v.reach = int64(v.Slot), int64(step)*int64(ty.Length)
		}
	}
	return v
}

// locate returns where a scalar or vector is.
func (v variable) locate(t *value.Table, ty *value.Type) memory.Address {
	if v.arrayed || !ty.IsNumeric() {
		panic(t.Invalid("an input or output of type %s", ty.Op))
	}
	slot := Slot(t, v.Position, ty)
	if v.ring == VerticesIn {
		v.Rings.Read.Add(int64(slot), int64(ty.Slots()))
		v.Rings.Read.Add(int64(slot)-int64(v.Slot)+v.arrayStart, v.reach)
	}
	m := v.at(t, slot)
	if v.offset.Rest != nil {
		m = m.Advanced(t, value.Subscript{SSA: v.offset.Rest}, 1)
	}
	m.Offset.Constant += v.offset.Constant
	return m
}

// at returns where a slot of the variable's record is.
func (v variable) at(t *value.Table, slot uint32) memory.Address {
	if v.ring == VerticesIn && v.Rings.SharedIn != nil {
		return v.Rings.SharedIn.At(t, v.Rings.corner(v.record), slot)
	}
	m := v.Rings.At(v.ring, v.Rings.Owner(), v.records*RecordBytes).Advanced(t, v.record, RecordBytes)
	return m.Advanced(t, value.Subscript{N: int64(slot)}, 4)
}

func (v variable) Read(t *value.Table, ty *value.Type) value.Value {
	m, load := v.locate(t, ty), ir.OpLoadBuffer
	if m.Space == ir.SpaceShared {
		load = ir.OpLoadShared
	}
	words := m.Emit(t, load, ir.Type{Bits: max(ty.SSA.Bits, 32), Comps: ty.SSA.Comps}, 0, nil)
	if ty.SSA.Bits == 1 {
		return value.Value{SSA: t.IsNonZero(words)}
	}
	return value.Value{SSA: t.Resize(ty.Kind, ty.SSA.Bits, words)}
}

func (v variable) Write(t *value.Table, ty *value.Type, x value.Value) {
	m, data := v.locate(t, ty), t.Numeric(x)
	if ty.SSA.Bits == 1 {
		data = t.Convert(ir.OpB2I, 32, data)
	}
	m.Emit(t, ir.OpStoreBuffer, ir.Void, 0, t.Resize(ty.Kind, max(ty.SSA.Bits, 32), data))
}

// builtInSlots gives the built-ins that are in a record, and how many words each has.
var builtInSlots = map[spv.BuiltIn][2]uint64{
	spv.BuiltInPosition: {ir.SlotPosition, 4}, spv.BuiltInPointSize: {ir.SlotPointSize, 1},
	spv.BuiltInLayer: {ir.SlotLayer, 1}, spv.BuiltInViewportIndex: {ir.SlotViewport, 1},
	spv.BuiltInClipDistance: {ir.SlotDistance, varying.MaxDistances}, spv.BuiltInCullDistance: {varying.SlotCullDistance, varying.MaxDistances},
	spv.BuiltInPrimitiveId: {varying.SlotPrimitiveID, 1}, spv.BuiltInCullPrimitiveEXT: {slotCulled, 1},
	spv.BuiltInPrimitiveShadingRateKHR: {slotShadingRate, 1},
	spv.BuiltInTessLevelOuter:          {ir.SlotPosition, 4}, spv.BuiltInTessLevelInner: {ir.SlotDistance, 2},
	spv.BuiltInPrimitivePointIndicesEXT: {ir.SlotPosition, 1}, spv.BuiltInPrimitiveLineIndicesEXT: {ir.SlotPosition, 2},
	spv.BuiltInPrimitiveTriangleIndicesEXT: {ir.SlotPosition, 3},
}

// Slot returns where in a record a scalar or vector starts.
func Slot(t *value.Table, v varying.Position, ty *value.Type) uint32 {
	if !v.Has(spv.DecorationBuiltIn) {
		return varying.Slot(t, v, ty)
	}
	slots, ok := builtInSlots[v.BuiltIn]
	if !ok || ty.SSA.Bits == 64 || v.Slot+uint64(ty.SSA.Comps) > slots[1] {
		panic(fault.Unsupported.Errorf("built-in %s, or so much of it, in stage %s", v.BuiltIn, t.Shader.Stage))
	}
	return uint32(slots[0] + v.Slot)
}

// StoreSlot stores a scalar or vector in a record.
func StoreSlot(t *value.Table, record memory.Address, slot uint32, data *ir.Value) {
	record.Advanced(t, value.Subscript{N: int64(slot)}, 4).Emit(t, ir.OpStoreBuffer, ir.Void, 0, data)
}
