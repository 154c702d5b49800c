package vk

import (
	"fmt"
	"os"
	"sync"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// A release build of Mesa says why a command failed only to a callback. RADV's
// complaints about SPIR-V go only to those of this extension, and not to its
// successor's. The loader always has it.
const reportExtension = "VK_EXT_debug_report"

// printReport is made once, since a callback is never freed.
var printReport = sync.OnceValue(func() uintptr {
	return purego.NewCallback(func(_, _, _, _, _, _ uintptr, message *byte, _ uintptr) uintptr {
		fmt.Fprintln(os.Stderr, unix.BytePtrToString(message))
		return 0
	})
})

// reporterInfo describes a callback that prints errors on the standard error.
func reporterInfo(a *Arena) uintptr {
	const sType, errorsOnly = 1000011000, 0x8
	return a.Chained(sType, U32(errorsOnly), Pointer(printReport()))
}

// flushEachLine makes C's standard output do so. What a driver leaves in its buffer
// would be lost in a crash, or come out during another pipeline.
func flushEachLine() {
	const lineBuffered = 1
	var setvbuf func(stream, buffer uintptr, mode int32, size uintptr) int32
	var dlsym func(library uintptr, name string) *uintptr
	purego.RegisterLibFunc(&setvbuf, purego.RTLD_DEFAULT, "setvbuf")
	purego.RegisterLibFunc(&dlsym, purego.RTLD_DEFAULT, "dlsym")
	stdout := dlsym(purego.RTLD_DEFAULT, "stdout")
	if stdout != nil {
		setvbuf(*stdout, 0, lineBuffered, 0)
	}
}
