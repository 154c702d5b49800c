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
	kind handleKind
}

type handleKind uint8

const (
	shortHandle   handleKind = iota // of four words: a buffer, a texel buffer or a sampler
	imageHandle                     // of eight
	samplerHandle                   // the one that follows a combined image
	vertexHandle                    // Binding is that of a vertex buffer
)

// descriptorWord returns word i of the descriptor for h.
func (r *run) descriptorWord(h handle, i int) uint32 {
	if h.kind <= imageHandle && r.world.IsNull(h.Descriptor) {
		return 0
	}
	number := slices.Index(r.handles, h)
	if number < 0 {
		number, r.handles = len(r.handles), append(r.handles, h)
	}
	words := [8]uint32{0, uint32(number + 1), 0, junk(number, 3), 0, junk(number, 5), junk(number, 6), junk(number, 7)}
	switch h.kind {
	case imageHandle:
		describeImage(&words, r.world.Shape(h.Descriptor))
	case shortHandle:
		words[isa.BufferSizeWord] = r.world.TexelCount(h.Descriptor)
		if r.world.HasView(h.Descriptor, (*ir.Resource).IsBuffer) {
			words[3] = r.binary.Chip.RawBufferFormat
		}
	}
	return words[i]
}

func describeImage(words *[8]uint32, s device.Shape) {
	words[3] = 0
	set := func(f isa.Field, x uint32) { words[f.Word] |= x & (1<<f.Width - 1) << f.Offset }
	set(isa.ImageWidthLow, s.Width-1)
	set(isa.ImageWidthHigh, (s.Width-1)>>isa.ImageWidthLow.Width)
	set(isa.ImageHeight, s.Height-1)
	set(isa.ImageFirstLevel, s.FirstLevel)
	set(isa.ImageLastLevel, s.LastLevel)
	set(isa.ImageDepth, s.Depth-1)
	set(isa.ImageFirstLayer, s.FirstLayer)
}

// argAddress returns what pointer argument number i holds.
func argAddress(i int) uint32 { return uint32(i+1) << regionBits }

// driverWord reads the word at an address in one of the regions, for a load of
// some bytes.
func (r *run) driverWord(address uint32, bytes int) uint32 {
	if b, at, found := r.bindingAt(address); found {
		return r.bindingWord(b, at, bytes)
	}
	number, offset := int(address>>regionBits)-1, address&(1<<regionBits-1)
	if number < 0 || number >= len(r.binary.Args) {
		panic(violation("reads from an address that it was not given"))
	}
	switch r.binary.Args[number].Kind {
	case isa.ArgPushAddress:
		return uint32(r.world.Push().Load(uint64(offset), 4))
	case isa.ArgRings:
		return ringWord(int(offset / 4))
	case isa.ArgVertexBuffers:
		h := handle{device.Descriptor{Binding: offset / isa.BufferDescriptorBytes}, vertexHandle}
		return r.descriptorWord(h, int(offset%isa.BufferDescriptorBytes/4))
	}
	return junk(int(offset), 0)
}

// bindingAt returns the binding that has an address, and the offset in it. A set
// can be larger than a region, but only the start of each array is ever used.
func (r *run) bindingAt(address uint32) (b isa.Binding, at uint32, found bool) {
	for i, arg := range r.binary.Args {
		if arg.Kind != isa.ArgSet {
			continue
		}
		for _, b := range r.binary.Bindings {
			at := address - argAddress(i) - b.Offset
			if b.Set == arg.Index && at/b.Stride < b.Count && at < 1<<regionBits/2 {
				return b, at, true
			}
		}
	}
	return b, 0, false
}

// bindingWord reads a word of a descriptor. An element of a heap is an image or a
// buffer according to how much of it is loaded.
func (r *run) bindingWord(b isa.Binding, at uint32, bytes int) uint32 {
	h, offset := handle{Descriptor: device.Descriptor{Set: b.Set, Binding: b.Binding, Index: at / b.Stride}}, at%b.Stride
	isShort := func(view *ir.Resource) bool { return isa.DescriptorBytes(view) == isa.BufferDescriptorBytes }
	isScene := func(view *ir.Resource) bool { return view.Kind == ir.Scene }
	switch {
	case b.Inline:
		return uint32(r.world.Buffer(h.Descriptor).Load(uint64(offset), 4))
	case bytes == isa.SceneAddressBytes && r.world.HasView(h.Descriptor, isScene):
		return uint32(r.world.Scene(h.Descriptor) >> (8 * offset))
	case b.SamplerOffset != 0 && offset >= b.SamplerOffset:
		h.kind, offset = samplerHandle, offset-b.SamplerOffset
	case b.SamplerOffset != 0, b.Stride >= isa.ImageDescriptorBytes && (bytes >= isa.ImageDescriptorBytes || !r.world.HasView(h.Descriptor, isShort)):
		h.kind = imageHandle
	}
	return r.descriptorWord(h, int(offset/4))
}

