package layout

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
	"github.com/shaderstat/shaderstat/reports/internal/listing"
)

const (
	opcodeLimit = 20
	causeDiff   = 16 // lines
)

// Explain writes where in the compiler the sides of an example part.
func Explain(w *bufio.Writer, c *compare.Comparison, e *compare.Example) {
	writeShader(w, c, e.Pair)
	fmt.Fprintf(w, "\n%s%s\n", onset(e), firstDifference(e))
	lines := newLineChanges(c, e, explainedLines, Printable)
	for _, note := range lines.notes {
		fmt.Fprintln(w, note)
	}
	grids := []titledGrid{lines.titledGrid}
	if e.HasPasses() {
		g := grid{header: []string{"Pass or rule", "Before", "After"}, left: 1}
		for _, f := range e.Firings() {
			g.rows = append(g.rows, []string{f.Name, fmt.Sprint(f.Before.Times), fmt.Sprint(f.After.Times)})
		}
		if len(g.rows) == 0 {
			fmt.Fprintln(w, "Every pass and rule fired as often on both sides.")
		}
		grids = append(grids, titledGrid{"Instructions and register pressure, where the gap between the sides changes", pipelineGrid(e)},
			titledGrid{"Passes and rules that fired differently", g})
	}
	grids = append(grids, opcodeGrid(listing.Opcodes(e.Old.Assembly), listing.Opcodes(e.New.Assembly), nil))
	drawAll(w, grids...)
}

// drawAll writes the grids that have rows.
func drawAll(w *bufio.Writer, grids ...titledGrid) {
	for _, g := range grids {
		if len(g.rows) > 0 {
			fmt.Fprintf(w, "\n%s:\n", g.title)
			g.draw(w)
		}
	}
}

// measures are what can be followed through the passes.
var measures = []struct {
	noun string
	of   listing.Measure
}{{"instruction", listing.Instructions}, {"register", listing.Pressure}}

// onset has a line for each measure in which the sides end apart.
func onset(e *compare.Example) (lines string) {
	if !e.HasPasses() {
		return ""
	}
	p := listing.Trace(&e.Old, &e.New)
	for _, m := range measures {
		if at := p.Onset(m.of); at >= 0 {
			gap, what, comparative := p.Gaps(m.of)[len(p.Stages)-1], "cost", "more"
			if gap < 0 {
				gap, what, comparative = -gap, "gain", "fewer"
			}
			lines += fmt.Sprintf("The %s appears at %s: it ends as %s %s.\n", what, Printable(p.Stages[at].Pass), Count(gap, m.noun), comparative)
		}
	}
	return lines
}

// firstForm says in which of its forms a driver's shader first differs.
func firstForm(e *compare.Example) string {
	var same []string
	cause := listing.Parting(&e.Old, &e.New)
	for _, form := range e.Old.Forms {
		if form.Name == cause {
			break
		}
		same = append(same, Printable(form.Name))
	}
	text := "First difference: " + Printable(cmp.Or(cause, "the assembly")) + "."
	if cause == "" && e.Old.Assembly == e.New.Assembly {
		text = "No difference in the assembly."
	}
	if len(same) > 0 {
		text += " The same on both sides: " + strings.Join(same, ", ") + "."
	}
	return text
}

func firstDifference(e *compare.Example) string {
	if len(e.Old.Forms) > 0 && len(e.New.Forms) > 0 {
		return firstForm(e)
	}
	if !e.HasPasses() {
		return "The passes cannot be compared: " + Printable(cmp.Or(e.Missing(), "only the embedded compiler shows them")) + "."
	}
	p := listing.Trace(&e.Old, &e.New)
	switch {
	case p.First == 0:
		return "First difference: " + Printable(p.Stages[0].Pass) + ", the front end. The source or the wave size differs."
	case p.First > 0 && p.First >= p.BackEnd:
		return "First difference: " + Printable(p.Stages[p.First].Pass) + ", in the back end, which was given the same IR."
	case p.First > 0:
		return "First difference: " + Printable(p.Stages[p.First].Pass) + "."
	case e.Old.Assembly != e.New.Assembly:
		return "First difference: the back end (instruction selection or later), which was given the same IR."
	}
	return "No difference: the IR and the code are the same on both sides."
}

