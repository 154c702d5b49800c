package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// The names below let the external tests read the rings.
const (
	RingVerticesIn, RingVerticesOut = ringVerticesIn, ringVerticesOut
	RingPrimitivesOut, RingCounts   = ringPrimitivesOut, ringCounts
	RingPayload                     = ringPayload
	SlotEmitFlags                   = slotEmitFlags
)

// Record returns n words of a ring's record, from a slot on.
func Record(w *device.World, r ring, record, slot, n uint64) (words []uint32) {
	memory := w.Buffer(device.Descriptor{Set: ir.DriverSet, Binding: uint32(r)})
	for i := range n {
		words = append(words, uint32(memory.Load(record*recordBytes+4*(slot+i), 4)))
	}
	return words
}

// Captured returns n words of a transform feedback buffer.
func Captured(w *device.World, buffer, first, n uint64) []uint32 {
	return Record(w, ringCapture+ring(buffer), 0, first, n)
}

// Connect gives one stage the first records that another wrote, as binding the
// same ring to both would.
func Connect(from, to *device.World, records uint64) {
	memory := to.Buffer(device.Descriptor{Set: ir.DriverSet, Binding: uint32(ringVerticesIn)})
	for i, word := range Record(from, ringVerticesOut, 0, 0, records*recordBytes/4) {
		memory.Store(4*uint64(i), 4, uint64(word))
	}
}
