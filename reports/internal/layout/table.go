package layout

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// Table writes the report for a terminal.
func Table(w *bufio.Writer, c *compare.Comparison, d *Details) error {
	side := func(label string, r *db.Run) {
		if r.ID == 0 { // a file
			fmt.Fprintf(w, "%-7s %s\n", label, Printable(r.Config))
			return
		}
		fmt.Fprintf(w, "%-7s %s (run %d", label, Printable(r.Config), r.ID)
		if c.Before.Compiler != c.After.Compiler && r.Compiler != "" {
			fmt.Fprintf(w, ", compiler %s", Printable(shortHash(r.Compiler)))
		}
		fmt.Fprintln(w, ")")
	}
	writeMiscompiles(w, c)
	side("Before:", c.Before)
	side("After:", c.After)
	fmt.Fprintf(w, "\n%s\n", verdict(c))
	for _, notice := range Notices(c) {
		fmt.Fprintln(w, notice)
	}

	if g := statisticGrid(c); len(g.rows) > 0 {
		fmt.Fprintf(w, "\nTotals over all %s:\n", count(c.All.Shaders, "shader"))
		if err := g.draw(w); err != nil {
			return err
		}
		if names := unchanged(c); names != "" {
			fmt.Fprintln(w, wrap("Unchanged: "+Printable(names)+".", 80))
		}
	} else if c.All.Affected > 0 {
		fmt.Fprintln(w, "Their code changed, but no statistic did.")
	}
	if g := appGrid(c); len(g.rows) > 0 && !d.HideTable {
		fmt.Fprintf(w, "\nApps that changed (%d of %d):\n", len(g.rows), len(c.Apps))
		if err := g.draw(w); err != nil {
			return err
		}
	}
	if title, g := firingGrid(c); len(g.rows) > 0 {
		fmt.Fprintf(w, "\n%s:\n", title)
		if err := g.draw(w); err != nil {
			return err
		}
	}
	list := func(title string, pairs []compare.Pair) {
		if len(pairs) > 0 {
			fmt.Fprintf(w, "\n%s:\n  %s\n", title, strings.Join(oneSided(pairs), "\n  "))
		}
	}
	list("Lost", c.Lost)
	list("Gained", c.Gained)
	fmt.Fprintln(w)
	writeChanges(w, c, d)
	Extremes(w, c.Before, d)
	fmt.Fprintln(w, strings.Join(commitLines(c), "\n"))
	return nil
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
