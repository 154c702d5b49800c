package layout

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
	"github.com/shaderstat/shaderstat/reports/internal/listing"
)

// A DiffStyle says how to show the code of a shader.
type DiffStyle struct {
	Form    string // "asm", "ir", or a part of the name of one of a driver's
	Exact   bool   // whether other numbers for registers and labels are a change
	Context int    // unchanged lines around each change
	Width   int    // of two columns side by side; 0 gives a unified diff
	Colour  bool
}

// Text returns the form of a listing that is to be shown, if it has that.
func (s DiffStyle) Text(l *db.Listing) string {
	switch s.Form {
	case "", "asm":
		return l.Assembly
	case "ir":
		return l.IR
	}
	return l.Form(s.Form)
}

// Diff writes the difference between the sides of an example.
func Diff(w *bufio.Writer, c *compare.Comparison, e *compare.Example, style DiffStyle) {
	before, after := style.Text(&e.Old), style.Text(&e.New)
	d := listing.Compare(before, after, style.Exact)
	writeShader(w, c, e.Pair)
	if d.Removed+d.Added == 0 {
		fmt.Fprintln(w, "Both sides are the same.")
		return
	}
	fmt.Fprintf(w, "%s removed and %d added", Count(d.Removed, "line"), d.Added)
	if d.Renumbered > 0 {
		fmt.Fprintf(w, "; %d more differ only in registers or labels, which --exact shows", d.Renumbered)
	}
	fmt.Fprintf(w, ".\n\n--- %s\n+++ %s\n", runLabel(c.RunBefore(e.Shader())), runLabel(c.After))
	if style.Width == 0 {
		writeUnified(w, "", unified(d, style.Context), style.Colour)
		return
	}
	for _, h := range d.Hunks(style.Context) {
		fmt.Fprintln(w, hunkHeader(h))
		writeColumns(w, h.Lines, style)
	}
}

func runLabel(r *db.Run) string { return Printable(fmt.Sprintf("%s (run %d)", r.Config, r.ID)) }

func diffCommand(c *compare.Comparison, p compare.Pair) string {
	return command(append(diffWords(c), p.Shader().String())...)
}

// writeShader names a shader, and says how its statistics moved.
func writeShader(w *bufio.Writer, c *compare.Comparison, p compare.Pair) {
	fmt.Fprintln(w, Printable(p.Shader().String()))
	for _, line := range moves(c, p, Printable) {
		fmt.Fprintln(w, "  "+line)
	}
	if c.WasEdited(p) {
		fmt.Fprintln(w, "Its source differs between the runs.")
	}
}

// moves describes the statistics that differ in a pair, the most telling first.
func moves(c *compare.Comparison, p compare.Pair, quote func(string) string) (lines []string) {
	for _, i := range c.Moved() {
		s := &c.Statistics[i]
		if before, after, ok := s.Values(p); ok && before != after {
			change := compare.Change{Before: before, After: after}
			lines = append(lines, fmt.Sprintf("%s %s -> %s (%s)", known(s.Name, quote), number(before), number(after), toneIn(c, i, change).label(relative(change))))
		}
	}
	if lines == nil {
		return []string{"no statistic moved"}
	}
	return lines
}

func hunkHeader(h listing.Hunk) string {
	return fmt.Sprintf("@@ -%d,%d +%d,%d @@", h.Before.Start, h.Before.Count, h.After.Start, h.After.Count)
}

func unified(d *listing.Diff, context int) []string { return hunkLines(d.Hunks(context)) }

func hunkLines(hunks []listing.Hunk) (lines []string) {
	for _, h := range hunks {
		lines = append(lines, hunkHeader(h))
		for _, l := range h.Lines {
			lines = append(lines, string(l.Mark)+Printable(l.Text()))
		}
	}
	return lines
}

// markTones borrow the red and the green that diffs have everywhere.
var markTones = map[listing.Mark]tone{listing.Removed: worse, listing.Added: better}

func writeUnified(w *bufio.Writer, indent string, lines []string, colour bool) {
	for _, line := range lines {
		fmt.Fprintln(w, indent+markTones[listing.Mark(line[0])].paint(line, colour))
	}
}

// writeColumns sets the lines that a change removed beside those that it added,
// with the marks of diff -y between them. A long line continues below.
func writeColumns(w *bufio.Writer, lines []listing.Line, style DiffStyle) {
	width := max((style.Width-3)/2, 10)
	row := func(before, after string, mark byte) {
		var leftTone, rightTone tone
		if mark != ' ' {
			leftTone, rightTone = markTones[listing.Removed], markTones[listing.Added]
		}
		left, right := []rune(Printable(before)), []rune(Printable(after))
		for len(left)+len(right) > 0 {
			l, r := first(left, width), first(right, width)
			text := fmt.Sprintf("%s %c %s", leftTone.paint(fmt.Sprintf("%-*s", width, string(l)), style.Colour), mark, rightTone.paint(string(r), style.Colour))
			fmt.Fprintln(w, strings.TrimRight(text, " "))
			left, right = left[len(l):], right[len(r):]
		}
	}
	var removed []string
	flush := func() {
		for ; len(removed) > 0; removed = removed[1:] {
			row(removed[0], "", '<')
		}
	}
	for _, l := range lines {
		switch {
		case l.Mark == listing.Removed:
			removed = append(removed, l.Before)
		case l.Mark == listing.Both:
			flush()
			row(l.Before, l.After, ' ')
		case len(removed) > 0:
			row(removed[0], l.After, '|')
			removed = removed[1:]
		default:
			row("", l.After, '>')
		}
	}
	flush()
}
