package layout

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// shaderDBOnly are the statistics that fossil-db does not have.
var shaderDBOnly = []string{"Spills", "Fills", "Loops"}

// Commit writes the fossil-db block of a Mesa commit message.
func Commit(w *bufio.Writer, c *compare.Comparison) error {
	writeMiscompiles(w, c)
	fmt.Fprintln(w, strings.Join(commitLines(c), "\n"))
	return nil
}

func commitLines(c *compare.Comparison) []string {
	heading := "fossil-db:"
	if c.After.Chip != "" {
		heading = fmt.Sprintf("fossil-db (%s):", c.After.Chip)
	}
	lines := []string{heading, fmt.Sprintf("Totals from %d (%s of %d) affected shaders:", c.All.Affected, share(&c.All), c.All.Shaders)}
	for i, s := range c.Statistics {
		t := &c.All.Totals[i]
		if t.Affected.Before == t.Affected.After || slices.Contains(shaderDBOnly, s.Name) {
			continue
		}
		line := fmt.Sprintf("%s: %s -> %s (%s)", s.Name, number(t.Affected.Before), number(t.Affected.After), percent(t.Affected))
		if parts := split(t, t.Affected); parts != "" {
			line += "; split: " + parts
		}
		lines = append(lines, line)
	}
	return mapped(lines, Printable)
}
