package worker

import (
	"fmt"
	"os"
	"runtime"
	"runtime/metrics"
	"strings"
	"time"

	"github.com/shaderstat/shaderstat/db"
)

// watch calls abort, from another goroutine, if a limit is passed before stop
// is called. The worker polices itself because only it can say where it was.
func watch(l Limits, abort func(reply)) (stop func()) {
	done := make(chan struct{})
	go func() {
		ticker := time.NewTicker(10 * time.Millisecond)
		defer ticker.Stop()
		var elapsed time.Duration
		for last := time.Now(); ; last = time.Now() {
			select {
			case <-done:
				return
			case <-ticker.C:
			}
			// A long gap is Ctrl-Z or a laptop's sleep, and not the shader's doing.
			elapsed += min(time.Since(last), time.Second)
			switch {
			case max(heapSize(), residentSize()) > l.Memory:
				abort(reply{Fault: &db.Failure{Kind: kindMemory, Detail: memoryDetail(l), Trace: backendStack()}})
			case elapsed > l.Time:
				abort(reply{Fault: &db.Failure{Kind: kindTimeout, Detail: fmt.Sprintf("over the limit of %v (--timeout)", l.Time), Trace: backendStack()}})
			}
		}
	}()
	return func() { done <- struct{}{} }
}

func memoryDetail(l Limits) string {
	return fmt.Sprintf("over the limit of %d MiB (--memory)", l.Memory>>20)
}

// residentSize is the memory that the process has touched, less its share of
// files, or 0 where that is not known. It alone sees what a driver allocates.
func residentSize() int64 {
	var size, resident, shared int64
	if text, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(text), &size, &resident, &shared)
	}
	return (resident - shared) * int64(os.Getpagesize())
}

func heapSize() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}

// backendStack returns the stack of the main goroutine, which is the one that
// compiles.
func backendStack() string {
	dump := make([]byte, 256<<10)
	_, main, _ := strings.Cut(string(dump[:runtime.Stack(dump, true)]), "\ngoroutine 1 ")
	stack := firstStack("goroutine 1 " + main)
	if strings.HasPrefix(stack, "runtime.cgocall") {
		return "" // it is in a driver, of which the stack says nothing
	}
	return stack
}
