package worker

import (
	"runtime"
	"runtime/debug"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for huge pages under size bytes of free heap.
// Faulting them in 4 KiB at a time takes as long as compiling fifty small
// shaders, and every worker would do it. Go has no such setting, but the advice
// outlasts the slice that it was given for.
func preferHugePages(size int) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))         // one collection is enough
	_ = unix.Madvise(make([]byte, size), unix.MADV_HUGEPAGE) // a kernel may be without them
	runtime.GC()
}
