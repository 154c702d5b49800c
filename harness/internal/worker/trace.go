package worker

import (
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/shaderstat/shaderstat/db"
)

var (
	goroutine = regexp.MustCompile(`(?m)^goroutine \d+ .*\n((?:.+\n?)+)`)
	// addresses matches a frame's arguments, offset and registers.
	addresses = regexp.MustCompile(`(?m)\([^()]*\)$| \+0x.*$| fp=0x.*$`)
	lastWords = regexp.MustCompile(`(?m)^(panic|fatal error|SIG[A-Z]+): .*`)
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

// postMortem says why a worker ended in mid-job, given its standard error.
func postMortem(state *os.ProcessState, stderr string, l Limits) *db.Failure {
	at := lastWords.FindStringIndex(stderr)
	switch {
	case at != nil:
		f := &db.Failure{Kind: kindCrash, Detail: stderr[at[0]:at[1]], Trace: firstStack(stderr[at[1]:])}
		if strings.HasPrefix(f.Detail, "fatal error: ") && strings.Contains(f.Detail, "out of memory") {
			f.Kind, f.Detail = kindMemory, memoryDetail(l)
		}
		return f
	case !state.Exited():
		return &db.Failure{Kind: kindKilled, Detail: "the worker was ended from outside (" + state.String() + ")"}
	}
	return &db.Failure{Kind: kindCrash, Detail: "the worker quit (" + state.String() + ")", Trace: lastLines(stderr, 20)}
}

func lastLines(text string, n int) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

// tailSize is room for a dump of every goroutine.
const tailSize = 128 << 10

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	if len(t.text) > 2*tailSize {
		t.text = append(t.text[:0], t.text[len(t.text)-tailSize:]...)
	}
	return len(p), nil
}

// take returns the text and forgets it.
func (t *tail) take() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := string(t.text)
	t.text = t.text[:0]
	return text
}
