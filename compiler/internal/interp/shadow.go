package interp

import (
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A shadow is a memory, with a mark for each byte that has been stored to.
//
// Waves run in a fixed order, so only lanes of one wave can race in a way that
// an optimiser may decide differently. A byte that one lane stores is undefined
// for the others until the next barrier, and so is one that two instructions
// store from different lanes. A store after another lane's load is not noticed.
type shadow struct {
	*device.Memory
	// private says that bytes are undefined until stored, and past the end.
	private bool
	// overrun says that a store has been past the end.
	overrun bool
	pages   map[uint64]*[device.PageSize]mark

	recent        *[device.PageSize]mark
	recentAddress uint64
}

// A mark describes the latest store to a byte.
type mark struct {
	tolerance Tolerance
	agent
	size, offset uint8 // of the scalar in bytes, and of this byte in it
}

// An agent is a lane executing an instruction.
type agent struct {
	interval, step uint32
	lane           uint8
	ordered        bool // the access is atomic or volatile
}

func (m *mark) races(a agent) bool {
	return m.interval == a.interval && m.lane != a.lane && (!m.ordered || !a.ordered)
}

func (r *Run) newPrivateMemory(size uint64) *shadow {
	return &shadow{Memory: device.NewMemory(size), private: true}
}

func (r *Run) shadow(key device.Key) *shadow {
	if r.recent != nil && key == r.recentKey {
		return r.recent
	}
	m := r.World.Memory(key)
	if r.shadows[m] == nil {
		r.shadows[m] = &shadow{Memory: m}
	}
	r.recent, r.recentKey = r.shadows[m], key
	return r.recent
}

// marks returns the marks of an aligned scalar, or nil if its page has none.
func (s *shadow) marks(address uint64, size int) []mark {
	if page := address &^ (device.PageSize - 1); s.recent == nil || s.recentAddress != page {
		s.recent, s.recentAddress = s.pages[page], page
		if s.recent == nil {
			return nil
		}
	}
	return s.recent[address%device.PageSize:][:size]
}

// load reads an aligned scalar.
func (s *shadow) load(address uint64, size int, a agent) cell {
	x, marks := cell{bits: s.Load(address, size)}, s.marks(address, size)
	if marks == nil && s.private {
		x.tolerance = Undefined
	}
	// A float's bound holds only if it is read whole.
	whole := true
	for i := range marks {
		m := &marks[i]
		switch {
		case m.size == 0 && s.private, m.races(a):
			return cell{x.bits, Undefined}
		case int(m.size) != size || m.tolerance != marks[0].tolerance:
			whole = false
		}
	}
	for i, m := range marks {
		if whole {
			return cell{x.bits, m.tolerance}
		} else if m.tolerance != 0 {
			stored := cell{s.Load(address+uint64(i)-uint64(m.offset), int(m.size)), m.tolerance}
			x.tolerance = max(x.tolerance, stored.asBits(8*m.size))
		}
	}
	return x
}

// store writes an aligned scalar. A step of zero marks a byte that stays
// undefined until the next barrier.
func (s *shadow) store(address uint64, size int, x cell, a agent) {
	if !s.Contains(address, size) {
		s.overrun = true
		return
	}
	marks := s.marks(address, size)
	if marks == nil {
		if s.pages == nil {
			s.pages = map[uint64]*[device.PageSize]mark{}
		}
		s.pages[address&^(device.PageSize-1)] = new([device.PageSize]mark)
		marks = s.marks(address, size)
	}
	for i := range marks {
		m := &marks[i]
		if m.races(a) && m.step != a.step || m.interval == a.interval && m.step == 0 && m.size != 0 {
			x.tolerance, a.step = Undefined, 0
		}
	}
	s.Store(address, size, x.bits)
	for i := range marks {
		marks[i] = mark{x.tolerance, a, uint8(size), uint8(i)}
	}
}

// A Scalar is a value that a run has left in memory.
type Scalar struct {
	Size      uint8 // in bits
	Tolerance Tolerance
	// Stored is false for a byte that still has its initial value.
	Stored bool
	Lane   int // that stored it
}

// Scalar describes what starts at an address. Where no scalar does, it
// describes the byte.
func (r *Run) Scalar(key device.Key, address uint64) Scalar {
	s, result := r.shadow(key), Scalar{Size: 8}
	if marks := s.marks(address, 1); marks != nil && marks[0].size != 0 {
		if m := marks[0]; m.offset == 0 {
			result.Size = 8 * m.size
		}
		result.Stored, result.Lane = true, int(marks[0].lane)
		result.Tolerance = s.load(address, int(result.Size/8), agent{}).tolerance
	}
	if clobbered := r.clobbered[regionOfKey(key)]; clobbered != 0 {
		result.Tolerance = clobbered
	}
	return result
}

// A region is all the memory that an instruction could access.
type region struct {
	space        ir.Space // NoSpace for images
	set, binding uint32
}

func regionOf(v *ir.Value) region {
	if v.Res != nil {
		return region{v.Space(), v.Res.Set, v.Res.Binding}
	}
	return region{space: v.Space()}
}

func regionOfKey(key device.Key) region {
	spaces := [...]ir.Space{device.Buffer: ir.SpaceBuffer, device.GlobalMemory: ir.SpaceGlobal, device.PushConstants: ir.SpacePush}
	return region{spaces[key.Class], key.Set, key.Binding}
}
