package layout

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/survey"
	status "github.com/shaderstat/shaderstat/internal/verdict"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
	"github.com/shaderstat/shaderstat/reports/internal/listing"
)

func coverage(c survey.Coverage, quote func(string) string) string {
	text := fmt.Sprintf("%s under %s", Count(c.Shaders, "shader"), quote(c.Config))
	if c.Failed > 0 {
		text += fmt.Sprintf(" (%d more failed)", c.Failed)
	}
	return text
}

// worthColumns are the statistics of an ablation. The first orders its rows.
var worthColumns = []string{"Instrs", "Latency", "InvThroughput", "VGPRs", "MaxWaves", "CodeSize"}

// Ablation writes what leaving out each pass or rule does, the most valuable first.
func Ablation(w *bufio.Writer, a *survey.Ablation, markdown, colour bool) {
	quote := Printable
	if markdown {
		quote = code
	}
	wrong := strings.Join(counterexamples("under "+a.Config, &db.Run{Counterexamples: a.Counterexamples}), "\n")
	if wrong != "" {
		if markdown {
			wrong = "    " + strings.ReplaceAll(strings.TrimSpace(wrong), "\n", "\n    ") + "\n"
		}
		fmt.Fprintln(w, wrong)
	}
	fmt.Fprintf(w, "Change of each total without a %s, over %s.\n", a.Part, coverage(a.Coverage, quote))
	fmt.Fprintf(w, "Helps and Hurts count the shaders that it makes shorter and longer. Time is its share of compiling.\n")
	g, idle, futile := worthGrid(a)
	g.colour = colour
	if markdown {
		for _, row := range g.rows {
			row[0] = code(row[0])
		}
		g.markdown(w)
	} else {
		g.draw(w)
	}
	for i, names := range [][]string{futile, idle} {
		if len(names) > 0 {
			title := []string{"Fired, but changed no code", "Never fired"}[i]
			fmt.Fprintf(w, "\n%s\n", wrap(fmt.Sprintf("%s (%d): %s.", title, len(names), strings.Join(mapped(names, quote), ", ")), 100))
		}
	}
	fmt.Fprintf(w, "\n%s\n", Unverified)
}

// worthGrid leaves out the rules that never fired, and those that changed nothing.
func worthGrid(a *survey.Ablation) (g grid, idle, futile []string) {
	g = grid{header: slices.Concat([]string{"Without", "Changed", "Lost", "Helps", "Hurts"}, worthColumns, []string{"Time"}), left: 1}
	lead := worthColumns[0]
	byWorth := func(x, y survey.Worth) int { return cmp.Or(y.Lost-x.Lost, cmp.Compare(y.Delta[lead], x.Delta[lead])) }
	for _, worth := range slices.SortedStableFunc(slices.Values(a.Worths), byWorth) {
		switch {
		case a.Part == "pass":
		case worth.Fired == 0:
			idle = append(idle, worth.Name)
			continue
		case worth.Changed+worth.Lost == 0:
			futile = append(futile, worth.Name)
			continue
		}
		row := append([]string{worth.Name}, mapped([]int{worth.Changed, worth.Lost, worth.Raised[lead], worth.Lowered[lead]}, strconv.Itoa)...)
		for _, name := range worthColumns {
			s, _ := db.Describe(name)
			change := compare.Change{Before: a.Totals[name], After: a.Totals[name] + worth.Delta[name]}
			g.tint(len(row), toneOf(&compare.Statistic{Statistic: s}, change))
			row = append(row, relative(change))
		}
		g.rows = append(g.rows, append(row, fmt.Sprintf("%.2f%%", 100*worth.Time.Seconds()/a.Time.Seconds())))
	}
	return g, idle, futile
}

// countGrid has a row for each of the largest counts.
func countGrid(heading string, counts map[string]*survey.Count, limit int) grid {
	g := grid{header: []string{heading, "Times", "Shaders"}, left: 1}
	largestFirst := func(a, b string) int { return cmp.Or(counts[b].Times-counts[a].Times, cmp.Compare(a, b)) }
	for _, key := range first(slices.SortedFunc(maps.Keys(counts), largestFirst), limit) {
		g.rows = append(g.rows, []string{key, strconv.Itoa(counts[key].Times), strconv.Itoa(counts[key].Shaders)})
	}
	return g
}

// Occurrences writes where a pattern was found.
func Occurrences(w *bufio.Writer, s *survey.Search, pattern string) {
	all := s.Patterns[pattern]
	fmt.Fprintf(w, "%s occurs %s, in %d of %s.\n", Printable(pattern), Count(all.Times, "time"), all.Shaders, coverage(s.Coverage, Printable))
	drawAll(w, titledGrid{"By app", countGrid("App", s.Apps, len(s.Apps))})
	for _, e := range s.Examples {
		fmt.Fprintf(w, "\n%s (%s):\n  %s\n", Printable(e.Shader), Count(e.Size, "instruction"), strings.ReplaceAll(e.Lines, "\n", "\n  "))
	}
}

// Shapes writes the commonest patterns of a search.
func Shapes(w *bufio.Writer, s *survey.Search, limit int) {
	fmt.Fprintf(w, "The commonest of %s in the final IR of %s:\n", Count(len(s.Patterns), "shape"), coverage(s.Coverage, Printable))
	countGrid("Shape", s.Patterns, limit).draw(w)
}

// Reduction writes how far a shader has shrunk, its diff, and the command that shows
// it again. The statistic is empty for a miscompile.
func Reduction(w *bufio.Writer, c *compare.Comparison, r *survey.Reduction, statistic, file string, colour bool) {
	whole, _ := r.Whole[1].Stat("Instrs")
	reduced, counted := r.Reduced[1].Stat("Instrs")
	fmt.Fprintf(w, "Wrote %s, after trying %s.\n", Printable(file), Count(r.Tries, "version"))
	if counted {
		fmt.Fprintf(w, "It has %s instructions of the %s that there were (%.0f%%).\n", number(reduced), number(whole), 100*reduced/whole)
	}
	if r.TimedOut {
		fmt.Fprintln(w, "The time ran out; more --time may make it smaller.")
	}
	repeat := []string{"compare", "--before", c.Before.Config, "--after", c.After.Config, file}
	if statistic == "" {
		repeat = slices.Insert(repeat, 1, "--verify")
	}
	for i, side := range c.Sides() {
		value, _ := r.Reduced[i].Stat(statistic)
		was, _ := r.Whole[i].Stat(statistic)
		if v := r.Reduced[i].Verdict; v.Status == status.Miscompiled {
			fmt.Fprintf(w, "Miscompiled %s, by %s: %s\n", side.Name, Printable(v.Pass), Printable(cmp.Or(v.Reason, fmt.Sprintf("%s is %s, not %s", v.Output, v.Got, v.Want))))
		} else if statistic != "" {
			fmt.Fprintf(w, "%s %s: %s (it was %s)\n", Printable(statistic), side.Name, number(value), number(was))
		}
	}
	e := &compare.Example{Old: r.Reduced[0].Listing, New: r.Reduced[1].Listing}
	if e.HasCode() {
		fmt.Fprintf(w, "%s\n\n--- %s\n+++ %s\n", firstDifference(e), runLabel(c.Before), runLabel(c.After))
		writeUnified(w, "", unified(listing.Compare(e.Old.Assembly, e.New.Assembly, false), 3), colour)
	}
	fmt.Fprintf(w, "\nTo see it again:\n  %s\n", command(repeat...))
}
