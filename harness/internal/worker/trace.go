package worker

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/shaderstat/shaderstat/db"
)

var (
	goroutine = regexp.MustCompile(`(?m)^goroutine \d+ .*\n((?:.+\n?)+)`)
	// addresses matches a frame's arguments, offset and registers.
	addresses = regexp.MustCompile(`(?m)\([^()]*\)$| \+0x.*$| fp=0x.*$`)
	// runtimeNote matches what Go prints before a fatal error, addresses and all.
	runtimeNote = regexp.MustCompile(`(?m)^runtime: .*\n`)
	// crashReport matches the start of Go's report, which may follow half a line of a driver's.
	crashReport = regexp.MustCompile(`(?m)(^panic|^fatal error|SIG(ABRT|BUS|FPE|ILL|QUIT|SEGV|SYS|TRAP)): .*`)
)

// firstStack returns the first goroutine of a Go stack dump. It leaves out
// addresses, so that a bug that a thousand shaders hit is stored once.
func firstStack(dump string) string {
	m := goroutine.FindStringSubmatch(dump)
	if m == nil {
		return ""
	}
	return strings.TrimSpace(addresses.ReplaceAllString(m[1], ""))
}

// postMortem says why a worker ended in mid-job, given what it printed in the job.
func postMortem(state *os.ProcessState, output string, l Limits) *db.Failure {
	at := crashReport.FindStringIndex(output)
	switch {
	case at != nil:
		before := runtimeNote.ReplaceAllString(output[:at[0]], "")
		f := &db.Failure{Kind: kindCrash, Detail: output[at[0]:at[1]], Trace: lastLines(before)}
		dump := output[at[1]:]
		if strings.Contains(dump, "signal arrived during cgo execution") {
			f.Detail += ", in the driver" // of which Go's stack says nothing
		} else {
			f.Trace = joinLines(f.Trace, firstStack(dump))
		}
		if strings.HasPrefix(f.Detail, "fatal error: ") && strings.Contains(f.Detail, "out of memory") {
			f.Kind, f.Detail = kindMemory, memoryDetail(l)
		}
		return f
	case state.Exited():
		return &db.Failure{Kind: kindCrash, Detail: "the worker quit (" + state.String() + ")", Trace: lastLines(output)}
	case slices.Contains(faultSignals, state.Sys().(syscall.WaitStatus).Signal()):
		return &db.Failure{Kind: kindCrash, Detail: "the worker died (" + state.String() + ")", Trace: lastLines(output)}
	}
	return &db.Failure{Kind: kindKilled, Detail: "the worker was ended from outside (" + state.String() + ")", Trace: lastLines(output)}
}

// faultSignals are those that a program brings on itself. Go does not report one
// on a thread that a driver has started.
var faultSignals = []syscall.Signal{syscall.SIGABRT, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGILL, syscall.SIGSEGV, syscall.SIGTRAP}
