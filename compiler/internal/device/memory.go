package device

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A Descriptor is one element of a binding.
type Descriptor struct{ Set, Binding, Index uint32 }

// Element returns a descriptor of a resource.
func Element(r *ir.Resource, index uint32) Descriptor { return Descriptor{r.Set, r.Binding, index} }

func (d Descriptor) hash() uint64 { return mix(uint64(d.Set)<<32|uint64(d.Binding), uint64(d.Index)) }

// Class is a kind of memory.
type Class uint8

// The classes. Only buffers and images have a descriptor.
const (
	Buffer Class = iota
	Image
	GlobalMemory
	PushConstants
	Varyings
	Vertices
	WorkgroupIDs
)

// A Key names a memory.
type Key struct {
	Class Class
	Descriptor
}

// Describe names an address in the memory.
func (k Key) Describe(address uint64) string {
	switch k.Class {
	case Buffer:
		return fmt.Sprintf("byte %d of buffer %d.%d[%d]", address, k.Set, k.Binding, k.Index)
	case Image:
		return fmt.Sprintf("component %d of texel (%d, %d, %d) of image %d.%d[%d]",
			address/4%4, int16(address>>4), int16(address>>20), int16(address>>36), k.Set, k.Binding, k.Index)
	}
	return fmt.Sprintf("address %#x", address)
}

// PageSize is the number of bytes that are made, and tracked, together.
const PageSize = 64

type page struct {
	bytes   [PageSize]byte
	written bool
}

// A Memory is an array of bytes that are made when they are first touched.
type Memory struct {
	// Size is in bytes. Past it, loads give zero and stores do nothing.
	Size uint64

	// initial returns the scalar that starts at an address, and its size in bytes.
	initial func(address uint64) (bits uint64, size int)
	pages   map[uint64]*page
	written bool
	overrun bool

	recent        *page
	recentAddress uint64
}

// NewMemory returns a memory of arbitrary bytes that belongs to no world.
func NewMemory(size uint64) *Memory {
	return &Memory{Size: size, initial: func(address uint64) (uint64, int) { return mix(address, 0), 8 }}
}

func (m *Memory) page(address uint64) *page {
	address &^= PageSize - 1
	if m.recent != nil && m.recentAddress == address {
		return m.recent
	}
	p := m.pages[address]
	if p == nil {
		p = new(page)
		for i := 0; i < PageSize; {
			bits, size := m.initial(address + uint64(i))
			for ; size > 0 && i < PageSize; size, i, bits = size-1, i+1, bits>>8 {
				p.bytes[i] = byte(bits)
			}
		}
		if m.pages == nil {
			m.pages = map[uint64]*page{}
		}
		m.pages[address] = p
	}
	m.recent, m.recentAddress = p, address
	return p
}

// Contains reports whether all of some bytes are within the memory.
func (m *Memory) Contains(address uint64, size int) bool {
	return address < m.Size && uint64(size) <= m.Size-address
}

// Load reads a little-endian scalar of up to 8 bytes.
func (m *Memory) Load(address uint64, size int) (bits uint64) {
	if !m.Contains(address, size) {
		m.overrun = true
		return 0
	}
	p := m.page(address)
	if at := address % PageSize; size == 4 && at <= PageSize-4 {
		return uint64(binary.LittleEndian.Uint32(p.bytes[at:]))
	}
	for i := range uint64(size) {
		if (address+i)%PageSize == 0 {
			p = m.page(address + i)
		}
		bits |= uint64(p.bytes[(address+i)%PageSize]) << (8 * i)
	}
	return bits
}

// Store writes a little-endian scalar of up to 8 bytes.
func (m *Memory) Store(address uint64, size int, bits uint64) {
	if !m.Contains(address, size) {
		m.overrun = true
		return
	}
	p := m.page(address)
	for i := range uint64(size) {
		if (address+i)%PageSize == 0 {
			p = m.page(address + i)
		}
		p.bytes[(address+i)%PageSize], p.written, m.written = byte(bits>>(8*i)), true, true
	}
}

