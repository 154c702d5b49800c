package layout

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// shaderDBOnly are the statistics that the embedded compiler keeps for
// shader-db, and that RADV's fossil-db does not have.
var shaderDBOnly = []string{"Spills", "Fills", "Loops"}

// Commit writes the fossil-db block of a Mesa commit message.
func Commit(w *bufio.Writer, r *Report) error {
	c := r.Comparison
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
	return append(mapped(lines, Printable), totalLines(c, overAffected)...)
}

func overAll(t *compare.Total) compare.Change      { return t.All }
func overAffected(t *compare.Total) compare.Change { return t.Affected }

// totalLines has a line for each statistic whose total changed.
func totalLines(c *compare.Comparison, over func(*compare.Total) compare.Change) (lines []string) {
	for i, s := range c.Statistics {
		t := &c.All.Totals[i]
		if over(t).Same() || !inFossilDB(c, i) {
			continue
		}
		line := fmt.Sprintf("%s: %s -> %s (%s)", Printable(s.Name), number(over(t).Before), number(over(t).After), percent(over(t)))
		if parts := split(t, over(t)); parts != "" {
			line += "; split: " + parts
		}
		lines = append(lines, line)
	}
	return lines
}

func inFossilDB(c *compare.Comparison, i int) bool {
	return !slices.Contains(shaderDBOnly, c.Statistics[i].Name) || c.Find("SpillVGPRs") < 0 || c.Before.Origin == db.FromLog
}
