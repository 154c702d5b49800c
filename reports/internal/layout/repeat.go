package layout

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// repeatCommands returns the lines that make a comparison again.
func repeatCommands(c *compare.Comparison) (lines []string) {
	b, a := c.Before, c.After
	// Runs with one configuration differ in something that compare cannot vary.
	sameInput := slices.Equal(b.Corpus, a.Corpus) && len(c.Edited) == 0
	if b.Origin == db.Compiled && a.Origin == db.Compiled && sameInput && (b.Config != a.Config || b.Compiler == a.Compiler) {
		return []string{command(append([]string{"compare", "--before", b.Config, "--after", a.Config}, a.Corpus...)...)}
	}
	report := []string{"report"}
	for _, side := range c.Sides() {
		r := side.Run
		if r.Origin != db.Compiled {
			report = append(report, reference(r))
			continue
		}
		line := command(append([]string{"run", "--name", side.Name, "--config", r.Config}, r.Corpus...)...)
		if r.Revision != "" {
			line += " # built from " + Printable(shortHash(r.Revision))
		}
		lines, report = append(lines, line), append(report, side.Name)
	}
	return append(lines, command(report...))
}

// reference returns what a command takes for a run: its number, or its file.
func reference(r *db.Run) string {
	if !r.Stored() {
		return r.Name
	}
	return fmt.Sprint(r.ID)
}

// plainWord matches what a POSIX shell takes literally.
var plainWord = regexp.MustCompile(`^[\w@%+:,./-][\w@%+=:,./-]*$`)

func command(args ...string) string {
	return "shaderstat " + strings.Join(mapped(args, func(word string) string {
		word = Printable(word)
		if plainWord.MatchString(word) {
			return word
		}
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}), " ")
}

func runGrid(c *compare.Comparison) grid {
	g := grid{header: []string{"Side", "Configuration", "Compiler", "Revision", "Corpus", "Shaders", "Failed"}, left: 5}
	for _, side := range c.Sides() {
		r := side.Run
		g.rows = append(g.rows, []string{side.Name, r.Config, shortHash(r.Compiler), shortHash(r.Revision), corpusName(&r.Header), fmt.Sprint(r.Shaders), fmt.Sprint(r.Failed)})
	}
	return g
}
