package layout

import (
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
	"github.com/shaderstat/shaderstat/reports/internal/listing"
)

// This file has the code that markdown and HTML show of their examples.

const (
	renumberedMark   = "!"
	renumberedCaveat = "A line marked ! has other registers or labels before; it is shown as it is after. The diff command shows both with --exact."
)

// hasCode reports whether the runs are such that `diff` can show their code.
func (r *Report) hasCode() bool {
	return r.Before.Origin == db.Compiled && r.After.Origin == db.Compiled
}

// exampleDiff is a unified diff in which only a line that both sides have is unmarked.
func exampleDiff(e *compare.Example, context int) (lines []string) {
	for _, h := range listing.Compare(e.Old.Assembly, e.New.Assembly, false).Hunks(context) {
		lines = append(lines, hunkHeader(h))
		for _, l := range h.Lines {
			mark := string(l.Mark)
			if l.Mark == listing.Both && l.Before != l.After {
				mark = renumberedMark
			}
			lines = append(lines, mark+Printable(l.Text()))
		}
	}
	return lines
}

// distinctions has a clause for each shader that changed the most in some statistic.
func distinctions(c *compare.Comparison, quote func(string) string) map[compare.Pair]string {
	clauses := map[compare.Pair]string{}
	name := func(i int) string { return known(c.Statistics[i].Name, quote) }
	for _, e := range c.MostChanged() {
		if len(e.Hurt) > 0 {
			clauses[e.Pair] += ", the most hurt in " + some(mapped(e.Hurt, name), 5)
		}
		if len(e.Helped) > 0 {
			clauses[e.Pair] += ", the most helped in " + some(mapped(e.Helped, name), 5)
		}
	}
	return clauses
}

// excerpt returns up to n lines, and then one that counts the rest.
func excerpt(lines []string, n int) []string {
	if len(lines) <= n {
		return lines
	}
	return append(lines[:n:n], "… and "+Count(len(lines)-n, "more line"))
}
