package amdgpu

/*
#cgo LDFLAGS: -ldl
#include <stdint.h>

void stand_in(char *name, int has_shim);
int ask_shim(unsigned long request, void *argument);
int list_devices(uint32_t flags, void *list, int room);
int describe_device(int fd, uint32_t flags, void *device);
*/
import "C"

import (
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/shaderstat/shaderstat/internal/dispatch"
)

// current is the kernel of this process, once there is one.
var current *kernel

// StandIn takes the kernel's place for the rest of the process's life. No device may be open.
func StandIn(hasShim bool) (dispatch.Listener, error) {
	if current != nil {
		return current, nil
	}
	fd, err := unix.MemfdCreate("amdgpu", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	memory := os.NewFile(uintptr(fd), "the device's memory")
	err = memory.Truncate(maxObjects * objectRoom)
	if err != nil {
		return nil, err
	}
	current = &kernel{memory: memory, describe: describeNavi21}
	var shim C.int
	if hasShim {
		shim, current.describe = 1, askShim
	}
	C.stand_in(C.CString(fmt.Sprint("/proc/self/fd/", fd)), shim)
	return current, nil
}

func askShim(request uint, argument unsafe.Pointer) int {
	return int(C.ask_shim(C.ulong(request), argument))
}

//export serveRequest
func serveRequest(request C.ulong, argument unsafe.Pointer) C.int {
	return C.int(current.serve(uint(request), argument))
}

// These two are defined in Go since the linker exports only such names. It exports
// ioctl by itself, because the C library has one.

//export drmGetDevices2
func drmGetDevices2(flags C.uint32_t, list unsafe.Pointer, room C.int) C.int {
	return C.list_devices(flags, list, room)
}

//export drmGetDevice2
func drmGetDevice2(fd C.int, flags C.uint32_t, device unsafe.Pointer) C.int {
	return C.describe_device(fd, flags, device)
}
