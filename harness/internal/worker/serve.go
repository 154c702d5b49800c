package worker

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"time"

	"golang.org/x/sys/unix"
)

// A Backend serves a request. It need not recover from a panic.
type Backend func(Request) []Outcome

// Serve makes this process a worker, until its standard input ends. It takes
// over the standard streams and the runtime's settings, and exits the process
// if a shader passes a limit.
func Serve(open func(Setup) (Backend, error)) error {
	// Ctrl-C reaches the whole process group, but it is for the harness to act on.
	signal.Ignore(os.Interrupt)
	out, err := claimStdout()
	if err != nil {
		return err
	}

	if _, err := fmt.Fprintf(out, greeting, version); err != nil {
		return err
	}
	requests, replies := gob.NewDecoder(bufio.NewReaderSize(os.Stdin, 64<<10)), gob.NewEncoder(out)
	var setup Setup
	if err := requests.Decode(&setup); err != nil {
		return fmt.Errorf("reading the worker's setup: %w", err)
	}
	tuneRuntime(setup.Limits)
	memory := heap{limit: setup.Limits.Memory / 4}
	memory.expect(0)
	backend, err := open(setup)
	if err != nil {
		return replies.Encode(ready{Error: err.Error()})
	}
	os.Stderr.WriteString(endMark)
	if err := replies.Encode(ready{Marks: true}); err != nil {
		return err
	}

	limits := setup.Limits
	if setup.Command != nil {
		limits.Time += grace / 2 // for the backend to end its program first
	}
	for {
		var req Request
		err := requests.Decode(&req)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("reading a request: %w", err)
		}
		if setup.Driver == nil && setup.Command == nil {
			memory.tidy()
			memory.expect(len(req.input().Module.SPIRV))
		}
		stop := watch(limits, func(r reply) {
			_ = replies.Encode(r) // if this fails, the harness reports the exit
			os.Exit(1)
		})
		start := time.Now()
		var r reply
		if _, timed := req.(Time); timed {
			r.Outcomes, r.Cost = measure(backend, req)
		} else {
			r.Outcomes = backend(req)
		}
		r.Time = time.Since(start)
		stop()
		os.Stderr.WriteString(endMark)
		if err := replies.Encode(r); err != nil {
			return err
		}
	}
}

// claimStdout returns the standard output, and leaves the standard error in its
// place. A print statement in a pass or a driver must not break the protocol.
func claimStdout() (*os.File, error) {
	fd, err := unix.FcntlInt(uintptr(unix.Stdout), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), "replies"), unix.Dup2(unix.Stderr, unix.Stdout)
}

func tuneRuntime(l Limits) {
	// There is a worker for each core, so none has a second to collect garbage on.
	runtime.GOMAXPROCS(1)
	// Little outlives a shader, so rare collections are cheap. The soft limit
	// keeps garbage from counting against the hard one.
	debug.SetGCPercent(1200)
	debug.SetMemoryLimit(l.Memory / 4 * 3)
	// Endless recursion should be reported as that, before it fills the memory.
	debug.SetMaxStack(int(min(l.Memory/4, 1<<30)))
	debug.SetTraceback("single")
}
