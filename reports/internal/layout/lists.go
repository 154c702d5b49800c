package layout

import (
	"bufio"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// This file has the lists of shaders that report-fossil.py prints on request.

// listLimit is how many shaders such a list has.
const listLimit = 40

// A Namer returns what a format calls a shader.
type Namer func(*db.Result) string

// OwnName is the Namer of every format but fossil.
func OwnName(r *db.Result) string { return r.Shader.String() }

func writeChanges(w *bufio.Writer, c *compare.Comparison, d *Details, name Namer) {
	for _, list := range []struct {
		title string
		order compare.Order
		names []string
	}{
		{"RELATIVE", compare.Relative, d.RelChanges},
		{"ABSOLUTE", compare.Absolute, d.AbsChanges},
		{"SMALL RELATIVE", compare.RelativeSmall, d.RelSmallChanges},
	} {
		for _, i := range pickShared(c, list.names, func(i int) bool { return c.All.Totals[i].Moved() }) {
			helped, hurt := c.Rank(i, list.order)
			writeMoves(w, list.title+" IMPROVEMENTS - "+Printable(c.Statistics[i].Name), helped, name)
			writeMoves(w, list.title+" REGRESSIONS - "+Printable(c.Statistics[i].Name), hurt, name)
		}
	}
	if d.Affected {
		fmt.Fprintln(w, " AFFECTED SHADERS")
		for _, p := range first(c.BySize(), listLimit+1) {
			fmt.Fprintf(w, " %s\n", Printable(name(p.Before)))
		}
		fmt.Fprintln(w)
	}
	if d.AffectedApps {
		fmt.Fprintln(w, " AFFECTED APPLICATIONS")
		for _, app := range c.Apps {
			if slices.ContainsFunc(app.Totals, func(t compare.Total) bool { return !t.All.Same() }) {
				fmt.Fprintf(w, " %s\n", Printable(app.Name))
			}
		}
		fmt.Fprintln(w)
	}
}

func writeMoves(w *bufio.Writer, title string, moves []compare.Move, name Namer) {
	moves = first(moves, listLimit)
	width := max(32, utf8.RuneCountInString(title), widest(moves, func(m compare.Move) string { return name(m.Pair.Before) })) + 5
	fmt.Fprintf(w, " %-*sBefore     After      Delta      Percentage\n", width, title)
	for _, m := range moves {
		delta := number(m.Change.After - m.Change.Before)
		if delta[0] != '-' {
			delta = "+" + delta
		}
		fmt.Fprintf(w, " %-*s%-11s%-11s%-11s%-11s\n", width, Printable(name(m.Pair.Before)), number(m.Change.Before), number(m.Change.After), delta, percent(m.Change))
	}
	fmt.Fprintln(w)
}

// Extremes writes the worst and the best shaders of a run.
func Extremes(w *bufio.Writer, r *db.Run, d *Details, name Namer) {
	list := func(title string, names []string, worst bool) {
		at := func(i int) *db.Statistic { return &r.Statistics[i] }
		for _, i := range pick(names, len(r.Statistics), at, func(i int) bool { return at(i).Better != db.Neither }) {
			fmt.Fprintf(w, " %s SHADERS - %s\n", title, Printable(at(i).Name))
			results := first(compare.Extremes(r, i, worst), listLimit)
			width := widest(results, name) + 5
			for _, result := range results {
				fmt.Fprintf(w, " %-*s%s\n", width, Printable(name(result)), at(i).Kind.Append(nil, result.Value(i)))
			}
			fmt.Fprintln(w)
		}
	}
	list("WORST", d.Worst, true)
	list("BEST", d.Best, false)
}

func first[T any](list []T, n int) []T { return list[:min(len(list), n)] }

func widest[T any](list []T, name func(T) string) (width int) {
	for _, item := range list {
		width = max(width, utf8.RuneCountInString(Printable(name(item))))
	}
	return width
}
