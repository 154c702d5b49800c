package layout

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/shaderstat/shaderstat/reports/internal/annotate"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// This file has what explain, markdown and HTML say of the source lines of a change.

const (
	explainedLines = 15
	exampleLines   = 8
	namedEdits     = 6
)

// lineChanges is the part of an example that points at its source.
type lineChanges struct {
	notes []string
	titledGrid
}

// newLineChanges shows up to n lines. It is empty unless both sides have theirs.
func newLineChanges(c *compare.Comparison, e *compare.Example, n int, quote func(string) string) (l lineChanges) {
	change := e.Lines()
	switch {
	case change == nil:
		return l
	case change.ByNumber && c.WasEdited(e.Pair):
		l.notes = []string{"The source changed, and its lines cannot be matched, since the module does not hold their text."}
		return l
	case len(change.Edits) > 0:
		l.notes = []string{"The source changed at " + some(mapped(editedRanges(change.Edits), quote), namedEdits) + "."}
	case !c.WasEdited(e.Pair):
		l.notes = []string{"The source is the same on both sides."}
	}
	if before, after := &change.Before.Peak, &change.After.Peak; before.VGPRs != after.VGPRs {
		l.notes = append(l.notes, fmt.Sprintf("The pressure peaked at %s, at %s, and now peaks at %d, at %s.",
			Count(before.VGPRs, "live VGPR"), quote(before.Stack[0].String()), after.VGPRs, quote(after.Stack[0].String())))
	}
	l.titledGrid = lineGrid(first(change.Moves, n))
	if len(change.Moves) > n {
		l.title += fmt.Sprintf(" (%d of %d)", n, len(change.Moves))
	}
	return l
}

// editedRanges names the runs of edited lines. Those that are gone have their old numbers.
func editedRanges(edits []annotate.Match) (ranges []string) {
	for len(edits) > 0 {
		start, n := edits[0], 1
		continues := func(m annotate.Match) bool {
			return m.Line().File == start.Line().File && m.Line().Number == start.Line().Number+n
		}
		for n < len(edits) && continues(edits[n]) {
			n++
		}
		text := start.Line().String()
		if n > 1 {
			text += "-" + strconv.Itoa(start.Line().Number+n-1)
		}
		if start.After == nil {
			text += " (removed)"
		}
		ranges, edits = append(ranges, text), edits[n:]
	}
	return ranges
}

var lineMeasures = []struct {
	title string
	of    annotate.Measure
}{{"Instrs", annotate.Instrs}, {"In calls", annotate.CallInstrs}, {"Cycles", annotate.Cycles}, {"VGPRs at the peak", annotate.Held}}

// lineGrid has a column for each measure that changed.
func lineGrid(moves []annotate.Match) titledGrid {
	g := titledGrid{"Lines that changed", grid{header: []string{"Line", "Source"}, left: 2}}
	g.rows = mapped(moves, func(m annotate.Match) []string { return []string{m.Line().String() + editNote(m), quotation(m.Line())} })
	for _, measure := range lineMeasures {
		if !slices.ContainsFunc(moves, func(m annotate.Match) bool { return m.Delta(measure.of) != 0 }) {
			continue
		}
		g.header = append(g.header, measure.title)
		for i, m := range moves {
			before, after := m.Values(measure.of)
			cell := ""
			if before != after {
				cell = fmt.Sprintf("%d -> %d (%+d)", before, after, after-before)
			}
			g.rows[i] = append(g.rows[i], cell)
		}
	}
	return g
}

func editNote(m annotate.Match) string {
	switch {
	case !m.IsEdit():
		return ""
	case m.Before == nil:
		return " (new)"
	case m.After == nil:
		return " (removed)"
	}
	return " (edited)"
}

// tallyGrid has the lines that changed most over all affected shaders.
func tallyGrid(t annotate.Tally) titledGrid {
	g := titledGrid{"Change per source line", grid{header: []string{"Line", "Source", "Instrs", "Shaders"}, left: 2}}
	for _, s := range first(t.Largest(), explainedLines) {
		g.rows = append(g.rows, []string{s.Place, abridge(Printable(s.Text)), fmt.Sprintf("%+d", s.Instrs), strconv.Itoa(s.Shaders)})
	}
	if len(t) > explainedLines {
		g.title += fmt.Sprintf(" (the %d largest of %d)", explainedLines, len(t))
	}
	return g
}
