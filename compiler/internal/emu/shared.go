package emu

import (
	"math"
	"math/bits"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// sharedMemory is a workgroup's LDS.
type sharedMemory struct {
	*device.Memory
	// unfenced has the words whose store had not drained when its wave reached a
	// barrier. Another wave cannot count on finding them.
	unfenced map[uint32]*wave
}

func newSharedMemory(bytes int) *sharedMemory {
	return &sharedMemory{device.NewMemory(uint64(bytes+3) &^ 3), map[uint32]*wave{}}
}

// A sharedStore is a word that a wave wrote, and the ticket that did.
type sharedStore struct {
	word   uint32
	number int32
}

// arrive notes that a wave has reached a barrier.
func (m *sharedMemory) arrive(w *wave) {
	for word, writer := range m.unfenced {
		if writer == w {
			delete(m.unfenced, word)
		}
	}
	for _, store := range w.sharedStores {
		if store.number > w.drained[dataShare] {
			m.unfenced[store.word] = w
		}
	}
	w.sharedStores = w.sharedStores[:0]
}

func (w *wave) accessShared(in *instruction) {
	switch in.op {
	case isa.DSBpermuteB32:
		w.backwardPermute(in)
	case isa.DSRead2B32, isa.DSWrite2B32:
		// Two accesses of a word, under one ticket. The first may overwrite the address.
		addresses := w.wide(in.src[0], 1)
		for i, data := range []int{in.src[3], in.src[2]} {
			half := *in
			half.op, half.dst, half.src[3] = isa.SharedOps.Store[4], in.dst+i, data
			if in.op == isa.DSRead2B32 {
				half.op = isa.SharedOps.Load[4]
			}
			half.imm = 4 * (in.imm >> (8 * i) & 0xff)
			w.issued[dataShare] -= int32(i)
			w.accessSharedAt(&half, &addresses)
		}
	default:
		addresses := w.wide(in.src[0], 1)
		w.accessSharedAt(in, &addresses)
	}
}

func (w *wave) accessSharedAt(in *instruction, addresses *column) {
	a := &access{window: whole(w.shared.Memory), wrap: math.MaxUint32, unit: dataShare, data: in.src[3], returns: strings.Contains(in.op.Name, "rtn")}
	if strings.Contains(in.op.Name, "cmpst") {
		a.expected, a.data = in.src[3], in.src[2]
	}
	before, alignment := w.issued[dataShare], uint32(1)<<bits.Len(uint(in.op.Bytes-1))
	for lane := range device.Lanes(w.exec()) {
		address := uint32(addresses[lane]) + uint32(in.imm)
		a.addresses[lane] = uint64(address)
		if address%alignment != 0 {
			panic(violation("has a misaligned address"))
		}
		for word := address / 4; word <= (address+uint32(in.op.Bytes)-1)/4; word++ {
			if writer := w.shared.unfenced[word]; writer != nil && writer != w && in.op.Has(isa.Loads) {
				panic(violation("reads what another wave stored, but did not wait for before the barrier"))
			}
			if in.op.Has(isa.Stores) && len(w.world.Workgroups[0]) > 1 {
				w.sharedStores = append(w.sharedStores, sharedStore{word, before + 1})
			}
		}
	}
	w.perform(in, a)
	w.issued[dataShare] = before + 1 // a store counts too
}

// backwardPermute reads, within each half of the wave, the lane that an address
// names. A lane that is not active gives zero.
func (w *wave) backwardPermute(in *instruction) {
	addresses, data, active := *w.source(in.src[0], 0), *w.source(in.src[3], 0), w.exec()
	known := w.written[in.src[0]]
	target := w.target(in.dst, active)
	for lane := range device.Lanes(active) {
		from := lane&32 | int(addresses[lane]+uint32(in.imm))/4%32
		target[lane] = 0
		if active>>from&1 != 0 {
			target[lane] = data[from]
		}
	}
	w.written[in.dst] &^= active &^ known
	w.issue(dataShare, in.dst, 1)
}
