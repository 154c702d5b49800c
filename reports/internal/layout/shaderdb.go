package layout

import (
	"bufio"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// shaderDBNames gives shader-db's names for our statistics, in its order.
var shaderDBNames = []struct{ ours, theirs string }{
	{"Instrs", "instructions"},
	{"Loops", "loops"},
	{"Latency", "cycles"},
	{"Spills", "spills"},
	{"Fills", "fills"},
}

type measurement struct {
	name string
	*compare.Measurement
}

// isSpill is true of the measurements that shader-db gives only totals for.
func (m measurement) isSpill() bool { return m.name == "spills" || m.name == "fills" }

// measurements returns shader-db's own five, then any unknown statistics.
func measurements(c *compare.Comparison) []measurement {
	var all []measurement
	for _, name := range shaderDBNames {
		if i := c.Find(name.ours); i >= 0 {
			all = append(all, measurement{name.theirs, c.Measure(i)})
		}
	}
	for i, s := range c.Statistics {
		if _, place := db.Describe(s.Name); place < 0 {
			all = append(all, measurement{Printable(s.Name), c.Measure(i)})
		}
	}
	return all
}

// ShaderDB writes what shader-db's report.py would.
func ShaderDB(w *bufio.Writer, c *compare.Comparison) error {
	writeMiscompiles(w, c)
	all := measurements(c)
	spills, fills := c.Find("Spills"), c.Find("Fills")
	for _, m := range all {
		list := func(label string, moves []compare.Move) {
			for _, move := range moves {
				fmt.Fprintf(w, "%s %s:   %-50s%s", m.name, label, programName(move.Shader())+": ", arrow(move.Change))
				if !m.isSpill() && spills >= 0 && fills >= 0 {
					fmt.Fprint(w, spillNote(&c.Statistics[spills], &c.Statistics[fills], move.Pair))
				}
				fmt.Fprintln(w)
			}
			if len(moves) > 0 {
				fmt.Fprintln(w)
			}
		}
		list("helped", m.Helped.Shaders)
		list("HURT", m.Hurt.Shaders)
	}
	writePrograms(w, "LOST:   ", c.Lost)
	writePrograms(w, "GAINED: ", c.Gained)
	for _, m := range all {
		m.writeBlock(w)
	}
	fmt.Fprintf(w, "LOST:   %d\nGAINED: %d\n", len(c.Lost), len(c.Gained))
	if c.Before.CPUTime > 0 && c.After.CPUTime > 0 {
		fmt.Fprintf(w, "\nTotal CPU time (seconds): %s\n", arrow(compare.Change{Before: c.Before.CPUTime.Seconds(), After: c.After.CPUTime.Seconds()}))
	}
	return nil
}

func programName(s db.Shader) string {
	return Printable(s.App + "/" + s.Name + " " + strings.ToUpper(s.Stage))
}

func writePrograms(w *bufio.Writer, label string, pairs []compare.Pair) {
	if len(pairs) == 0 {
		return
	}
	lines := make([]string, len(pairs))
	for i, p := range pairs {
		lines[i] = label + programName(p.Shader())
	}
	slices.Sort(lines)
	fmt.Fprintf(w, "%s\n\n", strings.Join(lines, "\n"))
}

// spillNote tells of a change in spilling, in a shader that spilled before.
func spillNote(spills, fills *compare.Statistic, p compare.Pair) string {
	var s, f compare.Change
	var hasSpills, hasFills bool
	s.Before, s.After, hasSpills = spills.Values(p)
	f.Before, f.After, hasFills = fills.Values(p)
	if !hasSpills || !hasFills || s.Before == 0 || f.Before == 0 || s.Before == s.After && f.Before == f.After {
		return ""
	}
	return fmt.Sprintf(" (spills: %s; fills: %s)", arrow(s), arrow(f))
}

func (m measurement) writeBlock(w *bufio.Writer) {
	helped, hurt := len(m.Helped.Shaders), len(m.Hurt.Shaders)
	fmt.Fprintf(w, "total %s in shared programs: %s\n", m.name, arrow(m.Shared))
	fmt.Fprintf(w, "%s in affected programs: %s\n", m.name, arrow(m.Affected))
	fmt.Fprintf(w, "helped: %d\nHURT: %d\n", helped, hurt)
	if !m.isSpill() {
		both := helped > 0 && hurt > 0
		if both || helped > 2 {
			writeSpreads(w, "helped", &m.Helped)
		}
		if both || hurt > 2 {
			writeSpreads(w, "HURT", &m.Hurt)
		}
		if m.Verdict != compare.TooFew {
			const interval = "95%% mean confidence interval for %s %s: %s %s\n"
			fmt.Fprintf(w, interval, m.name, "value", fmt.Sprintf("%.2f", m.Absolute.Low), fmt.Sprintf("%.2f", m.Absolute.High))
			fmt.Fprintf(w, interval, m.name, "%-change", barePercent(m.Relative.Low), barePercent(m.Relative.High))
			fmt.Fprintln(w, m.conclusion())
		}
	}
	fmt.Fprintln(w)
}

func writeSpreads(w *bufio.Writer, label string, m *compare.Movers) {
	const line = "%-18s min: %s max: %s x\u0304: %s x\u0303: %s\n" // the mean and the median
	abs, rel := m.Absolute, m.Relative
	fmt.Fprintf(w, line, label+" stats (abs)", number(abs.Min), number(abs.Max), fmt.Sprintf("%.2f", abs.Mean), number(math.Trunc(abs.Median)))
	fmt.Fprintf(w, line, label+" stats (rel)", barePercent(rel.Min), barePercent(rel.Max), barePercent(rel.Mean), barePercent(rel.Median))
}

func (m measurement) conclusion() string {
	first, size := utf8.DecodeRuneInString(m.name)
	subject := string(unicode.ToUpper(first)) + strings.ToLower(m.name[size:])
	switch m.Verdict {
	case compare.Helped:
		return subject + " are helped."
	case compare.Hurt:
		return subject + " are HURT."
	case compare.AbsoluteSpansZero:
		return "Inconclusive result (value mean confidence interval includes 0)."
	case compare.RelativeSpansZero:
		return "Inconclusive result (%-change mean confidence interval includes 0)."
	default:
		return "Inconclusive result (value mean confidence interval and %-change mean confidence interval disagree)."
	}
}

// arrow writes a change, with its percentage unless either side is zero.
func arrow(c compare.Change) string {
	s := twoDecimals(c.Before) + " -> " + twoDecimals(c.After)
	if c.Before != 0 && c.After != 0 {
		s += " (" + barePercent(c.Ratio()) + ")"
	}
	return s
}

// twoDecimals drops a fraction of less than a hundredth.
func twoDecimals(f float64) string {
	if whole := math.Floor(f); f-whole < 0.01 {
		return number(whole)
	}
	return fmt.Sprintf("%.2f", f)
}

func barePercent(ratio float64) string {
	if ratio != 0 && math.Abs(ratio) < 0.0001 {
		return "<.01%"
	}
	return fmt.Sprintf("%.2f%%", ratio*100)
}