func (w *wave) isNull(reg, n int) bool {
	for i := 0; i < n; i += 2 {
		if w.scalarValue(reg+i, 2, allLanes) != 0 {
			return false
		}
	}
	return w.iface.NullDescriptors
}

func (w *wave) describedOrNull(reg, n int) (d device.Descriptor, exists bool) {
	if w.isNull(reg, n) {
		return d, false
	}
	return w.descriptor(reg, n).Descriptor, true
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

// buffer also accepts the descriptors that code makes for push constants, for
// inline uniform blocks and for its own data.
func (ownHost) buffer(w *wave, reg int) window {
	checkAlignment(reg, 4)
	address, rest := w.scalarValue(reg, 2, allLanes), w.scalarValue(reg+2, 2, allLanes)
	size, isRaw := uint64(uint32(rest)), uint32(rest>>32) == w.binary.Chip.RawBufferFormat
	switch region := int(uint32(address)>>regionBits) - 1; {
	case isRaw && address-codeAddress < uint64(len(w.binary.Code)):
		return window{w.codeMemory(), address - codeAddress, size, false}
	case isRaw && address>>32 == isa.AddressHigh&0xffff && region >= 0 && region < len(w.binary.Args) && w.binary.Args[region].Kind == isa.ArgPushAddress:
		return window{w.world.Push(), address % (1 << regionBits), size, false}
	}
	if b, at, found := w.bindingAt(uint32(address)); found && b.Inline && isRaw && address>>32 == isa.AddressHigh&0xffff {
		return w.boundWindow(device.Descriptor{Set: b.Set, Binding: b.Binding}, uint64(at), size)
	}
	if w.isNull(reg, 4) {
		return window{}
	}
	h := w.descriptor(reg, 4)
	if !isRaw || h.kind != shortHandle {
		panic(violation("has no buffer descriptor in " + registerName(reg)))
	}
	return w.boundWindow(h.Descriptor, 0, size)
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

func (ownHost) word(w *wave, address uint64, bytes int) uint32 {
	if address>>32 == isa.AddressHigh {
		return w.driverWord(uint32(address), bytes)
	}
	return uint32(w.world.Global().Load(address, 4))
}

func (ownHost) locate(*wave, *access) {}

func (ownHost) image(w *wave, reg int) (device.Descriptor, bool) {
	return w.describedOrNull(reg, 8)
}

func (ownHost) texelBuffer(w *wave, reg int) (device.Descriptor, bool) {
	return w.describedOrNull(reg, 4)
}

func (ownHost) sampler(w *wave, reg int) device.Descriptor {
	h := w.descriptor(reg, 4)
	if h.kind != samplerHandle && h.kind != shortHandle {
		panic(violation("has no sampler in " + registerName(reg)))
	}
	return h.Descriptor
}

// storedChannels takes an image to have no more channels than are written, as the IR does.
func (ownHost) storedChannels(mask uint64) int { return bits.Len64(mask) }

func (ownHost) fetchesVertex(w *wave, in *instruction) bool {
	if in.op.Format != isa.MTBUF {
		return false
	}
	h := w.descriptor(in.src[1], 4)
	format, known := w.binary.Chip.BufferFormat(in.mask)
	if !known || h.kind != vertexHandle || !in.idxen || in.offen || in.op.Bytes/4 > format.Channels.Count {
		return false
	}
	at := w.vertexAddresses(in, 0)
	w.deliverVertex(in, h.Binding, &at, format.Channels, [4]int{0, 1, 2, 3})
	return true
}

// texelKind returns what the shader takes the texels of an image or a buffer for.
func (ownHost) texelKind(w *wave, d device.Descriptor) ir.Kind {
	for r := range w.world.Views(d) {
		if r.IsImage() {
			return r.Texel
		}
	}
	return ir.Untyped
}
