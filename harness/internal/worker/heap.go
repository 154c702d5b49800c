package worker

import (
	"runtime"
	"runtime/metrics"
)

// A heap keeps a worker's garbage cheap.
type heap struct {
	// prepared is how many bytes have been backed with huge pages, up to a limit.
	prepared, limit int64
	// collected is how many had been allocated when the garbage was last collected.
	collected uint64
}

// expect prepares for compiling a module of some size. A module allocates some 200
// times its size, and the garbage of ordinary ones stays below 256 MiB. Advice on
// pages that are never touched costs nothing.
func (h *heap) expect(moduleBytes int) {
	size := min(max(256<<20, 200*int64(moduleBytes)), h.limit)
	if size > 2*h.prepared {
		preferHugePages(int(size))
		h.prepared, h.collected = size, allocated()
	}
}

// tidyAfter is about half of what the runtime would let a small heap grow to.
const tidyAfter = 20 << 20

// tidy collects the garbage between two shaders, when next to nothing is live. A
// collection in the middle of one would find more, and so let the heap grow into pages
// that the kernel has yet to clear.
func (h *heap) tidy() {
	total := allocated()
	if total-h.collected > tidyAfter {
		runtime.GC()
		h.collected = total
	}
}

// allocated returns how many bytes the process has allocated in all.
func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
