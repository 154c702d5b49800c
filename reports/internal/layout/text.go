// Package layout writes comparisons and runs, one file for each format. It
// computes no statistics.
//
// # What each format has room for
//
//   - table: MaxWaves, Instrs, VGPRs, SpillVGPRs, Latency and InvThroughput have
//     first claim on the columns for apps. The passes and rules shown are those
//     that differ most.
//   - markdown: three each of miscompiles, limits exceeded, new failures and lost
//     shaders, and the totals of eight statistics. The other statistics, averages,
//     apps, stages and the most helped and hurt shaders are folded. Only the
//     examples are compiled again.
//   - html: the diffs are of the extremes of every statistic, of more in the leading
//     one, and of the smallest shaders. The page follows the system's light or dark setting.
package layout

import (
	"bufio"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// Printable writes control characters, direction overrides and bytes that are
// not UTF-8 as Go escapes.
func Printable(s string) string {
	hidden := func(r rune) bool { return r == utf8.RuneError || !strconv.IsGraphic(r) }
	if !strings.ContainsFunc(s, hidden) {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		text := s[:size]
		if hidden(r) {
			quoted := strconv.Quote(text)
			text = quoted[1 : len(quoted)-1]
		}
		b.WriteString(text)
		s = s[size:]
	}
	return b.String()
}

// number writes a total, less the noise that summing decimals leaves.
func number(f float64) string {
	if f != math.Trunc(f) {
		f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'g', 12, 64), 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

// percent writes a change as Mesa's fossil-db reports do.
func percent(c compare.Change) string {
	switch {
	case c.Same():
		return "."
	case c.Before == 0:
		return "+inf%"
	case c.After == 0:
		return "-inf%"
	}
	return fmt.Sprintf("%+.2f%%", c.Ratio()*100)
}

// relative is like percent, but calls a fall to zero what it is.
func relative(c compare.Change) string {
	if c.After == 0 && c.Before != 0 {
		return "-100.00%"
	}
	return percent(c)
}

// split writes what the helped and the hurt shaders did to a total, if there
// are both.
func split(t *compare.Total, of compare.Change) string {
	if t.Helped.Shaders == 0 || t.Hurt.Shaders == 0 {
		return ""
	}
	return percent(t.Helped.Of(of)) + ", " + percent(t.Hurt.Of(of))
}

// share writes the part of a group that is affected.
func share(g *compare.Group) string {
	return fmt.Sprintf("%.2f%%", float64(g.Affected)/float64(max(g.Shaders, 1))*100)
}

// Count writes a number of things, given the noun for one.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// A grid is a table of plain text.
type grid struct {
	header []string
	rows   [][]string
	// left is how many of the first columns are aligned left. The others hold
	// numbers.
	left int
	// tones say which cells are changes for the better or the worse, and colour
	// whether a terminal is to show them.
	tones  map[place]tone
	colour bool
}

// draw writes the grid for a terminal. Only writing can fail, and w keeps that error.
func (g grid) draw(w *bufio.Writer) {
	align := make([]tw.Align, len(g.header))
	for i := range align {
		align[i] = tw.AlignRight
		if i < g.left {
			align[i] = tw.AlignLeft
		}
	}
	cells := tw.CellAlignment{PerColumn: align}
	t := tablewriter.NewTable(w,
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone), tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithHeaderAlignmentConfig(cells), tablewriter.WithRowAlignmentConfig(cells))
	t.Header(mapped(g.header, Printable))
	for i, row := range g.rows {
		row = mapped(row, Printable)
		for j := range row {
			row[j] = g.tones[place{i, j}].paint(row[j], g.colour)
		}
		_ = t.Append(row)
	}
	_ = t.Render()
}

// mapped never returns nil, so an empty list is [] in JSON.
func mapped[From, To any](list []From, f func(From) To) []To {
	out := make([]To, len(list))
	for i, s := range list {
		out[i] = f(s)
	}
	return out
}