func pipelineGrid(e *compare.Example) grid {
	g := grid{header: []string{"Pass", "Instrs before", "Instrs after", "Pressure before", "Pressure after"}, left: 1}
	figures := func(s *db.Step) (instructions, pressure string) {
		if s == nil {
			return "not run", "not run"
		}
		if s.Pressure == 0 {
			return strconv.Itoa(s.Instructions), ""
		}
		return strconv.Itoa(s.Instructions), strconv.Itoa(s.Pressure)
	}
	p := listing.Trace(&e.Old, &e.New)
	instructions, pressure := p.Gaps(listing.Instructions), p.Gaps(listing.Pressure)
	for i, s := range p.Stages {
		row := []string{s.Pass, "", "", "", ""}
		row[1], row[3] = figures(s.Before)
		row[2], row[4] = figures(s.After)
		if i == p.First {
			row[0] += " <- first difference"
		}
		for _, m := range measures {
			if i == p.Onset(m.of) {
				row[0] += " <- " + m.noun + "s"
			}
		}
		moves := i > 0 && (instructions[i] != instructions[i-1] || pressure[i] != pressure[i-1])
		if p.First >= 0 && i >= p.First && moves || row[0] != s.Pass {
			g.rows = append(g.rows, row)
		}
	}
	return g
}

// opcodeGrid has a column for the counts of shaders, unless they are nil.
func opcodeGrid(before, after, shaders map[string]int) titledGrid {
	g := titledGrid{"Change per opcode", grid{header: []string{"Opcode", "Before", "After", "Change"}, left: 1}}
	if shaders != nil {
		g.header = append(g.header, "Shaders")
	}
	delta := listing.Subtract(before, after)
	for _, op := range first(delta.Largest(), opcodeLimit) {
		row := []string{op, strconv.Itoa(before[op]), strconv.Itoa(after[op]), fmt.Sprintf("%+d", delta[op]), strconv.Itoa(shaders[op])}
		g.rows = append(g.rows, row[:len(g.header)])
	}
	if len(delta) > opcodeLimit {
		g.title += fmt.Sprintf(" (the %d largest of %d)", opcodeLimit, len(delta))
	}
	return g
}

// Causes writes the groups of affected shaders that have an example, and counts
// the others.
func Causes(w *bufio.Writer, c *compare.Comparison, causes *compare.Causes, examples []compare.Example, colour bool) {
	fmt.Fprintln(w, verdict(c))
	for _, notice := range Notices(c) {
		fmt.Fprintln(w, notice)
	}
	if causes.Unlisted > 0 {
		fmt.Fprintf(w, "There is no code for %s: %s.\n", Count(causes.Unlisted, "shader"), Printable(causes.Missing))
	}
	rest := c.All.Affected - causes.Unlisted
	for i, e := range examples {
		g := causes.Groups[i]
		rest -= len(g.Members)
		fmt.Fprintf(w, "\n%d. %s (%.0f%%): %s\n", i+1, Count(len(g.Members), "shader"), float64(len(g.Members))*100/float64(c.All.Affected), describe(g.Change))
		if len(g.Sum) > 0 {
			sums := mapped(g.Sum.Largest(), func(op string) string { return fmt.Sprintf("%+d %s", g.Sum[op], op) })
			fmt.Fprintf(w, "   In all: %s\n", some(sums, 4))
		}
		fmt.Fprintf(w, "   Smallest: %s\n   %s\n", Printable(e.Shader().String()), firstDifference(&e))
		hunks := listing.Compare(e.Old.Assembly, e.New.Assembly, false).Hunks(1)
		lines := first(hunkLines(hunks[max(slices.IndexFunc(hunks, g.ShowsIn), 0):]), causeDiff)
		writeUnified(w, "     ", lines, colour)
		if more := len(hunkLines(hunks)) - len(lines); more > 0 {
			fmt.Fprintf(w, "   %s: %s\n", Count(more, "more line"), diffCommand(c, e.Pair))
		}
	}
	if more := len(causes.Groups) - len(examples); more > 0 {
		fmt.Fprintf(w, "\nAnd %s in %s, which --causes %d shows.\n", Count(rest, "shader"), Count(more, "smaller group"), len(causes.Groups))
	}
	drawAll(w, opcodeGrid(causes.Before, causes.After, causes.Shaders), tallyGrid(causes.Lines))
}

func describe(c listing.Change) string {
	var parts []string
	if c.Fewer != "" {
		parts = append(parts, "fewer "+c.Fewer)
	}
	if c.More != "" {
		parts = append(parts, "more "+c.More)
	}
	switch {
	case c.Incidental:
		return "only copies, waits and the width of masks changed"
	case parts == nil:
		return "the same opcodes, in another order or with other operands"
	}
	return strings.Join(parts, ", ")
}
