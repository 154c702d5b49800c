package vk

import (
	"bytes"
	"encoding/binary"
	"unsafe"
)

// An Arena keeps memory alive while a driver may use it. Go's heap does not
// move, so its addresses can be stored as integers meanwhile.
type Arena struct{ blocks []Block }

// A Block is memory that is aligned for any structure.
type Block []byte

// Block returns zeroed memory, with at least one more zero after it.
func (a *Arena) Block(size int) Block {
	words := make([]uint64, size/8+1)
	b := unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), size)
	a.blocks = append(a.blocks, b)
	return b
}

// Place copies data into the arena, and returns its address.
func (a *Arena) Place(data []byte) uintptr {
	b := a.Block(len(data))
	copy(b, data)
	return b.Address()
}

// Free is to be deferred, which keeps the arena alive until then.
//
//go:noinline
func (a *Arena) Free() { a.blocks = nil }

// Address is valid for as long as the arena is.
func (b Block) Address() uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(b))) }

// U32 reads at an offset.
func (b Block) U32(at int) uint32 { return binary.LittleEndian.Uint32(b[at:]) }

// U64 reads at an offset.
func (b Block) U64(at int) uint64 { return binary.LittleEndian.Uint64(b[at:]) }

// SetU32 writes at an offset.
func (b Block) SetU32(at int, v uint32) { binary.LittleEndian.PutUint32(b[at:], v) }

// SetU64 writes at an offset.
func (b Block) SetU64(at int, v uint64) { binary.LittleEndian.PutUint64(b[at:], v) }

// Text reads the C string at an offset.
func (b Block) Text(at int) string {
	text, _, _ := bytes.Cut(b[at:], []byte{0})
	return string(text)
}

// A Value is the bytes of a C value, and their alignment.
type Value struct {
	bytes []byte
	align int
}

func integer(n uint64, size int) Value {
	return Value{binary.LittleEndian.AppendUint64(nil, n)[:size], size}
}

// Pointer returns a member of 64 bits: an address, a handle or a size.
func Pointer(p uintptr) Value { return integer(uint64(p), 8) }

func (v *Value) add(member Value) {
	v.align = max(v.align, member.align)
	v.pad(member.align)
	v.bytes = append(v.bytes, member.bytes...)
}

func (v *Value) pad(align int) {
	v.bytes = append(v.bytes, make([]byte, -len(v.bytes)&(max(align, 1)-1))...)
}

// U32 returns a member of 32 bits.
func U32(n uint32) Value { return integer(uint64(n), 4) }

// U64 returns a size or an address on the device.
func U64(n uint64) Value { return integer(n, 8) }

// Words returns members of 32 bits.
func Words(words ...uint32) (v Value) {
	for _, n := range words {
		v.add(U32(n))
	}
	return v
}

// Structure returns a structure, or an array.
func Structure(members ...Value) (v Value) {
	for _, m := range members {
		v.add(m)
	}
	v.pad(v.align)
	return v
}

// Header returns the first two members of a structure that has an sType.
func Header(sType uint32, next uintptr) Value { return Structure(U32(sType), Pointer(next)) }

// Put places a [Structure], and returns its address.
func (a *Arena) Put(members ...Value) uintptr { return a.Place(Structure(members...).bytes) }

// Chained places a structure that has an sType and no pNext, and returns its
// address. Members that are left off its end, up to 64 bytes of them, are zero.
func (a *Arena) Chained(sType uint32, members ...Value) uintptr {
	v := U32(sType)
	v.add(Pointer(0))
	for _, m := range members {
		v.add(m)
	}
	return a.Place(append(v.bytes, make([]byte, 64)...))
}
