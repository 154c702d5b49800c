package layout

import (
	"bufio"
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// Sweep writes comparisons that share their first run, a column for each.
func Sweep(w *bufio.Writer, all []*compare.Comparison, markdown, colour bool) {
	const caption = "Change of each total against %s, with the shaders helped/hurt:\n"
	g, base := sweepGrid(all), all[0].Before.Config
	if markdown {
		fmt.Fprintf(w, caption, code(base))
		copy(g.header[1:], mapped(g.header[1:], code))
		for _, row := range g.rows[len(sweepCounts):] {
			row[0] = statisticName(row[0])
		}
		g.markdown(w)
		fmt.Fprintf(w, "\n%s\n", Unverified)
		return
	}
	fmt.Fprintf(w, caption, Printable(base))
	g.colour = colour
	g.draw(w)
	fmt.Fprintln(w, Unverified)
}

var sweepCounts = []struct {
	name string
	of   func(*compare.Comparison) string
}{
	{"Affected", func(c *compare.Comparison) string { return fmt.Sprintf("%d of %d", c.All.Affected, c.All.Shaders) }},
	{"Lost, gained", func(c *compare.Comparison) string { return fmt.Sprintf("%d, %d", len(c.Lost), len(c.Gained)) }},
}

func sweepGrid(all []*compare.Comparison) grid {
	g := grid{header: []string{"Statistic"}, left: 1}
	var names []string
	for _, c := range all {
		g.header = append(g.header, c.After.Config)
		for _, s := range c.Statistics {
			if !slices.Contains(names, s.Name) {
				names = append(names, s.Name)
			}
		}
	}
	for _, count := range sweepCounts {
		row := []string{count.name}
		for _, c := range all {
			row = append(row, count.of(c))
		}
		g.rows = append(g.rows, row)
	}
	for _, name := range names {
		row, moved := []string{name}, false
		for _, c := range all {
			cell := "."
			if i := c.Find(name); i >= 0 && c.All.Totals[i].Moved() {
				t := &c.All.Totals[i]
				cell, moved = fmt.Sprintf("%s (%d/%d)", movement(t), t.Helped.Shaders, t.Hurt.Shaders), true
				g.tint(len(row), toneIn(c, i, t.All))
			}
			row = append(row, cell)
		}
		if moved {
			g.rows = append(g.rows, row)
		}
	}
	return g
}
