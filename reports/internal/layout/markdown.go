package layout

import (
	"bufio"
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/reports/internal/compare"
	"github.com/shaderstat/shaderstat/reports/internal/listing"
)

const (
	// commentLimit is GitHub's, less room for a note and for a bot's own words.
	commentLimit = 65536 - 1000

	// These keep what is unfolded to one screen.
	openStatistics = 8
	openProblems   = 3
	openCommit     = 28

	markdownRows   = 200 // of a folded table or list, if they fit
	markdownRanked = 10
	markdownDiff   = 40 // lines
)

// Markdown writes the report for a merge request. Its folded tables are
// shortened until it fits in a comment.
func Markdown(w *bufio.Writer, r *Report) error {
	var top bytes.Buffer
	(&comment{Report: r, w: &top}).opening()
	folds := comment{Report: r, w: new(bytes.Buffer), ranked: rankedGrids(r.Comparison)}
	for folds.rows = markdownRows; folds.rows > 0; folds.rows /= 2 {
		folds.w.Reset()
		folds.folds()
		if top.Len()+folds.w.Len() <= commentLimit {
			fmt.Fprint(w, top.String(), folds.w.String())
			return nil
		}
	}
	fmt.Fprint(w, top.String(), "\nThe details are left out, since they do not fit in a comment: `--format html` has them.\n")
	return nil
}

// A comment is a part of the report being written.
type comment struct {
	*Report
	w      *bytes.Buffer
	rows   int // the most that a folded table or list may have
	ranked []titledGrid
}

type titledGrid struct {
	title string
	grid
}

func (m *comment) paragraph(format string, args ...any) { fmt.Fprintf(m.w, "\n"+format+"\n", args...) }

func (m *comment) leftOut(n int) {
	if n > 0 {
		m.paragraph("%d more left out: `--format json` has them all.", n)
	}
}

// block writes up to n lines of text.
func (m *comment) block(lines []string, n int) {
	fenced(m.w, "text", mapped(first(lines, n), func(line string) string { return clip(line, 300) }))
	m.leftOut(len(lines) - n)
}

// table writes up to m.rows rows.
func (m *comment) table(g grid, quote func(string) string) {
	all := len(g.rows)
	g.rows = first(g.rows, m.rows)
	g.quoted(quote).markdown(m.w)
	m.leftOut(all - len(g.rows))
}

func (m *comment) bullets(lines []string, n int) {
	if len(lines) > 0 {
		m.paragraph("- %s", strings.Join(first(lines, n), "\n- "))
		m.leftOut(len(lines) - n)
	}
}

func (m *comment) fold(title string, content func()) {
	m.paragraph("<details>\n<summary>%s</summary>", title)
	content()
	m.paragraph("</details>")
}

// problems returns lists of what went wrong, the gravest first.
func problems(r *Report) (lists []titledList) {
	var wrong []string
	for _, side := range r.Sides() {
		for _, v := range side.Verified.Miscompiles {
			wrong = append(wrong, miscompile(fmt.Sprintf("%s (%s)", side.Name, side.Run.Config), v)[0])
		}
	}
	absent := slices.DeleteFunc(slices.Clone(r.Lost), func(p compare.Pair) bool { return p.After != nil })
	return slices.DeleteFunc([]titledList{
		{"Wrong rules", wrongRules(r.Comparison)}, {"Miscompiles", wrong},
		{"Limits passed", r.Breaches}, {"New failures", reasons(r.NewFailures)}, {"Lost from the corpus", reasons(absent)},
	}, func(l titledList) bool { return len(l.Lines) == 0 })
}

type titledList struct {
	Title string
	Lines []string
}

// opening writes what is not folded.
func (m *comment) opening() {
	c := m.Comparison
	judgement, grounds := headline(m.Report, code)
	fmt.Fprintf(m.w, "**%s**%s\n", judgement, grounds)
	for _, list := range problems(m.Report) {
		title := fmt.Sprintf("**%s (%d)**", list.Title, len(list.Lines))
		if len(list.Lines) > openProblems {
			title += ", continued below"
		}
		m.paragraph("%s:", title)
		m.block(first(list.Lines, openProblems), openProblems)
	}
	m.bullets(slices.Concat(notices(c, code), silent(c), first(concentrations(c, code), 1)), 16)

	caption := fmt.Sprintf("%s → %s", code(c.Before.Config), code(c.After.Config))
	moved := c.Moved()
	if len(moved) == 0 {
		m.paragraph("%s: no statistic moved.", caption)
	} else {
		caption += ", totals over all " + Count(c.All.Shaders, "shader")
		if len(moved) > openStatistics {
			caption += " (" + Count(len(moved)-openStatistics, "more statistic") + " below)"
		}
		m.paragraph("%s:", caption)
		statisticGrid(c, first(moved, openStatistics)).quoted(statisticName).markdown(m.w)
	}
	m.block(commitLines(c), openCommit)
}

