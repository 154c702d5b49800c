package layout

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

const averagesTitle = "Change per shader, of those in which the statistic moved"

func signed(ratio float64) string { return fmt.Sprintf("%+.2f%%", ratio*100) }

// averageGrid has a row for each statistic that has a ratio in some shader. The
// mean has a tone only if its interval leaves no doubt of the direction.
func averageGrid(c *compare.Comparison) grid {
	g := grid{header: []string{"Statistic", "Shaders", "Geomean", "95% interval", "Median", "Geomean of all"}, left: 1}
	for i, s := range c.Summaries() {
		if s.Sample == 0 {
			continue
		}
		interval := "too few"
		if in := s.Interval; in != nil {
			interval = signed(in.Low) + " to " + signed(in.High)
			if in.Low*in.High > 0 {
				g.tint(2, toneIn(c, i, compare.Change{After: s.Geomean}))
			}
		}
		g.rows = append(g.rows, []string{c.Statistics[i].Name, strconv.Itoa(s.Sample), signed(s.Geomean), interval, signed(s.Median), signed(s.Overall)})
	}
	return g
}

// concentrations has a sentence for each app, and for each few shaders, that
// make most of the movement of some statistics. The most telling come first.
func concentrations(c *compare.Comparison, quote func(string) string) (lines []string) {
	var subjects []string
	parts := map[string][]string{}
	note := func(subject string, i int, share *compare.Share) {
		if !slices.Contains(subjects, subject) {
			subjects = append(subjects, subject)
		}
		parts[subject] = append(parts[subject], fmt.Sprintf("%s (%.0f%%)", known(c.Statistics[i].Name, quote), share.Fraction*100))
	}
	for _, i := range c.Moved() {
		s := c.Summaries()[i]
		if s.App != nil {
			note("The app "+quote(s.App.Names[0])+" makes", i, s.App)
		}
		switch {
		case s.Shaders == nil:
		case len(s.Shaders.Names) == 1:
			note("One shader, "+quote(s.Shaders.Names[0])+", makes", i, s.Shaders)
		default:
			note(fmt.Sprintf("%d shaders, led by %s, make", len(s.Shaders.Names), quote(s.Shaders.Names[0])), i, s.Shaders)
		}
	}
	for _, subject := range subjects {
		lines = append(lines, subject+" most of the change in "+some(parts[subject], 4)+".")
	}
	return lines
}

// some joins up to n items, and counts the rest.
func some(items []string, n int) string {
	text := strings.Join(first(items, n), ", ")
	if len(items) > n {
		text += fmt.Sprintf(" and %d more", len(items)-n)
	}
	return text
}

// silent says how many shaders have other code and the same statistics, if any.
func silent(c *compare.Comparison) []string {
	if c.Silent == 0 {
		return nil
	}
	return []string{fmt.Sprintf("The code of %s changed with no statistic moving.", Count(c.Silent, "shader"))}
}
