//go:build linux

package lavapipe

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
)

var flowPrograms = flag.Uint64("programs", 16, "how many control-flow programs to generate")

// A flowWriter writes random GLSL functions that record the path which they
// take in a hash; see testdata/flow.glsl.
type flowWriter struct {
	strings.Builder
	*rand.Rand
	function, budget, depth int
	inLoop, inSwitch        bool
}

const flowFunctions = 3

func randomFlow(seed uint64) string {
	w := &flowWriter{Rand: rand.New(rand.NewPCG(seed, 1))}
	for w.function = range flowFunctions {
		w.line("uint f%d(inout uint a, uint b) {", w.function)
		for w.budget = 14; w.budget > 0; {
			w.statement()
		}
		w.line("return b; }")
	}
	w.line("uint run(inout uint a, uint b) { return f%d(a, b); }", flowFunctions-1)
	return w.String()
}

func (w *flowWriter) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

func (w *flowWriter) condition() string {
	switch w.IntN(6) {
	case 0:
		return fmt.Sprintf("(%s && visit(%du) %% 3u != 0u)", w.condition(), w.IntN(1000))
	case 1:
		return fmt.Sprintf("(%s || visit(%du) %% 3u == 0u)", w.condition(), w.IntN(1000))
	case 2:
		return fmt.Sprintf("UNIFORM(%d)", w.IntN(8))
	}
	return fmt.Sprintf("VARYING(%d)", w.IntN(24))
}

// body writes a few statements, and sometimes a jump after them.
func (w *flowWriter) body(jumpOneIn int) {
	w.depth++
	w.line("a ^= visit(%du);", w.IntN(1000))
	for n := w.IntN(3); n > 0 && w.budget > 0 && w.depth < 5; n-- {
		w.statement()
	}
	w.depth--
	if w.IntN(jumpOneIn) != 0 {
		return
	}
	jumps := []string{"return a + b;"}
	if w.inLoop {
		jumps = append(jumps, "continue;", "continue;", "break;")
	}
	if w.inSwitch {
		jumps = append(jumps, "break;", "break;")
	}
	w.line("%s", jumps[w.IntN(len(jumps))])
}

func (w *flowWriter) statement() {
	w.budget--
	inLoop, inSwitch := w.inLoop, w.inSwitch
	switch kind := w.IntN(9); {
	case kind < 3:
		w.line("if (%s) {", w.condition())
		w.body(2)
		if kind == 0 {
			w.line("} else {")
			w.body(6)
		}
		w.line("}")
	case kind < 5:
		w.inLoop, w.inSwitch = true, false
		w.loop()
	case kind == 5:
		w.inSwitch = true
		w.switchStatement()
	case kind == 6 && w.function > 0:
		w.line("b += f%d(a, b);", w.IntN(w.function))
	default:
		w.line("{ uint old = a; a = b + visit(%du); b = old; }", w.IntN(1000))
	}
	w.inLoop, w.inSwitch = inLoop, inSwitch
}

func (w *flowWriter) loop() {
	forms := [][2]string{
		{"for (uint i = 0u; i < (path >> 8) % 4u && i < 3u; i++, b++) {", "}"},
		{"{ uint i = 0u; do {", "} while (++i < 3u && visit(i) % 4u != 0u); }"},
		{"{ uint i = 0u; while (true) { if (++i > 2u) break;", "} }"},
		{"{ uint i = 0u; for (;;) { if (++i > 2u) return a;", "if (VARYING(5) || VARYING(9)) break; } }"},
		{"do {", "} while (false);"},
	}
	form := forms[w.IntN(len(forms))]
	w.line("%s", form[0])
	w.body(12)
	w.line("%s", form[1])
}

func (w *flowWriter) switchStatement() {
	w.line("switch ((path >> %d) %% 6u) {", w.IntN(20))
	labels := w.Perm(6)[:1+w.IntN(5)]
	for i, label := range labels {
		if label == 5 {
			w.line("default:")
		} else {
			w.line("case %du:", label)
		}
		if i == len(labels)-1 || w.IntN(5) != 0 {
			w.body(2)
		}
	}
	w.line("}")
}