func (m *comment) folds() {
	c := m.Comparison
	if lines := miscompiles(c); len(lines) > 0 {
		m.fold("Miscompiles in detail", func() { m.block(lines[:len(lines)-1], m.rows) })
	}
	for _, list := range append(problems(m.Report), titledList{"Gained", reasons(c.Gained)}) {
		if len(list.Lines) > openProblems || list.Title == "Gained" && len(list.Lines) > 0 {
			m.fold(fmt.Sprintf("%s (%d)", list.Title, len(list.Lines)), func() { m.block(list.Lines, min(m.rows, 50)) })
		}
	}
	if moved := c.Moved(); len(moved) > openStatistics {
		m.fold("The other statistics", func() { m.table(statisticGrid(c, moved[openStatistics:]), statisticName) })
	}
	if g := averageGrid(c); len(g.rows) > 0 {
		m.fold(averagesTitle, func() {
			m.table(g, statisticName)
			m.bullets(concentrations(c, code), m.rows)
		})
	}
	m.groups("App", c.Apps)
	m.groups("Stage", c.Stages())
	if len(m.ranked) > 0 {
		m.fold("The most helped and the most hurt shaders", func() {
			for _, g := range m.ranked {
				m.paragraph("%s:", g.title)
				m.table(g.grid, code)
			}
		})
	}
	if len(m.Examples) > 0 {
		m.fold("Code of the smallest examples", m.diffs)
	}
	if title, g := ownRuleGrid(c); len(g.rows) > 0 {
		m.fold(title, func() { m.table(g, code) })
	}
	if title, g := firingGrid(c); len(g.rows) > 0 {
		m.fold(title, func() { m.table(g, code) })
	}
	m.fold("Configurations, and how to repeat this", m.runs)
}

func (m *comment) groups(kind string, groups []compare.Group) {
	if len(groups) > m.rows {
		groups = slices.Clone(groups)
		slices.SortStableFunc(groups, func(a, b compare.Group) int { return b.Affected - a.Affected })
	}
	if g := groupGrid(m.Comparison, kind, groups); len(g.rows) > 0 {
		copy(g.header[2:], mapped(g.header[2:], statisticName))
		m.fold(fmt.Sprintf("%ss that changed (%d of %d)", kind, len(g.rows), len(groups)), func() { m.table(g, code) })
	}
}

// rankedGrids has the extremes of the most telling statistics.
func rankedGrids(c *compare.Comparison) (grids []titledGrid) {
	for _, i := range first(c.Moved(), 3) {
		helped, hurt := c.Rank(i, compare.Percentage)
		for side, moves := range [...][]compare.Move{helped, hurt} {
			g := grid{header: []string{"Shader", "Before", "After", "Change"}, left: 1}
			for _, m := range first(moves, markdownRanked) {
				g.rows = append(g.rows, []string{m.Shader().String(), number(m.Change.Before), number(m.Change.After), relative(m.Change)})
			}
			if len(moves) > 0 {
				title := fmt.Sprintf("Most %s in %s (%d of %d)", [...]string{"helped", "hurt"}[side], statisticName(c.Statistics[i].Name), len(g.rows), len(moves))
				grids = append(grids, titledGrid{title, g})
			}
		}
	}
	return grids
}

func (m *comment) diffs() {
	for _, e := range m.Examples {
		m.paragraph("%s: %s", code(e.Shader().String()), some(moves(m.Comparison, e.Pair, code), 4))
		if !e.HasCode() {
			m.paragraph("No code: %s", code(e.Missing()))
			continue
		}
		lines, n := unified(listing.Compare(e.Old.Assembly, e.New.Assembly, false), 2), min(markdownDiff, m.rows)
		fenced(m.w, "diff", mapped(first(lines, n), func(line string) string { return clip(line, 200) }))
		if len(lines) > n {
			m.paragraph("%s left out: %s shows them.", Count(len(lines)-n, "more line"), code(diffCommand(m.Comparison, e.Pair)))
		}
	}
}

func (m *comment) runs() {
	runGrid(m.Comparison).quoted(code).markdown(m.w)
	var definitions []string
	for _, side := range m.Sides() {
		if d := side.Run.Definition; d != "" {
			definitions = append(definitions, clip(Printable(side.Name+": "+d), 10*m.rows))
		}
	}
	if len(definitions) > 0 {
		fenced(m.w, "text", definitions)
	}
	if lines := repeatCommands(m.Comparison); len(strings.Join(lines, "")) < 8000 {
		fenced(m.w, "sh", lines)
	} else {
		m.paragraph("The command is left out, since it names too many files: `--format json` has it.")
	}
}
