package layout

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/shaderstat/shaderstat/db"
)

// This file has the syntax of GitHub's and GitLab's markdown. Text that is not
// ours is always in a code span or block, where neither markup nor mentions and
// links to issues are recognised.

// markdown writes a grid whose cells are already markdown.
func (g grid) markdown(w io.Writer) {
	row := func(i int, cells []string) {
		// A bar would end its cell even inside a code span.
		cells = mapped(cells, func(s string) string { return strings.ReplaceAll(s, "|", `\|`) })
		for j := range cells {
			cells[j] = g.tones[place{i, j}].label(cells[j])
		}
		fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | "))
	}
	fmt.Fprintln(w)
	row(-1, g.header)
	fmt.Fprintf(w, "|%s%s\n", strings.Repeat(":--|", g.left), strings.Repeat("--:|", len(g.header)-g.left))
	for i, cells := range g.rows {
		row(i, cells)
	}
}

// quoted returns the grid with quote applied to the columns that hold text.
func (g grid) quoted(quote func(string) string) grid {
	rows := make([][]string, len(g.rows))
	for i, row := range g.rows {
		rows[i] = append(mapped(row[:g.left], quote), row[g.left:]...)
	}
	g.rows = rows
	return g
}

// known quotes the name of a statistic, unless it is one of ours.
func known(name string, quote func(string) string) string {
	if s, place := db.Describe(name); place >= 0 && s.Name == name {
		return name
	}
	return quote(name)
}

func statisticName(name string) string { return known(name, code) }

// code returns a code span that shows s, or both ends of it if it is very long.
func code(s string) string {
	if s == "" {
		return ""
	}
	s = clip(Printable(s), 160)
	ticks := fence(s, 1)
	// A parser drops one space from each end.
	if strings.Trim(s, "` ") != s {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

// clip puts an ellipsis in the middle of a text of over n bytes.
func clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	head, tail := n/2, len(s)-n/2
	for !utf8.RuneStart(s[head]) {
		head--
	}
	for !utf8.RuneStart(s[tail]) {
		tail++
	}
	return s[:head] + "…" + s[tail:]
}

func fenced(w io.Writer, language string, lines []string) {
	text := strings.Join(lines, "\n")
	fmt.Fprintf(w, "\n%s%s\n%s\n%[1]s\n", fence(text, 3), language, text)
}

// fence returns at least n backticks, and more than s has in a row.
func fence(s string, n int) string {
	ticks := strings.Repeat("`", n)
	for strings.Contains(s, ticks) {
		ticks += "`"
	}
	return ticks
}
