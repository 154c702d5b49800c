package emu

import (
	"math"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

func (w *wave) scalarLoad(in *instruction) {
	n, offset := in.op.Bytes/4, w.scalarValue(in.src[2], 1, allLanes)&^3+uint64(in.imm)&^3
	var read func(offset uint64) uint32
	if in.op == isa.SBufferLoad[in.op.Bytes] {
		buffer := w.buffer(in.src[1])
		offset = buffer.start(offset)
		read = func(offset uint64) uint32 { return uint32(buffer.load(offset&buffer.wordWrap(), 4)) }
	} else if base := w.scalarValue(in.src[1], 2, allLanes); base>>32 == isa.AddressHigh {
		read = func(offset uint64) uint32 { return w.driverWord(uint32(base+offset), in.op.Bytes) }
	} else {
		read = func(offset uint64) uint32 { return uint32(w.world.Global().Load(base+offset, 4)) }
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
	var a *access
	switch typed := strings.Contains(in.op.Name, "format"); {
	case in.idxen && !in.offen && scalar == 0 && in.imm == 0 && (typed || in.op.Has(isa.Loads) && in.op.Has(isa.Stores)):
		a = vectorAccess(in, whole(w.world.Image(w.descriptor(in.src[1], 4).Descriptor)), math.MaxUint64)
		for lane, index := range w.source(in.src[0], w.exec()) {
			a.addresses[lane] = device.TexelAddress([3]uint32{index}, 0, 0)
		}
	case in.idxen || typed:
		panic(violation("indexes a buffer in a way that is not emulated"))
	default:
		buffer := w.buffer(in.src[1])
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

func (w *wave) fetchVertex(in *instruction) {
	h, n := w.descriptor(in.src[1], 4), in.op.Bytes/4
	format, known := isa.BufferFormats[in.mask]
	if !known || h.kind != vertexHandle || !in.idxen || in.offen || n > format.Channels.Count {
		panic(violation("is no vertex fetch"))
	}
	indices, offset := *w.source(in.src[0], w.exec()), uint32(w.uniformSource(in, in.src[2], isa.B32, allLanes))+uint32(in.imm)
	for i := range n {
		target := w.target(in.dst+i, w.exec())
		for lane := range device.Lanes(w.exec()) {
			target[lane] = w.world.Vertex(h.Binding, indices[lane], offset+device.ChannelOffset(format.Channels, i), format.Channels.Numeric)
		}
	}
	w.issue(vectorMemory, in.dst, n)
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
	w.perform(in, a)
}

// accessScratch gives each lane its own bytes. A store past them is lost, and a
// load finds arbitrary bits.
func (w *wave) accessScratch(in *instruction) {
	if uint64(w.scratchBase[0])|uint64(w.scratchBase[1])<<32 != scratchAddress+scratchOffset {
		panic(violation("runs before the scratch address is set"))
	}
	if w.scratch == nil {
		w.scratch = device.NewMemory(device.MaxLanes << 32)
	}
	a, base := vectorAccess(in, whole(w.scratch), math.MaxUint64), uint64(in.imm)
	if in.src[1] == int(isa.Null) {
		a.addresses = w.wide(in.src[0], 1)
	} else if in.src[1] != int(isa.ExecHi) {
		base += w.scalarValue(in.src[1], 1, allLanes)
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
