package layout

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// Fossil writes what fossil-db's report-fossil.py would.
func Fossil(w *bufio.Writer, r *Report) error {
	c, d := r.Comparison, r.Details
	writeMiscompiles(w, c)
	writeIgnored(w, "after", c.Gained)
	writeIgnored(w, "before", c.Lost)
	fmt.Fprintf(w, "%s\n\n", strings.Join(append([]string{"Totals:"}, totalLines(c, overAll)...), "\n"))
	fmt.Fprintf(w, "%s\n\n", strings.Join(commitLines(c)[1:], "\n"))
	writeChanges(w, c, d, compare.ScriptName)
	if !d.HideTable {
		writeAppTable(w, c)
	}
	Extremes(w, c.Before, d, compare.ScriptName)
	return nil
}

func writeIgnored(w *bufio.Writer, side string, pairs []compare.Pair) {
	const shaderLimit, appLimit = 5, 7
	if len(pairs) == 0 {
		return
	}
	var names, apps []string
	for i, p := range pairs {
		apps = append(apps, p.Shader().App)
		if i < shaderLimit {
			names = append(names, compare.ScriptName(cmp.Or(p.Before, p.After)))
		}
	}
	if len(pairs) > shaderLimit {
		names = append(names, fmt.Sprintf("and %d more", len(pairs)-shaderLimit))
	}
	apps = slices.Compact(apps)
	from := strings.Join(first(apps, appLimit), ", ")
	if len(apps) > appLimit {
		from += "..."
	}
	fmt.Fprintf(w, "*** Shaders only in '%s' results are ignored:\n%s\nfrom %d apps: %s\n\n", side, Printable(strings.Join(names, ", ")), len(apps), Printable(from))
}

func writeAppTable(w *bufio.Writer, c *compare.Comparison) {
	const corner = "PERCENTAGE DELTAS"
	var columns []int
	for i := range c.Statistics {
		if inFossilDB(c, i) && !c.All.Totals[i].All.Same() {
			columns = append(columns, i)
		}
	}
	width := max(len(corner), widest(c.Apps, func(g compare.Group) string { return g.Name })) + 1
	row := func(name, shaders string, cell func(column int) string) string {
		text := fmt.Sprintf(" %-*s%-8s", width, Printable(name), shaders)
		for _, i := range columns {
			text += centred(cell(i), max(utf8.RuneCountInString(Printable(c.Statistics[i].Name)), 9)+1)
		}
		return text
	}
	group := func(name string, shaders int, g *compare.Group, over func(*compare.Total) compare.Change) {
		fmt.Fprintln(w, row(name, fmt.Sprint(shaders), func(i int) string { return percent(over(&g.Totals[i])) }))
	}
	legend := row(corner, "Shaders", func(i int) string { return Printable(c.Statistics[i].Name) })
	rule := " " + strings.Repeat("-", utf8.RuneCountInString(legend))

	// The legend is repeated every twenty rows or so, at even intervals.
	sections := max(1, len(c.Apps)/20)
	for i := range c.Apps {
		if i%((len(c.Apps)+sections-1)/sections) == 0 {
			fmt.Fprintln(w, legend)
		}
		group(c.Apps[i].Name, c.Apps[i].Shaders, &c.Apps[i], overAll)
	}
	if len(c.Apps) == 0 {
		fmt.Fprintln(w, " "+legend)
	}
	fmt.Fprintln(w, rule)
	group("All affected", c.All.Affected, &c.All, overAffected)
	fmt.Fprintln(w, rule)
	group("Total", c.All.Shaders, &c.All, overAll)
	fmt.Fprintln(w)
}

func centred(text string, width int) string {
	spare := max(0, width-utf8.RuneCountInString(text))
	return strings.Repeat(" ", spare/2) + text + strings.Repeat(" ", spare-spare/2)
}
