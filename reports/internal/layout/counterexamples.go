package layout

import (
	"bufio"
	"fmt"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// Counterexamples writes the cases that show rules of a run to be wrong.
func Counterexamples(w *bufio.Writer, r *db.Run) {
	for _, line := range counterexamples("under "+r.Config, r) {
		fmt.Fprintln(w, line)
	}
}

// counterexamples returns a paragraph for each, with the empty line that ends it.
func counterexamples(where string, r *db.Run) (lines []string) {
	for _, c := range r.Counterexamples {
		lines = append(lines,
			fmt.Sprintf("WRONG RULE %s: %s", where, c.Rule),
			"  at:     "+c.Place,
			"  with:   "+c.Inputs,
			"  want:   "+c.Want,
			"  got:    "+c.Got,
			"")
	}
	return mapped(lines, Printable)
}

// wrongRules has a line for each counterexample of either side.
func wrongRules(c *compare.Comparison) (lines []string) {
	for _, side := range c.Sides() {
		for _, e := range side.Run.Counterexamples {
			lines = append(lines, fmt.Sprintf("WRONG RULE %s: %s: %s gives %s, not %s, with %s", side.Name, e.Place, e.Rule, e.Got, e.Want, e.Inputs))
		}
	}
	return mapped(lines, Printable)
}

type jsonCounterexample struct {
	Side string `json:"side"`
	db.Counterexample
}

func jsonCounterexamples(c *compare.Comparison) []jsonCounterexample {
	all := []jsonCounterexample{}
	for _, side := range c.Sides() {
		for _, e := range side.Run.Counterexamples {
			all = append(all, jsonCounterexample{side.Name, e})
		}
	}
	return all
}
