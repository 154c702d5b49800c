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

// intelProse is what Intel's messages say in sentences. report.py does not read
// those, so they are left out unless they are named.
var intelProse = []string{"promoted constants", "uncompacted bytes", "compacted bytes"}

type measurement struct {
	name string
	*compare.Measurement
}

// isSpill is true of the measurements that shader-db gives only totals for.
func (m measurement) isSpill() bool { return m.name == "spills" || m.name == "fills" }

// measurements returns those that were asked for. Unasked, a log has all of its
// own, and other runs have shader-db's five and then any unknown statistics.
func measurements(c *compare.Comparison, d *Details) (all []measurement) {
	names := d.Measurements
	if len(names) == 0 && c.Before.Origin == db.FromLog {
		names = []string{"all"}
	}
	chosen := pickShared(c, names, func(i int) bool { return !slices.Contains(intelProse, c.Statistics[i].Name) })
	if len(names) == 0 {
		for _, name := range shaderDBNames {
			if i := c.Find(name.ours); i >= 0 {
				chosen = append(chosen, i)
			}
		}
		for i, s := range c.Statistics {
			if _, place := db.Describe(s.Name); place < 0 {
				chosen = append(chosen, i)
			}
		}
	}
	for _, i := range chosen {
		m := measurement{Printable(c.Statistics[i].Name), c.Measure(i, d.IgnoreLoops)}
		for _, name := range shaderDBNames {
			if name.ours == m.name {
				m.name = name.theirs
			}
		}
		all = append(all, m)
	}
	return all
}

// ShaderDB writes what shader-db's report.py would.
func ShaderDB(w *bufio.Writer, r *Report) error {
	c, d := r.Comparison, r.Details
	writeMiscompiles(w, c)
	all := measurements(c, d)
	if !d.SummaryOnly {
		for _, m := range all {
			m.writeMoves(w, c, "helped", m.Helped.Shaders)
			m.writeMoves(w, c, "HURT", m.Hurt.Shaders)
		}
		writePrograms(w, c, "LOST:   ", c.Lost)
		writePrograms(w, c, "GAINED: ", c.Gained)
	}
	if d.ChangesOnly {
		all = slices.DeleteFunc(all, func(m measurement) bool { return len(m.Helped.Shaders)+len(m.Hurt.Shaders) == 0 })
	}
	for _, m := range all {
		m.writeBlock(w)
	}
	if len(c.Lost)+len(c.Gained) > 0 || !d.ChangesOnly {
		fmt.Fprintf(w, "LOST:   %d\nGAINED: %d\n", len(c.Lost), len(c.Gained))
	} else if len(all) == 0 {
		fmt.Fprintln(w, "No changes.")
	}
	if c.Before.CPUTime > 0 && c.After.CPUTime > 0 || c.Before.Origin == db.FromLog && c.After.Origin == db.FromLog {
		fmt.Fprintf(w, "\nTotal CPU time (seconds): %s\n", arrow(compare.Change{Before: c.Before.CPUTime.Seconds(), After: c.After.CPUTime.Seconds()}))
	}
	return nil
}

func (m measurement) writeMoves(w *bufio.Writer, c *compare.Comparison, label string, moves []compare.Move) {
	spills, fills := c.Find("Spills"), c.Find("Fills")
	for _, move := range moves {
		fmt.Fprintf(w, "%s %s:   %-50s%s", m.name, label, programName(c, move.Shader())+": ", arrow(move.Change))
		if !m.isSpill() && spills >= 0 && fills >= 0 {
			fmt.Fprint(w, spillNote(&c.Statistics[spills], &c.Statistics[fills], move.Pair))
		}
		fmt.Fprintln(w, scheduleNote(move.Pair))
	}
	if len(moves) > 0 {
		fmt.Fprintln(w)
	}
}

func scheduleNote(p compare.Pair) string {
	switch before, after := Printable(p.Before.Schedule), Printable(p.After.Schedule); {
	case before == "":
		return ""
	case before == after || after == "":
		return " (scheduled: " + before + ")"
	default:
		return " (scheduled: " + before + " -> " + after + ")"
	}
}

// programName spells a shader as a log does.
func programName(c *compare.Comparison, s db.Shader) string {
	if c.Before.Origin != db.FromLog {
		s.Stage = strings.ToUpper(s.Stage)
	}
	if s.App != "" {
		s.App += "/"
	}
	return Printable(s.App + s.Name + " " + s.Stage)
}

func writePrograms(w *bufio.Writer, c *compare.Comparison, label string, pairs []compare.Pair) {
	if len(pairs) == 0 {
		return
	}
	lines := make([]string, len(pairs))
	for i, p := range pairs {
		lines[i] = label + programName(c, p.Shader())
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
	median := number(abs.Median)
	if abs.Min == math.Trunc(abs.Min) && abs.Max == math.Trunc(abs.Max) {
		median = number(math.Trunc(abs.Median))
	}
	fmt.Fprintf(w, line, label+" stats (abs)", number(abs.Min), number(abs.Max), fmt.Sprintf("%.2f", abs.Mean), median)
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
