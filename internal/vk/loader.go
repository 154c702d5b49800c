// Package vk binds Vulkan: it finds and opens a device, calls commands by name, and
// makes objects from Fossilize's JSON.
//
// The Vulkan loader is opened at run time, so a build needs no headers. Layouts
// are those of a 64-bit little-endian machine.
package vk

import (
	"fmt"

	"github.com/ebitengine/purego"
)

// An Error is why a driver cannot make an object. Any other error in creating one
// means that its recording is malformed.
type Error struct{ Kind, Detail string }

func (e *Error) Error() string { return e.Detail }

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

// Invoke calls a command, and returns its VkResult if it has one.
func (in *instance) Invoke(command string, args ...uintptr) int32 {
	return int32(in.Result(command, args...))
}

// Result calls a command that returns 64 bits.
func (in *instance) Result(command string, args ...uintptr) uint64 {
	if in.commands[command] == 0 {
		var a Arena
		defer a.Free()
		in.commands[command], _, _ = purego.SyscallN(in.getProcAddr, in.handle, a.Place([]byte(command)))
	}
	if in.commands[command] == 0 {
		return 1<<32 + errorExtensionNotPresent
	}
	result, _, _ := purego.SyscallN(in.commands[command], args...)
	return uint64(result)
}

const errorExtensionNotPresent = -7

var resultNames = map[int32]string{
	-1: "OUT_OF_HOST_MEMORY", -2: "OUT_OF_DEVICE_MEMORY", -3: "INITIALIZATION_FAILED", -4: "DEVICE_LOST",
	-7: "EXTENSION_NOT_PRESENT", -8: "FEATURE_NOT_PRESENT", -9: "INCOMPATIBLE_DRIVER", -13: "UNKNOWN",
	-6: "LAYER_NOT_PRESENT", -10: "TOO_MANY_OBJECTS", -11: "FORMAT_NOT_SUPPORTED", -1000011001: "VALIDATION_FAILED",
}

// Call calls a command that returns a VkResult.
func (in *instance) Call(command string, args ...uintptr) error {
	switch result := in.Invoke(command, args...); {
	case result >= 0:
		return nil
	case resultNames[result] != "":
		return &Error{"driver", fmt.Sprintf("%s returned VK_ERROR_%s", command, resultNames[result])}
	default:
		return &Error{"driver", fmt.Sprintf("%s returned %d", command, result)}
	}
}

// Create calls a command whose last argument receives a handle.
func (in *instance) Create(command string, args ...uintptr) (uintptr, error) {
	var a Arena
	defer a.Free()
	handle := a.Block(8)
	err := in.Call(command, append(args, handle.Address())...)
	return uintptr(handle.U64(0)), err
}

// Enumerate calls a command whose last arguments are a count and an array. The
// elements start with the sType, unless that is 0.
func (in *instance) Enumerate(a *Arena, size int, sType uint32, command string, args ...uintptr) ([]Block, error) {
	count := a.Block(4)
	if err := in.Call(command, append(args, count.Address(), 0)...); err != nil {
		return nil, err
	}
	array := a.Block(size * int(count.U32(0)))
	elements := make([]Block, count.U32(0))
	for i := range elements {
		elements[i] = array[i*size:][:size]
		elements[i].SetU32(0, sType)
	}
	err := in.Call(command, append(args, count.Address(), array.Address())...)
	return elements[:count.U32(0)], err
}
