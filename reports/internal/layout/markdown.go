package layout

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// markdownApps keeps the report within the size of a comment on GitHub.
const markdownApps = 200

// Markdown writes the report for a merge request, in GitHub's and GitLab's
// dialect. Text that is not ours is always in a code span or block, where
// neither markup nor mentions and links to issues are recognised.
func Markdown(w *bufio.Writer, c *compare.Comparison, _ *Details) error {
	fmt.Fprintf(w, "## Shader statistics: %s → %s\n", code(c.Before.Config), code(c.After.Config))
	if lines := miscompiles(c); len(lines) > 0 {
		fmt.Fprintln(w, "\n**Miscompiled: the statistics below are of wrong code.**")
		codeBlock(w, lines[:len(lines)-1])
	}
	fmt.Fprintf(w, "\n**%s**\n", verdict(c))
	if list := notices(c, code); len(list) > 0 {
		fmt.Fprintf(w, "\n- %s\n", strings.Join(list, "\n- "))
	}
	for _, side := range []struct {
		title string
		pairs []compare.Pair
	}{{"Lost", c.Lost}, {"Gained", c.Gained}} {
		if len(side.pairs) > 0 {
			fmt.Fprintf(w, "\n%s:\n", side.title)
			codeBlock(w, oneSided(side.pairs))
		}
	}
	if g := statisticGrid(c); len(g.rows) > 0 {
		fmt.Fprintf(w, "\nTotals over all %s:\n", count(c.All.Shaders, "shader"))
		for _, row := range g.rows {
			row[0] = statisticName(row[0])
		}
		g.markdown(w)
	}
	fmt.Fprintln(w, "\nFor the commit message:")
	codeBlock(w, commitLines(c))

	if g := appGrid(c); len(g.rows) > 0 {
		changed := len(g.rows)
		fmt.Fprintf(w, "\n<details>\n<summary>Apps that changed (%d of %d)</summary>\n", changed, len(c.Apps))
		g.rows = g.rows[:min(changed, markdownApps)]
		copy(g.header[2:], mapped(g.header[2:], statisticName))
		for _, row := range g.rows {
			row[0] = code(row[0])
		}
		g.markdown(w)
		if changed > markdownApps {
			fmt.Fprintf(w, "\nAnd %d more, which `--format table` lists.\n", changed-markdownApps)
		}
		fmt.Fprintln(w, "\n</details>")
	}

	if title, g := firingGrid(c); len(g.rows) > 0 {
		fmt.Fprintf(w, "\n<details>\n<summary>%s</summary>\n", title)
		for _, row := range g.rows {
			row[0] = code(row[0])
		}
		g.markdown(w)
		fmt.Fprintln(w, "\n</details>")
	}

	fmt.Fprintln(w, "\n<details>\n<summary>Runs</summary>")
	row := func(side string, r *db.Run) []string {
		return []string{side, code(r.Config), code(shortHash(r.Compiler)), code(shortHash(r.Revision)), code(corpusName(&r.Header)), fmt.Sprint(r.Shaders), fmt.Sprint(r.Failed)}
	}
	grid{
		header: []string{"Side", "Configuration", "Compiler", "Revision", "Corpus", "Shaders", "Failed"},
		rows:   [][]string{row("Before", c.Before), row("After", c.After)},
		left:   5,
	}.markdown(w)
	fmt.Fprintln(w, "\n</details>")
	return nil
}

// markdown writes a grid whose cells are already markdown.
func (g grid) markdown(w *bufio.Writer) {
	row := func(cells []string) {
		// A bar would end its cell even inside a code span.
		cells = mapped(cells, func(s string) string { return strings.ReplaceAll(s, "|", `\|`) })
		fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | "))
	}
	fmt.Fprintln(w)
	row(g.header)
	fmt.Fprintf(w, "|%s%s\n", strings.Repeat(":--|", g.left), strings.Repeat("--:|", len(g.header)-g.left))
	for _, cells := range g.rows {
		row(cells)
	}
}

func statisticName(name string) string {
	if _, place := db.Describe(name); place >= 0 {
		return name
	}
	return code(name)
}

// code returns a code span that shows s.
func code(s string) string {
	if s == "" {
		return ""
	}
	s = Printable(s)
	ticks := fence(s, 1)
	// A parser drops one space from each end.
	if strings.Trim(s, "` ") != s {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

func codeBlock(w *bufio.Writer, lines []string) {
	text := strings.Join(lines, "\n")
	fmt.Fprintf(w, "\n%stext\n%s\n%[1]s\n", fence(text, 3), text)
}

// fence returns at least n backticks, and more than s has in a row.
func fence(s string, n int) string {
	ticks := strings.Repeat("`", n)
	for strings.Contains(s, ticks) {
		ticks += "`"
	}
	return ticks
}