// WrittenPages returns the addresses of the pages that have been stored to, in order.
func (m *Memory) WrittenPages() (addresses []uint64) {
	for address, p := range m.pages {
		if p.written {
			addresses = append(addresses, address)
		}
	}
	slices.Sort(addresses)
	return addresses
}

const (
	// openElements is the length of a buffer's run-time array: room for many
	// elements for each invocation.
	openElements = 1 << 14
	// fewElements is that of one which a shader may loop over, in some worlds.
	fewElements = 3
)

func (w *World) newMemory(key Key) *Memory {
	v := w.values
	seed := v.hash(forMemory, uint64(key.Class), key.hash())
	kind := ir.Float
	switch key.Class {
	case PushConstants:
		return v.laidOut(seed, &w.iface.Push, openElements)
	case Buffer:
		length := uint64(openElements)
		if v.shortArrays && w.HasView(key.Descriptor, func(r *ir.Resource) bool { return r.Measured }) {
			length = fewElements
		}
		return v.laidOut(seed, w.largestLayout(key.Descriptor), length)
	case Image:
		if w.realImages {
			return w.realImage(key.Descriptor, seed)
		}
		kind = w.texelKind(key.Descriptor)
	case GlobalMemory:
		if v.integerGlobals {
			kind = ir.Uint
		}
	}
	m := &Memory{Size: math.MaxUint64, initial: func(address uint64) (uint64, int) {
		return v.scalar(mix(seed, address), kind, 32), 4
	}}
	if key.Class == GlobalMemory {
		m.initial = w.withScenes(m.initial)
	}
	return m
}

// largestLayout returns the first of a buffer's views that reaches furthest.
func (w *World) largestLayout(buffer Descriptor) *ir.Layout {
	largest := new(ir.Layout)
	for r := range w.Views(buffer) {
		if extent(&r.Layout, openElements) > extent(largest, openElements) {
			largest = &r.Layout
		}
	}
	return largest
}

func (v values) laidOut(seed uint64, l *ir.Layout, openLength uint64) *Memory {
	// A multiple of 16 bytes, so that no aligned access straddles the end.
	size := min((extent(l, openLength)+15)&^15, 1<<31)
	return &Memory{Size: size, initial: func(address uint64) (uint64, int) {
		h := mix(seed, address)
		if s := scalarAt(l, address); s != nil {
			return v.scalar(h, s.Kind, s.Bits), int(s.Bits / 8)
		}
		return h & 0x3f, 1 // padding, which is a modest float at any size
	}}
}

// extent returns the offset of a layout's end, given the length of a run-time array.
func extent(l *ir.Layout, openLength uint64) uint64 {
	size := uint64(l.Bits / 8)
	for i := range l.Fields {
		size = max(size, extent(&l.Fields[i], openLength))
	}
	if l.Stride != 0 && l.Count == 0 {
		size = uint64(l.Stride) * openLength
	} else if l.Stride != 0 {
		size += uint64(l.Stride) * uint64(l.Count-1)
	}
	return uint64(l.Offset) + size
}

// scalarAt returns the scalar that starts at an offset in l's enclosing group, or nil.
func scalarAt(l *ir.Layout, offset uint64) *ir.Layout {
	if offset < uint64(l.Offset) {
		return nil
	}
	offset -= uint64(l.Offset)
	if l.Stride != 0 {
		if l.Count != 0 && offset/uint64(l.Stride) >= uint64(l.Count) {
			return nil
		}
		offset %= uint64(l.Stride)
	}
	if l.Bits != 0 && offset == 0 {
		return l
	}
	for i := range slices.Backward(l.Fields) {
		if s := scalarAt(&l.Fields[i], offset); s != nil {
			return s
		}
	}
	return nil
}
