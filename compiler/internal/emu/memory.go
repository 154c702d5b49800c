package emu

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

func (w *wave) scalarLoad(in *instruction) {
	n, offset := in.op.Bytes/4, w.scalarValue(in.src[2], 1, allLanes)&^3+uint64(in.imm)&^3
	var read func(offset uint64) uint32
	if in.op == isa.SBufferLoad[in.op.Bytes] {
		buffer := w.host.buffer(w, in.src[1])
		offset = buffer.start(offset)
		read = func(offset uint64) uint32 { return uint32(buffer.load(offset&buffer.wordWrap(), 4)) }
	} else {
		base := w.scalarValue(in.src[1], 2, allLanes)
		read = func(offset uint64) uint32 { return w.host.word(w, base+offset, in.op.Bytes) }
	}
	checkAlignment(in.dst, n)
	for i := range n {
		w.setScalar(in.dst+i, 1, uint64(read(offset+4*uint64(i))))
	}
	w.issue(scalarMemory, in.dst, n)
}

// vectorAccess starts an access through the vector memory unit.
func vectorAccess(in *instruction, memory window, wrap uint64) *access {
	return &access{window: memory, wrap: wrap, data: in.src[3], expected: in.src[3] + in.op.Bytes/4, returns: in.glc}
}

func whole(m *device.Memory) window { return window{memory: m, size: m.Size} }

func (w *wave) accessBuffer(in *instruction) {
	if !in.op.Has(isa.Loads | isa.Stores) {
		return // there is no cache to invalidate
	}
	scalar := uint64(uint32(w.uniformSource(in, in.src[2], isa.B32, allLanes)))
	if in.idxen && (w.storesParameter(in) || w.host.fetchesVertex(w, in)) {
		return
	}
	var a *access
	switch typed := in.op.Has(isa.Typed); {
	case in.idxen && !in.offen && scalar == 0 && in.imm == 0 && (typed || in.atomic != nil):
		a = vectorAccess(in, window{}, math.MaxUint64)
		if d, exists := w.host.texelBuffer(w, in.src[1]); exists {
			a.window = whole(w.world.Image(d))
		}
		for lane, index := range w.source(in.src[0], w.exec()) {
			a.addresses[lane] = device.TexelAddress([3]uint32{index}, 0, 0)
		}
	case in.idxen || typed:
		panic(unmodelled("indexes a buffer in a way that is not emulated"))
	default:
		buffer := w.host.buffer(w, in.src[1])
		a = vectorAccess(in, buffer, buffer.wordWrap())
		if in.offen {
			a.addresses = w.wide(in.src[0], 1)
		}
		// The lane's offset wraps with the instruction's, but not with the scalar one.
		for lane, offset := range a.addresses {
			a.addresses[lane] = a.start(uint64(uint32(offset)+uint32(in.imm)) + scalar)
		}
	}
	w.perform(in, a)
}

// fetchVertex executes the MTBUF format, which has no other use.
func (w *wave) fetchVertex(in *instruction) {
	if !w.host.fetchesVertex(w, in) {
		panic(violation("is no vertex fetch"))
	}
}

// deliverVertex reads the channels of an attribute that a load asks for. Each selector
// is a channel, or -1 for zero, or -2 for one.
func (w *wave) deliverVertex(in *instruction, binding uint32, at *column, format ir.Channels, selectors [4]int) {
	var result texels
	channels := result[:in.op.Bytes/4]
	for i := range channels {
		for lane := range device.Lanes(w.exec()) {
			switch c := selectors[i]; {
			case c >= 0 && c < format.Count:
				channels[i][lane] = w.world.Vertex(binding, uint32(at[lane]>>32), uint32(at[lane])+device.ChannelOffset(format, c), format.Numeric)
			case c != 3 && c != -2:
			case format.Numeric.Kind() == ir.Float:
				channels[i][lane] = math.Float32bits(1)
			default:
				channels[i][lane] = 1
			}
		}
	}
	if in.op.Has(isa.Half) {
		w.narrow(channels, format.Numeric.Kind())
	}
	w.issue(vectorMemory, in.dst, w.deliverLoaded(vectorMemory, in.dst, channels, layoutOf(in)))
}

// vertexAddresses returns each lane's index in the upper half, and its offset in the lower.
func (w *wave) vertexAddresses(in *instruction, base uint32) (at column) {
	base += uint32(w.uniformSource(in, in.src[2], isa.B32, allLanes)) + uint32(in.imm)
	var offsets lanes
	if in.offen {
		offsets = *w.source(in.src[0]+1, w.exec())
	}
	for lane, index := range w.source(in.src[0], w.exec()) {
		at[lane] = uint64(index)<<32 | uint64(base+offsets[lane])
	}
	return at
}

func (w *wave) accessFlat(in *instruction) {
	if in.op.Format == isa.Scratch {
		w.accessScratch(in)
		return
	}
	a, base := vectorAccess(in, whole(w.world.Global()), math.MaxUint64), w.scalarValue(in.src[1], 2, allLanes)
	if in.src[1] == int(isa.Null) {
		a.addresses = w.wide(in.src[0], 2)
	} else {
		a.addresses = w.wide(in.src[0], 1)
	}
	for lane := range a.addresses {
		a.addresses[lane] += base + uint64(in.imm)
	}
	w.host.locate(w, a)
	w.perform(in, a)
}

// accessScratch gives each lane its own bytes. A store past them is lost, and a
// load finds arbitrary bits.
func (w *wave) accessScratch(in *instruction) {
	if !in.chip.ScratchIsSetUp && !w.host.hasScratch(w) {
		panic(violation("runs before the scratch address is set"))
	}
	if w.scratch == nil {
		w.scratch = device.NewMemory(device.MaxLanes << 32)
	}
	a, base := vectorAccess(in, whole(w.scratch), math.MaxUint64), uint64(in.imm)+w.scalarValue(in.src[1], 1, allLanes)
	if in.vectorAddress {
		a.addresses = w.wide(in.src[0], 1)
	}
	for lane, offset := range a.addresses {
		offset = uint64(uint32(offset + base))
		if offset+uint64(in.op.Bytes) > uint64(w.binary.ScratchBytes) {
			a.addresses[lane] = a.size
		} else {
			a.addresses[lane] = uint64(lane)<<32 | offset
		}
	}
	w.perform(in, a)
}
