package layout

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// This file has what the table and markdown formats both say.

// Notices returns what a reader must know before trusting the totals.
func Notices(c *compare.Comparison) []string { return notices(c, Printable) }

// notices applies quote to text that is not ours.
func notices(c *compare.Comparison, quote func(string) string) []string {
	lines := verificationNotices(c, quote)
	b, a := c.Before, c.After
	for _, r := range [...]*db.Run{b, a} {
		if r.Finished.IsZero() {
			lines = append(lines, fmt.Sprintf("Run %d is UNFINISHED: it has only some of its shaders.", r.ID))
		}
	}
	// worse returns the run that has more of something.
	worse := func(before, after int) int64 {
		if before > after {
			return b.ID
		}
		return a.ID
	}
	if b.Failed+a.Failed > 0 {
		lines = append(lines, fmt.Sprintf("%s failed to compile before, and %d after: `shaderstat failures %d` says why.",
			count(b.Failed, "shader"), a.Failed, worse(b.Failed, a.Failed)))
	}
	if len(c.Lost)+len(c.Gained) > 0 {
		lines = append(lines, fmt.Sprintf("%s lost and %d gained, which the totals leave out.", count(len(c.Lost), "shader"), len(c.Gained)))
	}
	// A file's warnings are given as it is read.
	stored := func(r *db.Run) int {
		if r.ID == 0 {
			return 0
		}
		return len(r.Warnings)
	}
	if n := max(stored(b), stored(a)); n > 0 {
		lines = append(lines, fmt.Sprintf("Some input could not be read: `shaderstat failures %d` lists %s.",
			worse(stored(b), stored(a)), count(n, "warning")))
	}
	if len(c.Edited) > 0 {
		lines = append(lines, fmt.Sprintf("The source of %s differs between the runs, so not every change is the compiler's.", count(len(c.Edited), "shader")))
	}
	if len(c.Unpaired) > 0 && c.All.Shaders > 0 {
		lines = append(lines, fmt.Sprintf("Only one run has %s, which the report leaves out.", strings.Join(mapped(c.Unpaired, quote), ", ")))
	}
	return lines
}

func verdict(c *compare.Comparison) string {
	if c.All.Shaders == 0 {
		return "No shader compiled on both sides."
	}
	return fmt.Sprintf("%d of %s affected (%s).", c.All.Affected, count(c.All.Shaders, "shader"), share(&c.All))
}

// statisticGrid has a row for each statistic that moved, summed over all
// shared shaders.
func statisticGrid(c *compare.Comparison) grid {
	g := grid{header: []string{"Statistic", "Before", "After", "Change", "Split (helped, hurt)", "Helped", "Hurt"}, left: 1}
	for i, s := range c.Statistics {
		if t := &c.All.Totals[i]; t.Moved() {
			g.rows = append(g.rows, []string{
				s.Name, number(t.All.Before), number(t.All.After), movement(t), split(t, t.All),
				strconv.Itoa(t.Helped.Shaders), strconv.Itoa(t.Hurt.Shaders),
			})
		}
	}
	return g
}

// movement is like percent, but tells changes that cancel from none at all, and
// calls a fall to zero what it is.
func movement(t *compare.Total) string {
	switch {
	case t.Moved() && t.All.Same():
		return "0.00%"
	case t.Moved() && t.All.After == 0:
		return "-100.00%"
	}
	return percent(t.All)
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

// appColumns is how many statistics fit beside an app's name in 100 columns.
const appColumns = 6

// headlines are the statistics that get those columns first.
var headlines = []string{"MaxWaves", "Instrs", "VGPRs", "SpillVGPRs", "Latency", "InvThroughput"}

// appGrid has a row for each app with an affected shader.
func appGrid(c *compare.Comparison) grid {
	var columns []int
	for _, headline := range [...]bool{true, false} {
		for i, s := range c.Statistics {
			if c.All.Totals[i].Moved() && slices.Contains(headlines, s.Name) == headline && len(columns) < appColumns {
				columns = append(columns, i)
			}
		}
	}
	slices.Sort(columns)

	g := grid{header: []string{"App", "Affected"}, left: 1}
	for _, i := range columns {
		g.header = append(g.header, c.Statistics[i].Name)
	}
	for _, app := range c.Apps {
		if app.Affected == 0 {
			continue
		}
		row := []string{app.Name, fmt.Sprintf("%d/%d", app.Affected, app.Shaders)}
		for _, i := range columns {
			row = append(row, movement(&app.Totals[i]))
		}
		g.rows = append(g.rows, row)
	}
	return g
}

// oneSidedLimit is how many lost or gained shaders a summary names.
const oneSidedLimit = 20

// oneSided returns a line for each lost or gained shader, with the reason.
func oneSided(pairs []compare.Pair) []string {
	var lines []string
	for _, p := range pairs[:min(len(pairs), oneSidedLimit)] {
		var reason string
		switch {
		case p.Before == nil:
			reason = "not in the run before"
		case p.After == nil:
			reason = "not in the run after"
		case p.After.Failure != nil:
			reason = cause(p.After.Failure)
		default:
			reason = "was " + cause(p.Before.Failure)
		}
		lines = append(lines, Printable(p.Shader().String()+": "+reason))
	}
	if more := len(pairs) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more, which --format shader-db lists", more))
	}
	return lines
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
