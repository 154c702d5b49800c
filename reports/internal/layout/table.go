package layout

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// Table writes the report for a terminal.
func Table(w *bufio.Writer, r *Report) error {
	tableBody(w, r)
	fmt.Fprintln(w, strings.Join(commitLines(r.Comparison), "\n"))
	return nil
}

// tableBody writes all but the block for a commit message.
func tableBody(w *bufio.Writer, r *Report) {
	c, d := r.Comparison, r.Details
	side := func(label string, r *db.Run) {
		if !r.Stored() {
			fmt.Fprintf(w, "%-7s %s\n", label, Printable(r.Config))
			return
		}
		fmt.Fprintf(w, "%-7s %s (run %d", label, Printable(r.Config), r.ID)
		if c.Before.Compiler != c.After.Compiler && r.Compiler != "" {
			fmt.Fprintf(w, ", compiler %s", Printable(shortHash(r.Compiler)))
		}
		fmt.Fprintln(w, ")")
		if text := provenance(r, Printable); text != "" {
			fmt.Fprintf(w, "%-7s %s\n", "", text)
		}
	}
	writeMiscompiles(w, c)
	side("Before:", c.Before)
	side("After:", c.After)
	writeRules(w, c)
	fmt.Fprintf(w, "\n%s\n", verdict(c))
	if wrong := miscompileSummary(c); wrong != "" {
		fmt.Fprintln(w, "Miscompiled: "+wrong)
	}
	for _, notice := range append(Notices(c), silent(c)...) {
		fmt.Fprintln(w, notice)
	}

	writeGrids(w, r)
	list := func(title string, pairs []compare.Pair) {
		if len(pairs) > 0 {
			fmt.Fprintf(w, "\n%s:\n  %s\n", title, strings.Join(oneSided(pairs), "\n  "))
		}
	}
	list("Lost", c.Lost)
	list("Gained", c.Gained)
	fmt.Fprintln(w)
	writeEdit(w, r)
	writeChanges(w, c, d, OwnName)
	Extremes(w, c.Before, d, OwnName)
}

func writeRules(w *bufio.Writer, c *compare.Comparison) {
	for _, rules := range ruleLists(c) {
		fmt.Fprintf(w, "%s:\n  %s\n", rules.Title, strings.Join(excerpt(rules.Lines, openRules), "\n  "))
	}
}

func writeGrids(w *bufio.Writer, r *Report) {
	c := r.Comparison
	draw := func(title string, g grid) {
		g.colour = r.Colour
		drawAll(w, titledGrid{title, g})
	}
	if moved := c.Moved(); len(moved) > 0 {
		draw("Totals over all "+Count(c.All.Shaders, "shader"), statisticGrid(c, moved))
		if names := unchanged(c); names != "" {
			fmt.Fprintln(w, wrap("Unchanged: "+Printable(names)+".", 80))
		}
	}
	draw(averagesTitle, averageGrid(c))
	for _, line := range first(concentrations(c, Printable), 5) {
		fmt.Fprintln(w, line)
	}
	if g := groupGrid(c, "App", c.Apps); !r.Details.HideTable {
		draw(fmt.Sprintf("Apps that changed (%d of %d)", len(g.rows), len(c.Apps)), g)
	}
	draw(ownRuleGrid(c))
	draw(firingGrid(c))
}

// wrap breaks text at spaces into lines of about the given width.
func wrap(text string, width int) string {
	var lines []string
	for len(text) > width {
		i := strings.LastIndexByte(text[:width+1], ' ')
		if i < 0 {
			break
		}
		lines, text = append(lines, text[:i]), text[i+1:]
	}
	return strings.Join(append(lines, text), "\n")
}
