package amdgpu

import (
	"os"
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/shaderstat/shaderstat/internal/dispatch"
)

// The numbers of the requests, from the kernel's drm.h and amdgpu_drm.h.
const (
	getVersion    = 0x00
	getClient     = 0x05
	closeObject   = 0x09
	getCapability = 0x0c
	createObject  = 0x40
	offsetObject  = 0x41
	submitWork    = 0x44
	getInfo       = 0x45
	mapObject     = 0x48
	awaitWork     = 0x49
	createSync    = 0xbf
)

// An object's memory is at its handle times objectRoom in the file. No handle is used
// twice, so all memory starts as zeros.
const (
	objectRoom = 1 << 34
	maxObjects = 1 << 28
)

// A mapping gives a part of the file addresses in the GPU.
type mapping struct{ address, size, offset uint64 }

// A kernel keeps the memory and the submissions of one driver.
type kernel struct {
	memory *os.File
	// describe serves all other requests.
	describe func(request uint, argument unsafe.Pointer) int

	mutex     sync.Mutex
	objects   uint32
	mappings  []mapping
	submitted []dispatch.Span
}

// serve returns what ioctl does.
func (k *kernel) serve(request uint, argument unsafe.Pointer) int {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	// The first member of each of these holds a handle, or takes the answer.
	handle, answer := (*uint32)(argument), (*uint64)(argument)
	switch request & 0xff {
	case createObject:
		k.objects++
		*handle = k.objects
	case offsetObject:
		*answer = uint64(*handle) * objectRoom
	case closeObject:
		// If this fails, the pages are only kept longer.
		_ = unix.Fallocate(int(k.memory.Fd()), unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, int64(*handle)*objectRoom, objectRoom)
	case mapObject:
		k.changeMapping((*mapRequest)(argument))
	case submitWork:
		k.submit((*submitRequest)(argument))
		*answer = 1 // the number of a fence
	case getClient: // which is not asked of a real device for rendering
	case awaitWork:
		*answer = 0 // not busy
	default:
		return k.describe(request, argument)
	}
	return 0
}

// A mapRequest is a drm_amdgpu_gem_va.
type mapRequest struct {
	handle, _, operation, _ uint32
	address, offset, size   uint64
}

func (k *kernel) changeMapping(r *mapRequest) {
	const add, replace = 1, 4
	address := r.address & dispatch.AddressMask
	k.mappings = slices.DeleteFunc(k.mappings, func(m mapping) bool { return m.address == address })
	if r.handle != 0 && (r.operation == add || r.operation == replace) {
		k.mappings = append(k.mappings, mapping{address, r.size, uint64(r.handle)*objectRoom + r.offset})
	}
}

// These are a drm_amdgpu_cs_in, a drm_amdgpu_cs_chunk and a drm_amdgpu_cs_chunk_ib.
type (
	submitRequest struct {
		_, _, count, _ uint32
		chunks         **chunk
	}
	chunk struct {
		kind, _ uint32
		data    unsafe.Pointer
	}
	commandChunk struct {
		_, _    uint32
		address uint64
		bytes   uint32
	}
)

func (k *kernel) submit(r *submitRequest) {
	const commands = 1
	for _, c := range unsafe.Slice(r.chunks, r.count) {
		if c.kind == commands {
			buffer := (*commandChunk)(c.data)
			k.submitted = append(k.submitted, dispatch.Span{Address: buffer.address, Bytes: uint64(buffer.bytes)})
		}
	}
}

// Submitted implements [dispatch.Listener].
func (k *kernel) Submitted() []dispatch.Span {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	spans := k.submitted
	k.submitted = nil
	return spans
}

// Read implements [dispatch.Memory].
func (k *kernel) Read(address, bytes uint64) []byte {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	for _, m := range k.mappings {
		if at := address&dispatch.AddressMask - m.address; at < m.size {
			data := make([]byte, min(bytes, m.size-at))
			n, _ := k.memory.ReadAt(data, int64(m.offset+at)) // what cannot be read is not there
			return data[:n]
		}
	}
	return nil
}
