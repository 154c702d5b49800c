package emu

import (
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A host is what surrounds a wave: it fills the first registers, gives descriptors and
// addresses their meaning, and takes the exports. A register that is passed is the first
// of a descriptor.
type host interface {
	launch(w *wave)
	jump(w *wave, address uint64)
	end(w *wave)

	// word reads for a scalar load of some bytes.
	word(w *wave, address uint64, bytes int) uint32
	// locate may move an access from global memory to another.
	locate(w *wave, a *access)
	hasScratch(w *wave) bool

	buffer(w *wave, reg int) window
	// image and texelBuffer report false for a null descriptor.
	image(w *wave, reg int) (device.Descriptor, bool)
	texelBuffer(w *wave, reg int) (device.Descriptor, bool)
	sampler(w *wave, reg int) device.Descriptor
	texelKind(w *wave, d device.Descriptor) ir.Kind
	// storedChannels returns how many an image store with some mask writes.
	storedChannels(mask uint64) int

	// fetchesVertex executes an indexed load if it is one from a vertex buffer.
	fetchesVertex(w *wave, in *instruction) bool
	attribute(w *wave, in *instruction, primitive uint8) device.Attribute
	export(w *wave, in *instruction)
	// allocate takes an NGG workgroup's request for room.
	allocate(w *wave)
	// attributeRing returns where a store goes, if its descriptor is that ring's.
	attributeRing(w *wave, in *instruction) (ringStore, bool)
}
