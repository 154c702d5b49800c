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
func repeatCommands(of *Report) (lines []string) {
	c, b, a := of.Comparison, of.Before, of.After
	// Compiling again would not bring back the corpus of an earlier night.
	if of.Role != "" || len(c.Newcomers) > 0 {
		return []string{command(slices.Concat([]string{"report", reference(b), reference(a)}, firstResultsFlag(c), reportFlags(c))...)}
	}
	var verify []string
	if len(b.Verdicts)+len(a.Verdicts) > 0 {
		verify = []string{"--verify"}
	}
	if commit := sourcesRevision(b, a); commit != "" {
		return []string{command(slices.Concat([]string{"compare", "--sources", shortHash(commit), "--config", pinned(a)}, verify, reportFlags(c), a.Corpus)...)}
	}
	// Runs with one configuration differ in something that compare cannot vary.
	sameInput := slices.Equal(b.Corpus, a.Corpus) && len(c.Edited) == 0
	if b.Origin == db.Compiled && a.Origin == db.Compiled && sameInput && (pinned(b) != pinned(a) || b.Compiler == a.Compiler) {
		words := []string{"compare", "--before", pinned(b), "--after", pinned(a)}
		return []string{command(slices.Concat(words, verify, reportFlags(c), a.Corpus)...)}
	}
	report := []string{"report"}
	for _, side := range c.Sides() {
		r := side.Run
		if r.Origin != db.Compiled {
			report = append(report, reference(r))
			continue
		}
		verb := "run"
		if len(r.Verdicts) > 0 {
			verb = "verify"
		}
		line := command(slices.Concat([]string{verb, "--name", side.Name, "--config", pinned(r)}, databaseFlag(r), r.Corpus)...)
		if r.Revision != "" {
			line += " # built from " + Printable(shortHash(r.Revision))
		}
		lines, report = append(lines, line), append(report, side.Name)
	}
	return append(lines, command(append(report, reportFlags(c)...)...))
}

// reportFlags returns the flags that chose a comparison's database, narrowed it and judged it.
func reportFlags(c *compare.Comparison) []string {
	s := &c.Selection
	flags := slices.Concat(databaseFlag(c.Before, c.After), listFlag("--apps", s.Apps), listFlag("--stats", s.Statistics),
		listFlag("--more-is-better", s.MoreIsBetter), listFlag("--less-is-better", s.LessIsBetter))
	if s.Stage != "" {
		flags = append(flags, "--stage", s.Stage)
	}
	for _, list := range c.Limits {
		flags = append(flags, "--fail-on", list)
	}
	return flags
}

func firstResultsFlag(c *compare.Comparison) []string {
	if len(c.Newcomers) == 0 {
		return nil
	}
	return []string{"--first-results"}
}

// listFlag has one word, so that it cannot take those that follow. Its list is a line of CSV.
func listFlag(name string, items []string) []string {
	if len(items) == 0 {
		return nil
	}
	field := func(item string) string {
		if strings.ContainsAny(item, `,"`) {
			return `"` + strings.ReplaceAll(item, `"`, `""`) + `"`
		}
		return item
	}
	return []string{name + "=" + strings.Join(mapped(items, field), ",")}
}

// databaseFlag names the database of some runs, unless it is the usual one.
func databaseFlag(runs ...*db.Run) []string {
	for _, r := range runs {
		if r.Database != "" && r.Database != db.DefaultPath {
			return []string{"--db", r.Database}
		}
	}
	return nil
}

// verifyCommand repeats the check that found a miscompile, in the database of its run.
func verifyCommand(r *db.Run, v *db.Verdict) string {
	if v.Command == "" {
		return ""
	}
	return strings.Join(append([]string{v.Command}, mapped(databaseFlag(r), shellWord)...), " ")
}

// ReportCommand is the command that compares two runs of a database, less their numbers.
func ReportCommand(database string) string {
	return command(append([]string{"report"}, databaseFlag(&db.Run{Header: db.Header{Database: database}})...)...)
}

// diffWords are those of the command that shows a shader's code, less the shader.
func diffWords(c *compare.Comparison) []string {
	return slices.Concat([]string{"diff"}, databaseFlag(c.Before, c.After), firstResultsFlag(c), []string{reference(c.Before), reference(c.After)})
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
	return "shaderstat " + strings.Join(mapped(args, shellWord), " ")
}

func shellWord(word string) string {
	word = Printable(word)
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func runGrid(c *compare.Comparison) grid {
	g := grid{header: []string{"Side", "Configuration", "Compiler", "Revision", "Corpus", "Shaders", "Failed"}, left: 5}
	for _, side := range c.Sides() {
		r := side.Run
		g.rows = append(g.rows, []string{side.Name, r.Config, shortHash(r.Compiler), shortHash(r.Revision), corpusName(&r.Header), fmt.Sprint(r.Shaders), fmt.Sprint(r.Failed)})
	}
	return g
}
