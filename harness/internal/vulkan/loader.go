// Package vulkan creates pipelines on a real driver, and reads what it says of
// them through VK_KHR_pipeline_executable_properties.
//
// The Vulkan loader is opened at run time, so a build needs no headers. Layouts
// are those of a 64-bit little-endian machine. Drivers trust their input, and
// can crash on it: this package is for worker processes.
package vulkan

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"unsafe"

	"github.com/ebitengine/purego"
)

// An Error is why a pipeline has no statistics. Any other error in creating one
// means that its recording is malformed.
type Error struct{ Kind, Detail string }

func (e *Error) Error() string { return e.Detail }

func unsupported(format string, args ...any) error {
	return &Error{"unsupported", fmt.Sprintf(format, args...)}
}

// An instance calls Vulkan's commands by name.
type instance struct {
	getProcAddr uintptr
	handle      uintptr // 0 until it is created
	commands    map[string]uintptr
}

func load() (*instance, error) {
	library, err := purego.Dlopen("libvulkan.so.1", purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return nil, fmt.Errorf("the Vulkan loader is not installed (Debian's package is libvulkan1): %w", err)
	}
	flushEachLine()
	getProcAddr, err := purego.Dlsym(library, "vkGetInstanceProcAddr")
	return &instance{getProcAddr: getProcAddr, commands: map[string]uintptr{}}, err
}

// invoke calls a command, and returns its result if it has one.
func (in *instance) invoke(command string, args ...uintptr) int32 {
	if in.commands[command] == 0 {
		var a arena
		defer a.free()
		in.commands[command], _, _ = purego.SyscallN(in.getProcAddr, in.handle, a.place([]byte(command)))
	}
	if in.commands[command] == 0 {
		return errorExtensionNotPresent
	}
	result, _, _ := purego.SyscallN(in.commands[command], args...)
	return int32(result)
}

const errorExtensionNotPresent = -7

var resultNames = map[int32]string{
	-1: "OUT_OF_HOST_MEMORY", -2: "OUT_OF_DEVICE_MEMORY", -3: "INITIALIZATION_FAILED", -4: "DEVICE_LOST",
	-7: "EXTENSION_NOT_PRESENT", -8: "FEATURE_NOT_PRESENT", -9: "INCOMPATIBLE_DRIVER", -13: "UNKNOWN",
	-6: "LAYER_NOT_PRESENT", -10: "TOO_MANY_OBJECTS", -11: "FORMAT_NOT_SUPPORTED", -1000011001: "VALIDATION_FAILED",
}

// call calls a command that returns a VkResult.
func (in *instance) call(command string, args ...uintptr) error {
	switch result := in.invoke(command, args...); {
	case result >= 0:
		return nil
	case resultNames[result] != "":
		return &Error{"driver", fmt.Sprintf("%s returned VK_ERROR_%s", command, resultNames[result])}
	default:
		return &Error{"driver", fmt.Sprintf("%s returned %d", command, result)}
	}
}

// create calls a command whose last argument receives a handle.
func (in *instance) create(command string, args ...uintptr) (uintptr, error) {
	var a arena
	defer a.free()
	handle := a.block(8)
	err := in.call(command, append(args, handle.address())...)
	return uintptr(handle.u64(0)), err
}

// enumerate calls a command whose last arguments are a count and an array. The
// elements start with the sType, unless that is 0.
func (in *instance) enumerate(a *arena, size int, sType uint32, command string, args ...uintptr) ([]block, error) {
	count := a.block(4)
	if err := in.call(command, append(args, count.address(), 0)...); err != nil {
		return nil, err
	}
	array := a.block(size * int(count.u32(0)))
	elements := make([]block, count.u32(0))
	for i := range elements {
		elements[i] = array[i*size:][:size]
		elements[i].setU32(0, sType)
	}
	err := in.call(command, append(args, count.address(), array.address())...)
	return elements[:count.u32(0)], err
}

// An arena keeps memory alive while a driver may use it. Go's heap does not
// move, so its addresses can be stored as integers meanwhile.
type arena struct{ blocks []block }

// A block is memory that is aligned for any structure.
type block []byte

// block returns zeroed memory, with at least one more zero after it.
func (a *arena) block(size int) block {
	words := make([]uint64, size/8+1)
	b := unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), size)
	a.blocks = append(a.blocks, b)
	return b
}

func (a *arena) place(data []byte) uintptr {
	b := a.block(len(data))
	copy(b, data)
	return b.address()
}

// free is to be deferred, which keeps the arena alive until then.
//
//go:noinline
func (a *arena) free() { a.blocks = nil }

func (b block) address() uintptr        { return uintptr(unsafe.Pointer(unsafe.SliceData(b))) }
func (b block) u32(at int) uint32       { return binary.LittleEndian.Uint32(b[at:]) }
func (b block) u64(at int) uint64       { return binary.LittleEndian.Uint64(b[at:]) }
func (b block) setU32(at int, v uint32) { binary.LittleEndian.PutUint32(b[at:], v) }
func (b block) setU64(at int, v uint64) { binary.LittleEndian.PutUint64(b[at:], v) }

func (b block) text(at int) string {
	text, _, _ := bytes.Cut(b[at:], []byte{0})
	return string(text)
}
