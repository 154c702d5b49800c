package layout

import (
	"bufio"
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

const (
	// commentLimit is GitHub's, less room for a note and for a bot's own words.
	commentLimit = 65536 - 1000

	// These keep what is unfolded to one screen.
	openStatistics = 8
	openProblems   = 3
	openCommit     = 28
	openRules      = 8 // lines

	markdownRows         = 200 // of a folded table or list, if they fit
	markdownRanked       = 10  // shaders, in the most telling statistics
	markdownRankedOthers = 3
	markdownDiff         = 30 // lines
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

// block writes up to n items of text, each of which may have several lines.
func (m *comment) block(items []string, n int) {
	lines := strings.Split(strings.Join(first(items, n), "\n"), "\n")
	fenced(m.w, "text", mapped(lines, func(line string) string { return clip(line, 300) }))
	m.leftOut(len(items) - n)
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

// The titles of the problems that a dashboard links to.
const (
	miscompilesTitle = "Miscompiles"
	failuresTitle    = "New failures"
	absentTitle      = "Lost from the corpus"
)

// problems returns lists of what went wrong, the gravest first.
func problems(r *Report) (lists []titledList) {
	var wrong []string
	sides := r.Sides()
	for i, side := range slices.Backward(sides[:]) {
		for _, m := range r.Miscompiles(i) {
			wrong = append(wrong, strings.Join(miscompileOn(side, m), "\n"))
		}
	}
	absent := slices.DeleteFunc(slices.Clone(r.Lost), func(p compare.Pair) bool { return p.After != nil })
	return slices.DeleteFunc([]titledList{
		{"Wrong rules", wrongRules(r.Comparison)}, {miscompilesTitle, wrong},
		{"Limits exceeded", r.Breaches}, {failuresTitle, reasons(r.NewFailures)}, {absentTitle, reasons(absent)},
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
	if m.Role != "" {
		m.paragraph("%s.", nightTitle(m.Report, code))
	}
	for _, list := range problems(m.Report) {
		title := fmt.Sprintf("**%s (%d)**", list.Title, len(list.Lines))
		if len(list.Lines) > openProblems {
			title += ", continued below"
		}
		m.paragraph("%s:", title)
		m.block(first(list.Lines, openProblems), openProblems)
	}
	m.bullets(slices.Concat(notices(c, code), silent(c), first(concentrations(c, code), 1), provenances(c, code)), 20)
	for _, rules := range first(ruleLists(c), 2) {
		m.paragraph("%s:", rules.Title)
		fenced(m.w, "text", mapped(excerpt(rules.Lines, openRules), func(line string) string { return clip(line, 300) }))
	}

	caption := fmt.Sprintf("%s → %s", code(pinned(c.Before)), code(pinned(c.After)))
	moved := c.Notable()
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
	for _, list := range append(problems(m.Report), titledList{"Gained", reasons(c.Gained)}) {
		if len(list.Lines) > openProblems || list.Title == "Gained" && len(list.Lines) > 0 {
			m.fold(fmt.Sprintf("%s (%d)", list.Title, len(list.Lines)), func() { m.block(list.Lines, min(m.rows, 50)) })
		}
	}
	if moved := c.Notable(); len(moved) > openStatistics {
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
			if m.hasCode() {
				m.paragraph("%s prints the code of any of them.", code(command(append(diffWords(c), "SHADER")...)))
			}
		})
	}
	if len(m.Examples) > 0 {
		m.fold("Code of the worst, the best and the smallest", m.diffs)
	}
	if title, g := ownRuleGrid(c); len(g.rows) > 0 {
		m.fold(title, func() { m.table(g, code) })
	}
	if title, g := firingGrid(c); len(g.rows) > 0 {
		m.fold(title, func() { m.table(g, code) })
	}
	for _, rules := range ruleLists(c) {
		if len(rules.Lines) > openRules || len(ruleLists(c)) > 2 {
			m.fold(rules.Title, func() { m.block(rules.Lines, m.rows) })
		}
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

// rankedGrids has the extremes of each statistic that moved, and more of the most telling.
func rankedGrids(c *compare.Comparison) (grids []titledGrid) {
	for place, i := range c.Moved() {
		n := markdownRanked
		if place >= 3 {
			n = markdownRankedOthers
		}
		helped, hurt := c.Top(i, n)
		add := func(word string, moves []compare.Move, all int) {
			g := grid{header: []string{"Shader", "Before", "After", "Change"}, left: 1}
			for _, m := range moves {
				g.rows = append(g.rows, []string{m.Shader().String(), number(m.Change.Before), number(m.Change.After), relative(m.Change)})
			}
			if all > 0 {
				title := fmt.Sprintf("Most %s in %s (%d of %d)", word, statisticName(c.Statistics[i].Name), len(moves), all)
				grids = append(grids, titledGrid{title, g})
			}
		}
		add("hurt", hurt, c.All.Totals[i].Hurt.Shaders)
		add("helped", helped, c.All.Totals[i].Helped.Shaders)
	}
	return grids
}

func (m *comment) diffs() {
	m.paragraph("%s", renumberedCaveat)
	distinctions := distinctions(m.Comparison, code)
	for _, e := range m.Examples {
		m.paragraph("%s%s: %s", code(e.Shader().String()), distinctions[e.Pair], some(moves(m.Comparison, e.Pair, code), 6))
		if !e.HasCode() {
			m.paragraph("No code: %s", code(e.Missing()))
			continue
		}
		m.sourceLines(&e)
		lines, n := exampleDiff(&e, 2), min(markdownDiff, m.rows)
		fenced(m.w, "diff", mapped(first(lines, n), func(line string) string { return clip(line, 200) }))
		if len(lines) > n {
			m.paragraph("%s left out: %s shows them.", Count(len(lines)-n, "more line"), code(diffCommand(m.Comparison, e.Pair)))
		}
	}
}

func (m *comment) sourceLines(e *compare.Example) {
	lines := newLineChanges(m.Comparison, e, min(exampleLines, m.rows), code)
	if len(lines.notes) > 0 {
		m.paragraph("%s", strings.Join(lines.notes, " "))
	}
	if len(lines.rows) > 0 {
		m.paragraph("%s:", lines.title)
		m.table(lines.grid, code)
	}
}

func (m *comment) runs() {
	runGrid(m.Comparison).quoted(code).markdown(m.w)
	var definitions []string
	for _, side := range m.Sides() {
		_, d := compare.Definition(side.Run)
		if d != "" {
			definitions = append(definitions, clip(Printable(side.Name+": "+d), 10*m.rows))
		}
	}
	if len(definitions) > 0 {
		fenced(m.w, "text", definitions)
	}
	if lines := repeatCommands(m.Report); len(strings.Join(lines, "")) < 8000 {
		fenced(m.w, "sh", lines)
	} else {
		m.paragraph("The command is left out, since it names too many files: `--format json` has it.")
	}
}
