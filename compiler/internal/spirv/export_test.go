package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/device"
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
	memory := w.Buffer(device.Descriptor{Set: ringSet, Binding: uint32(r)})
	for i := range n {
		words = append(words, uint32(memory.Load(record*recordBytes+4*(slot+i), 4)))
	}
	return words
}
