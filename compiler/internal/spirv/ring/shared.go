package ring

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/memory"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
)

// Slots is a set of the slots of a record.
type Slots [RecordBytes / 4]bool

// Add adds those of n slots that a record has.
func (s *Slots) Add(first, n int64) {
	for slot := max(first, 0); slot < min(first+n, int64(len(s))); slot++ {
		s[slot] = true
	}
}

func (s *Slots) before(end uint32) (n uint32) {
	for _, has := range s[:end] {
		if has {
			n++
		}
	}
	return n
}

// A Packing lays out records in shared memory, with only some slots, in their order.
type Packing struct {
	Slots
	Start uint32 // in bytes
}

// Stride returns the size of a record. An odd number of words spreads the lanes'
// accesses over the banks.
func (p *Packing) Stride() uint32 { return 4 * (p.before(uint32(len(p.Slots))) | 1) }

// At returns where a slot of some record is.
func (p *Packing) At(t *value.Table, record *ir.Value, slot uint32) memory.Address {
	start := memory.Address{Space: ir.SpaceShared, Offset: memory.Sum{Constant: int64(p.Start + 4*p.before(slot))}}
	return start.Advanced(t, value.Subscript{SSA: record}, uint64(p.Stride()))
}

// Store stores the word of a slot, if records have it.
func (p *Packing) Store(t *value.Table, record *ir.Value, slot uint32, word *ir.Value) {
	if p.Slots[slot] {
		p.At(t, record, slot).Emit(t, ir.OpStoreShared, ir.Void, 0, word)
	}
}

// Load returns the word of a slot.
func (p *Packing) Load(t *value.Table, record *ir.Value, slot uint32) *ir.Value {
	return p.At(t, record, slot).Emit(t, ir.OpLoadShared, ir.Word, 0, nil)
}

// Lane returns the number of the lane in a workgroup of merged stages.
func (s *Set) Lane() *ir.Value {
	return s.ALU(ir.OpIAdd, s.WithInt(ir.OpIMul, s.Sysval(ir.SubgroupID), int64(s.Shader.WaveSize)), s.Sysval(ir.LaneID))
}

// OfPrimitive reads [ir.PrimitiveID] or [ir.PrimitiveSlot]. An evaluation shader has
// its own if it shares its lanes with a geometry shader.
func (s *Set) OfPrimitive(id ir.Sysval) *ir.Value {
	if s.Shader.IsMerged() && s.Shader.Stage == ir.TessEval {
		id += ir.PatchID - ir.PrimitiveID
	}
	return s.Sysval(id)
}

// PatchVertices returns how many vertices a patch comes with.
func (s *Set) PatchVertices() *ir.Value {
	if corners := s.Shader.Merge.Corners; corners != 0 && s.Shader.Stage == ir.TessControl {
		return s.Word(corners)
	}
	return s.Sysval(ir.PatchVertices)
}

// corner returns the lane that shaded a vertex of the invocation's primitive.
func (s *Set) corner(i value.Subscript) *ir.Value {
	index := s.Word(uint32(i.N))
	if i.SSA != nil {
		index = s.Convert(ir.OpI2I, 32, i.SSA)
	}
	if s.Shader.Stage == ir.TessControl {
		return s.ALU(ir.OpIAdd, s.ALU(ir.OpIMul, s.Owner(), s.PatchVertices()), index)
	}
	pair := s.Sysval(ir.Corners01)
	for first := uint32(2); first < s.Shader.Merge.Corners; first += 2 {
		pair = s.ALU(ir.OpSelect, s.WithInt(ir.OpUGe, index, int64(first)), s.Sysval(ir.Corners01+ir.Sysval(first/2)), pair)
	}
	shift := s.WithInt(ir.OpIShl, s.WithInt(ir.OpIAnd, index, 1), 4)
	return s.WithInt(ir.OpIAnd, s.ALU(ir.OpUShr, pair, shift), 0xffff)
}
