package emu

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A window is the part of a memory that a buffer descriptor covers.
type window struct {
	memory     *device.Memory
	base, size uint64
	robust     bool // see [ir.Resource]
}

// start returns where an access begins. A sum past 32 bits is out of bounds.
func (b window) start(offset uint64) uint64 {
	if offset > math.MaxUint32 {
		return b.size
	}
	return offset
}

// wordWrap returns a mask for the offsets of an access's later words. The hardware
// does not wrap them. Unless the buffer is robust Vulkan allows either, so the
// result is taken that does not depend on which accesses were merged.
func (b window) wordWrap() uint64 {
	if b.robust {
		return math.MaxUint64
	}
	return math.MaxUint32
}

func (b window) load(offset uint64, size int) uint64 {
	if offset+uint64(size) > b.size {
		return 0
	}
	return b.memory.Load(b.base+offset, size)
}

func (b window) store(offset uint64, size int, x uint64) {
	if offset+uint64(size) <= b.size {
		b.memory.Store(b.base+offset, size, x)
	}
}

func (w *wave) boundWindow(d device.Descriptor, base, size uint64) window {
	return window{w.world.Buffer(d), base, size, w.world.HasView(d, func(r *ir.Resource) bool { return r.Robust })}
}
