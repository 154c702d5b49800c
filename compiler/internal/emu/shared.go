package emu

import (
	"math"
	"math/bits"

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

// A sharedStore is a word that a wave wrote, and the number of the instruction that did.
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

// accessShared executes a load, a store or an atomic. The driver runs LDS in its
// unaligned mode, in which only atomics have to be aligned.
func (w *wave) accessShared(in *instruction) {
	op, base := in.op, w.wide(in.src[0], 1)
	number := w.issued[dataShare] + 1
	if op.Has(isa.Paired) {
		w.accessPair(in, &base)
	} else {
		a := w.sharedAccess(in, &base, in.imm, op.Bytes)
		if op.Has(isa.Compares) && in.chip.ComparandLast {
			a.expected = in.src[2]
		} else if op.Has(isa.Compares) {
			a.expected, a.data = in.src[3], in.src[2]
		}
		w.perform(in, a)
	}
	w.issued[dataShare] = number // a store counts too
}

// accessPair makes two accesses, which count as one.
func (w *wave) accessPair(in *instruction, base *column) {
	size := in.op.Bytes / 2
	stride := size
	if in.op.Has(isa.Strided) {
		stride *= 64
	}
	for i, data := range [...]int{in.src[3], in.src[2]} {
		a := w.sharedAccess(in, base, stride*(in.imm>>(8*i)&0xff), size)
		if in.op.Has(isa.Loads) {
			w.load(in, a, in.dst+i*size/4, size)
		} else {
			w.store(in, a, data, size)
		}
	}
	if in.op.Has(isa.Loads) {
		w.issue(dataShare, in.dst, in.op.Bytes/4)
	}
}

// sharedAccess starts an access of some bytes, and checks it against other waves' stores.
func (w *wave) sharedAccess(in *instruction, base *column, offset, size int) *access {
	a := &access{window: whole(w.shared.Memory), wrap: math.MaxUint32, unit: dataShare, data: in.src[3], returns: in.op.Has(isa.Returns)}
	for lane := range device.Lanes(w.exec()) {
		address := uint32(base[lane]) + uint32(offset)
		a.addresses[lane] = uint64(address)
		if in.atomic != nil && address%uint32(size) != 0 {
			panic(violation("has a misaligned address"))
		}
		for word := address / 4; word <= (address+uint32(size)-1)/4; word++ {
			w.touchShared(in.op, word)
		}
	}
	return a
}

func (w *wave) touchShared(op *isa.Op, word uint32) {
	if op.Has(isa.Loads) && len(w.shared.unfenced) > 0 {
		if writer := w.shared.unfenced[word]; writer != nil && writer != w {
			panic(violation("reads what another wave stored, but did not wait for before the barrier"))
		}
	}
	if op.Has(isa.Stores) && len(w.world.Workgroups[0]) > 1 {
		w.sharedStores = append(w.sharedStores, sharedStore{word, w.issued[dataShare] + 1})
	}
}

// countLanes adds the number of active lanes to a word, or subtracts it, and gives
// each lane the old value.
func (w *wave) countLanes(in *instruction) {
	address, change := uint64(in.imm), bits.OnesCount64(w.exec())
	if in.op == isa.DSConsume {
		change = -change
	}
	old := w.shared.Load(address, 4)
	w.shared.Store(address, 4, old+uint64(change))
	target := w.loadTarget(dataShare, in.dst)
	for lane := range device.Lanes(w.exec()) {
		target[lane] = uint32(old)
	}
	w.issue(dataShare, in.dst, 1)
}
