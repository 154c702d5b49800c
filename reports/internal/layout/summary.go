package layout

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// This file has what the formats for people have in common.

// Notices returns what a reader must know before trusting the totals.
func Notices(c *compare.Comparison) []string { return notices(c, Printable) }

// notices applies quote to text that is not ours.
func notices(c *compare.Comparison, quote func(string) string) []string {
	lines := slices.Concat(waveNotice(c), narrowing(&c.Selection, quote), verificationNotices(c, quote))
	b, a := c.Before, c.After
	for _, r := range [...]*db.Run{b, a} {
		if r.Finished.IsZero() {
			lines = append(lines, fmt.Sprintf("Run %d is UNFINISHED: it has only some of its shaders.", r.ID))
		}
	}
	// worse returns the command that lists the failures of the run that has more of something.
	worse := func(before, after int) string {
		if before > after {
			return failuresCommand(b)
		}
		return failuresCommand(a)
	}
	if b.Failed+a.Failed > 0 {
		lines = append(lines, fmt.Sprintf("%s failed to compile before, and %d after: %s says why.",
			Count(b.Failed, "shader"), a.Failed, worse(b.Failed, a.Failed)))
	}
	if len(c.Lost)+len(c.Gained) > 0 {
		lines = append(lines, fmt.Sprintf("%s lost and %d gained, which the totals leave out.", Count(len(c.Lost), "shader"), len(c.Gained)))
	}
	// A file's warnings are given as it is read.
	stored := func(r *db.Run) int {
		if !r.Stored() {
			return 0
		}
		return len(r.Warnings)
	}
	if n := max(stored(b), stored(a)); n > 0 {
		lines = append(lines, fmt.Sprintf("Some input could not be read: %s lists %s.",
			worse(stored(b), stored(a)), Count(n, "warning")))
	}
	switch {
	case len(c.Edited) == 0:
	case sourcesRevision(b, a) != "":
		lines = append(lines, fmt.Sprintf("The edits since %s reach %s.", shortHash(sourcesRevision(b, a)), Count(len(c.Edited), "shader")))
	default:
		lines = append(lines, fmt.Sprintf("The source of %s differs between the runs, so not every change is the compiler's.", Count(len(c.Edited), "shader")))
	}
	if len(c.Newcomers) > 0 {
		lines = append(lines, fmt.Sprintf("The baseline has no statistics for %s, so each is compared with its first result since.", Count(len(c.Newcomers), "shader")))
	}
	for _, s := range first(c.OneSided, 5) {
		lines = append(lines, fmt.Sprintf("%s is on one side only in %s, such as %s, which its totals leave out.",
			known(s.Name, quote), Count(len(s.Shaders), "shader"), quote(s.Shaders[0].Shader().String())))
	}
	if len(c.Unpaired) > 0 && c.All.Shaders > 0 {
		lines = append(lines, fmt.Sprintf("Only one run has %s, which the report leaves out.", some(mapped(c.Unpaired, quote), 20)))
	}
	return lines
}

// failuresCommand returns the command that lists a run's failures, in backticks.
func failuresCommand(r *db.Run) string {
	return code(command(slices.Concat([]string{"failures", reference(r)}, databaseFlag(r))...))
}

// FailuresCommand is failuresCommand for a stored run that is not at hand.
func FailuresCommand(database string, run int64) string {
	return failuresCommand(&db.Run{Header: db.Header{ID: run, Database: database}})
}

func verdict(c *compare.Comparison) string {
	if c.All.Shaders == 0 {
		return "No shader compiled on both sides."
	}
	return fmt.Sprintf("%d of %s affected (%s).", c.All.Affected, Count(c.All.Shaders, "shader"), share(&c.All))
}

// statisticGrid has a row for each of some statistics, summed over all shared
// shaders, in the order of a commit message.
func statisticGrid(c *compare.Comparison, statistics []int) grid {
	g := grid{header: []string{"Statistic", "Before", "After", "Change", "Split (helped, hurt)", "Helped", "Hurt"}, left: 1}
	for _, i := range slices.Sorted(slices.Values(statistics)) {
		s, t := &c.Statistics[i], &c.All.Totals[i]
		g.tint(3, toneIn(c, i, t.All))
		g.rows = append(g.rows, []string{
			s.Name, number(t.All.Before), number(t.All.After), movement(t), split(t, t.All),
			strconv.Itoa(t.Helped.Shaders), strconv.Itoa(t.Hurt.Shaders),
		})
	}
	return g
}

// movement is like relative, but tells changes that cancel from none at all.
func movement(t *compare.Total) string {
	if t.Moved() && t.All.Same() {
		return "0.00%"
	}
	return relative(t.All)
}

// unchanged names the statistics that statisticGrid leaves out.
func unchanged(c *compare.Comparison) string {
	var names []string
	for i, s := range c.Statistics {
		if !c.All.Totals[i].Moved() {
			names = append(names, s.Name)
		}
	}
	return strings.Join(names, ", ")
}

// groupColumns is how many statistics fit beside an app's name in 100 columns.
const groupColumns = 6

// groupGrid has a row for each app or stage with an affected shader.
func groupGrid(c *compare.Comparison, kind string, groups []compare.Group) grid {
	columns := first(c.Moved(), groupColumns)
	slices.Sort(columns)
	g := grid{header: []string{kind, "Affected"}, left: 1}
	for _, i := range columns {
		g.header = append(g.header, c.Statistics[i].Name)
	}
	for _, group := range groups {
		if group.Affected == 0 {
			continue
		}
		row := []string{group.Name, fmt.Sprintf("%d/%d", group.Affected, group.Shaders)}
		for _, i := range columns {
			g.tint(len(row), toneIn(c, i, group.Totals[i].All))
			row = append(row, movement(&group.Totals[i]))
		}
		g.rows = append(g.rows, row)
	}
	return g
}

// oneSidedLimit is how many lost or gained shaders the table format names.
const oneSidedLimit = 20

func oneSided(pairs []compare.Pair) []string {
	lines := reasons(first(pairs, oneSidedLimit))
	if more := len(pairs) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more, which --format shader-db lists", more))
	}
	return lines
}

// reasons has a line for each of some shaders that are not shared.
func reasons(pairs []compare.Pair) []string {
	return mapped(pairs, func(p compare.Pair) string { return Printable(p.Shader().String() + ": " + reason(p)) })
}

func reason(p compare.Pair) string {
	switch {
	case p.After == nil:
		return "not in the run after"
	case p.After.Failure != nil:
		return cause(p.After.Failure)
	case p.Before == nil:
		return "not in the run before"
	}
	return "was " + cause(p.Before.Failure)
}

func cause(f *db.Failure) string { return f.Kind + ": " + f.Detail }

func corpusName(h *db.Header) string {
	switch len(h.Corpus) {
	case 0:
		return "built-in"
	case 1:
		return h.Corpus[0]
	}
	return fmt.Sprintf("%s and %d more", h.Corpus[0], len(h.Corpus)-1)
}

// shortHash abbreviates a compiler's identity or a revision, but keeps a
// suffix such as "-dirty".
func shortHash(s string) string {
	hash, _, _ := strings.Cut(s, "-")
	return hash[:min(len(hash), 10)] + s[len(hash):]
}
