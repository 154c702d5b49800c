package layout

import (
	"fmt"

	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// firingLimit is how many passes and rules a summary names.
const firingLimit = 15

// firingGrid has a row for each of the passes and rules whose counts changed most.
func firingGrid(c *compare.Comparison) (title string, g grid) {
	g = grid{header: []string{"Pass or rule", "Before", "After", "Change", "Shaders"}, left: 1}
	for _, f := range c.Firings[:min(len(c.Firings), firingLimit)] {
		g.rows = append(g.rows, []string{
			f.Name, fmt.Sprint(f.Before.Times), fmt.Sprint(f.After.Times), fmt.Sprintf("%+d", f.After.Times-f.Before.Times),
			fmt.Sprintf("%d -> %d", f.Before.Shaders, f.After.Shaders),
		})
	}
	title = "Passes and rules that fired differently"
	if len(c.Firings) > firingLimit {
		title += fmt.Sprintf(" (the %d largest of %d)", firingLimit, len(c.Firings))
	}
	return title, g
}

// ownRuleGrid has a row for each of the user's rules.
func ownRuleGrid(c *compare.Comparison) (title string, g grid) {
	g = grid{header: []string{"Rule", "Side", "Fired in", "Instrs helped", "Instrs hurt"}, left: 2}
	idle := 0
	for _, r := range c.OwnRules() {
		row := []string{r.Name, r.Side, Count(r.Fired, "shader"), fmt.Sprint(r.Helped), fmt.Sprint(r.Hurt)}
		if r.Fired == 0 {
			row = []string{r.Name, r.Side, "never fired", "", ""}
			idle++
		}
		g.rows = append(g.rows, row)
	}
	if idle > 0 {
		return fmt.Sprintf("Your rules (%d never fired)", idle), g
	}
	return "Your rules", g
}
