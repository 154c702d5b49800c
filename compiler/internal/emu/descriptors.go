package emu

import (
	"math/bits"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// The memory that a driver would fill is made up as it is read. Each pointer
// argument gets a region of 1<<regionBits bytes. Each descriptor holds, where a
// real one has the top of an address, the number of a handle.
const regionBits = 26

// A handle is what a descriptor refers to.
type handle struct {
	device.Descriptor
	vertices bool // Binding is that of a vertex buffer
}

// descriptorWord returns word i of the descriptor for h.
func (r *run) descriptorWord(h handle, i int) uint32 {
	number := slices.Index(r.handles, h)
	if number < 0 {
		number, r.handles = len(r.handles), append(r.handles, h)
	}
	resource := r.resource(h)
	words := [8]uint32{0, uint32(number + 1), 0, isa.RawBufferFormat, 0, junk(number, 5), junk(number, 6), junk(number, 7)}
	switch {
	case resource.IsBuffer() && !h.vertices:
		words[isa.BufferSizeWord] = uint32(r.world.Buffer(h.Descriptor).Size)
	case isa.DescriptorBytes(resource) == isa.BufferDescriptorBytes:
		words[isa.BufferSizeWord], words[3] = r.world.Extent(h.Descriptor).Size[0], junk(number, 3)
	default:
		describeImage(&words, resource, r.world.Extent(h.Descriptor))
	}
	return words[i]
}

// describeImage fills in the fields for a view that leaves out the first level
// and the first layers of an image.
func describeImage(words *[8]uint32, r *ir.Resource, e device.Extent) {
	const firstLayer = 6
	firstLevel, lastLevel, depth := uint32(1), e.Levels, firstLayer+e.Layers
	switch {
	case r.Multisampled:
		firstLevel, lastLevel = 0, uint32(bits.Len32(e.Samples)-1)
	case r.Dim == ir.Dim3D:
		depth = e.Size[2] << firstLevel
	case r.Dim == ir.DimCube:
		depth = firstLayer + 6*e.Layers
	}
	words[3] = 0
	set := func(f isa.Field, x uint32) { words[f.Word] |= x & (1<<f.Width - 1) << f.Offset }
	width := e.Size[0]<<firstLevel - 1
	set(isa.ImageWidthLow, width)
	set(isa.ImageWidthHigh, width>>isa.ImageWidthLow.Width)
	set(isa.ImageHeight, e.Size[1]<<firstLevel-1)
	set(isa.ImageFirstLevel, firstLevel)
	set(isa.ImageLastLevel, lastLevel)
	set(isa.ImageDepth, depth-1)
	set(isa.ImageFirstLayer, firstLayer)
}

// resource returns the declaration of what a handle refers to.
func (r *run) resource(h handle) *ir.Resource {
	found := &ir.Resource{Kind: ir.Sampler}
	for _, resource := range r.iface.Resources {
		if resource.Set == h.Set && resource.Binding == h.Binding && found.Kind == ir.Sampler {
			found = resource
		}
	}
	return found
}

// driverWord reads the word at an address in one of the regions.
func (r *run) driverWord(address uint32) uint32 {
	number, offset := int(address>>regionBits)-1, address&(1<<regionBits-1)
	if number < 0 || number >= len(r.binary.Args) {
		panic(violation("reads from an address that it was not given"))
	}
	switch arg := r.binary.Args[number]; arg.Kind {
	case isa.ArgPushAddress:
		return uint32(r.world.Push().Load(uint64(offset), 4))
	case isa.ArgVertexBuffers:
		return r.descriptorWord(handle{device.Descriptor{Binding: offset / isa.BufferDescriptorBytes}, true}, int(offset%isa.BufferDescriptorBytes/4))
	case isa.ArgSet:
		for _, b := range r.binary.Bindings {
			if at := offset - b.Offset; b.Set == arg.Index && offset >= b.Offset && at/b.Stride < b.Count {
				d := device.Descriptor{Set: b.Set, Binding: b.Binding, Index: at / b.Stride}
				return r.descriptorWord(handle{Descriptor: d}, int(at%b.Stride%isa.ImageDescriptorBytes/4))
			}
		}
	}
	return junk(int(offset), 0)
}

// descriptor returns what n SGPRs refer to.
func (w *wave) descriptor(reg, n int) handle {
	number := int(w.scalarValue(reg+1, 1, allLanes)%(1<<isa.ImageWidthLow.Offset)) - 1
	for i := range n {
		if number < 0 || number >= len(w.handles) || uint32(w.scalarValue(reg+i, 1, allLanes)) != w.descriptorWord(w.handles[number], i) {
			panic(violation("has no descriptor in " + registerName(reg)))
		}
	}
	return w.handles[number]
}

// A window is the part of a memory that a buffer descriptor covers.
type window struct {
	memory     *device.Memory
	base, size uint64
}

// buffer also accepts the descriptors that code makes for push constants and
// for its own data.
func (w *wave) buffer(reg int) window {
	checkAlignment(reg, 4)
	address, rest := w.scalarValue(reg, 2, allLanes), w.scalarValue(reg+2, 2, allLanes)
	size, isRaw := uint64(uint32(rest)), uint32(rest>>32) == isa.RawBufferFormat
	switch region := int(uint32(address)>>regionBits) - 1; {
	case isRaw && address-codeAddress < uint64(len(w.binary.Code)):
		return window{w.codeMemory(), address - codeAddress, size}
	case isRaw && address>>32 == isa.AddressHigh&0xffff && region >= 0 && region < len(w.binary.Args) && w.binary.Args[region].Kind == isa.ArgPushAddress:
		return window{w.world.Push(), address % (1 << regionBits), size}
	}
	h := w.descriptor(reg, 4)
	if !isRaw || h.vertices {
		panic(violation("has no buffer descriptor in " + registerName(reg)))
	}
	return window{w.world.Buffer(h.Descriptor), 0, size}
}

func (m *Machine) codeMemory() *device.Memory {
	if m.code == nil {
		m.code = device.NewMemory(uint64(len(m.binary.Code)))
		for at := m.binary.CodeSize; at < len(m.binary.Code); at++ {
			m.code.Store(uint64(at), 1, uint64(m.binary.Code[at]))
		}
	}
	return m.code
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
