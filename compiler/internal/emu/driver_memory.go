package emu

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/internal/dispatch"
)

// driverMemory returns the memory of the device. What the driver has not allocated is zero.
func driverMemory(m dispatch.Memory) *device.Memory {
	var page [device.PageSize]byte
	return device.MemoryOf(func(address uint64) (uint64, int) {
		if address%device.PageSize == 0 {
			clear(page[copy(page[:], m.Read(address, device.PageSize)):])
		}
		return binary.LittleEndian.Uint64(page[address%device.PageSize:]), 8
	})
}

// resourceAt returns the resource that has an address, or nil, and the offset in it.
func (h *driverHost) resourceAt(address uint64) (*dispatch.Resource, uint64) {
	for i, place := range h.submission.Places {
		if offset := address&dispatch.AddressMask - place.Address; offset < place.Bytes {
			return &h.work.Resources[i], offset
		}
	}
	return nil, 0
}

func descriptorOf(r *dispatch.Resource) device.Descriptor {
	return device.Descriptor{Set: r.Set, Binding: r.Binding, Index: r.Index}
}

// memoryAt returns the memory that a whole address is in, and what to take from the
// address to get one in that. A shader's own pointers are not in the driver's half.
func (h *driverHost) memoryAt(address uint64) (m *device.Memory, base uint64) {
	const upperHalf = 1<<17 - 1
	r, offset := h.resourceAt(address)
	switch {
	case address>>47 != upperHalf:
		return h.World.Global(), 0
	case r != nil && r.Kind == dispatch.Buffer:
		return h.World.Buffer(descriptorOf(r)), address - offset
	case len(h.submission.Memory.Read(address, 1)) == 0:
		return h.World.Global(), 0
	}
	return h.memory, address &^ dispatch.AddressMask
}

func (h *driverHost) word(_ *wave, address uint64, _ int) uint32 {
	m, base := h.memoryAt(address)
	return uint32(m.Load(address-base, 4))
}

// locate goes by the first lane, since one instruction is of one kind of memory.
func (h *driverHost) locate(w *wave, a *access) {
	m, base := h.memoryAt(a.addresses[bits.TrailingZeros64(w.exec())%device.MaxLanes])
	a.window = whole(m)
	for lane := range a.addresses {
		a.addresses[lane] -= base
	}
}

func (*driverHost) hasScratch(w *wave) bool { return w.scratchBase != [2]uint32{} }

// A bufferDescriptor is four words as the hardware reads them.
type bufferDescriptor struct {
	address uint64
	stride  int
	records uint64
	format  bitField // with the selectors of channels, and flags
}

func (w *wave) bufferDescriptor(reg int) bufferDescriptor {
	checkAlignment(reg, 4)
	first, rest := w.scalarValue(reg, 2, allLanes), w.scalarValue(reg+2, 2, allLanes)
	return bufferDescriptor{first & dispatch.AddressMask, bitField(first>>32).bits(29, 16), uint64(uint32(rest)), bitField(rest >> 32)}
}

func (h *driverHost) buffer(w *wave, reg int) window {
	const addsLane = 23
	d := w.bufferDescriptor(reg)
	r, offset := h.resourceAt(d.address)
	switch {
	case w.exec() != 0 && (d.stride != 0 || d.format.bit(addsLane)):
		panic(unmodelled("uses a buffer that has a stride"))
	case r != nil && r.Kind == dispatch.Buffer:
		return w.boundWindow(descriptorOf(r), offset, d.records)
	}
	return window{memory: h.memory, base: d.address, size: d.records}
}

// described returns the resource of some kind at an address, unless that is null.
func (h *driverHost) described(w *wave, reg int, address uint64, kind dispatch.Kind) (device.Descriptor, bool) {
	r, _ := h.resourceAt(address)
	switch {
	case r != nil && r.Kind == kind:
		return descriptorOf(r), true
	case address != 0 && w.exec() != 0:
		panic(violation("has no descriptor of the right kind in " + registerName(reg)))
	}
	return device.Descriptor{}, false
}

func (h *driverHost) image(w *wave, reg int) (device.Descriptor, bool) {
	w.scalarValue(reg+7, 1, allLanes) // all of it must have arrived
	return h.described(w, reg, w.scalarValue(reg, 2, allLanes)<<8&dispatch.AddressMask, dispatch.Image)
}

func (h *driverHost) texelBuffer(w *wave, reg int) (device.Descriptor, bool) {
	return h.described(w, reg, w.bufferDescriptor(reg).address, dispatch.TexelBuffer)
}

func (h *driverHost) sampler(w *wave, reg int) device.Descriptor {
	levels := bitField(w.scalarValue(reg+1, 1, allLanes))
	i := slices.IndexFunc(h.work.Resources, func(r dispatch.Resource) bool {
		return r.Kind == dispatch.Sampler && int(r.Number) == levels.bits(11, 0)
	})
	if i < 0 || levels.bits(23, 12) != dispatch.SamplerMark {
		return device.FixedSampler
	}
	return descriptorOf(&h.work.Resources[i])
}

func (*driverHost) storedChannels(uint64) int { return 4 }

func (h *driverHost) fetchesVertex(w *wave, in *instruction) bool {
	d := w.bufferDescriptor(in.src[1])
	r, offset := h.resourceAt(d.address)
	if r == nil || r.Kind != dispatch.VertexBuffer {
		return h.fetchesNothing(w, in, d)
	}
	for _, input := range w.iface.Inputs {
		if input.Binding == r.Binding && d.stride != 0 && int(input.Offset) >= d.stride {
			panic(unmodelled("reads an attribute that lies past its stride"))
		}
	}
	at := w.vertexAddresses(in, uint32(offset))
	number, selectors := in.mask, [4]int{0, 1, 2, 3}
	switch {
	case in.op.Format == isa.MTBUF:
	case in.op.Has(isa.Typed):
		number = d.format.bits(18, 12)
		for i := range selectors {
			selectors[i] = [8]int{-1, -2, -1, -1, 0, 1, 2, 3}[d.format.bits(3*i+2, 3*i)]
		}
	default:
		a := vectorAccess(in, whole(w.world.VertexBuffer(r.Binding)), math.MaxUint64)
		a.addresses = at
		w.perform(in, a)
		return true
	}
	format, known := w.binary.Chip.BufferFormat(number)
	if !known {
		panic(unmodelled("has a format that is not emulated"))
	}
	w.deliverVertex(in, r.Binding, &at, format.Channels, selectors)
	return true
}

// fetchesNothing reads zeros for an attribute that the reference does without, and
// whose buffer is therefore not bound.
func (h *driverHost) fetchesNothing(w *wave, in *instruction, d bufferDescriptor) bool {
	if d.address != 0 || w.iface.Stage != ir.Vertex || in.op.Has(isa.Stores) {
		return false
	}
	w.perform(in, vectorAccess(in, window{}, math.MaxUint64))
	return true
}

func (h *driverHost) texelKind(_ *wave, d device.Descriptor) ir.Kind {
	for i := range h.work.Resources {
		if r := &h.work.Resources[i]; r.Format != 0 && descriptorOf(r) == d {
			format, _ := ir.Format(r.Format).Channels()
			return format.Numeric.Kind()
		}
	}
	return ir.Uint // of a null descriptor, whose zeros are the same in any
}
