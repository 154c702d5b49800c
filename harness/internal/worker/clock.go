package worker

import (
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// processorTime returns what this process has used, its garbage collector and a
// driver's threads included.
func processorTime() time.Duration {
	var t unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &t) // it fails only for an unknown clock
	return time.Duration(t.Nano())
}

func childrenTime() time.Duration {
	var u syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &u) // likewise
	return time.Duration(u.Utime.Nano() + u.Stime.Nano())
}

// measure serves a request, and then turns the reference loop for a fifth as long.
func measure(backend Backend, r Request) ([]Outcome, Cost) {
	start := processorTime() + childrenTime()
	outcomes := backend(r)
	cost := Cost{Processor: processorTime() + childrenTime() - start}

	reference.turn() // to bring it into the processor's caches
	start = processorTime()
	for turns := time.Duration(1); ; turns++ {
		reference.turn()
		if spent := processorTime() - start; spent > cost.Processor/5 {
			cost.Turn = spent / turns
			return outcomes, cost
		}
	}
}

// A loop is fixed work that is as full of branches and look-ups as a compiler,
// so that a busy or slow machine slows both alike. It does not allocate, lest it
// pay for the compiler's garbage. Stored timings are in its turns, so any change
// to it shows as a step in every history.
type loop struct {
	state uint32
	keys  [512]uint32
	uses  map[uint32]int
}

var reference = loop{uses: map[uint32]int{}}

func (l *loop) turn() {
	clear(l.uses)
	for i := range l.keys {
		l.state = l.state*1664525 + 1013904223
		l.keys[i] = l.state >> 22
		l.uses[l.keys[i]]++
	}
	slices.SortFunc(l.keys[:], func(a, b uint32) int { return l.uses[a]<<10 + int(a) - l.uses[b]<<10 - int(b) })
}

// timePasses compiles a shader, and says where the time went.
func timePasses(c *compiler.Compiler, s shader.Input) Outcome {
	passes := map[string]time.Duration{}
	last := processorTime()
	program, err := c.Trace(s, func(step *compiler.Step) {
		now := processorTime()
		if !step.BackEnd {
			passes[step.Pass] += now - last
			last = now
		}
	})
	passes["back end"] = processorTime() - last
	o := outcomeOf(compiler.Outcome{Program: program, Err: err})
	o.Passes = passes
	return o
}
