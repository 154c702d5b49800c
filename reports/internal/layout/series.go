package layout

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// A Series is a change on several chips, and the commits that make it up, if it has any.
type Series struct {
	Commits []*Step
	Total   *Step
	Colour  bool
}

// A Step is a commit against its parent, or a whole series.
type Step struct {
	Commit  string // its hash; empty for uncommitted changes
	Subject string
	Label   string // what stands for it in a table
	// Failure is why it has no chips. The first line follows "it", and ends in a colon.
	Failure string
	// Includes has the labels of the skipped commits whose changes it has too.
	Includes []string
	Chips    []Chip
	Groups   [][]int // of Chips, by [compare.Fold]
}

// A Chip is a step's report on one chip.
type Chip struct {
	Name string // empty for the configuration's own
	*Report
}

// title returns the name as Mesa's messages spell it.
func (c Chip) title() string {
	switch {
	case c.Name == "":
		return Printable(c.After.Chip)
	case strings.HasPrefix(c.Name, "gfx"):
		return strings.ToUpper(c.Name)
	}
	return strings.ToUpper(c.Name[:1]) + c.Name[1:]
}

func (s *Series) steps() []*Step { return append(slices.Clone(s.Commits), s.Total) }

func (s *Step) heading() string { return Printable(strings.TrimSpace(s.Label + " " + s.Subject)) }

// Unchanged reports whether the step was measured, and has no effect on any chip.
func (s *Step) Unchanged() bool {
	return s.Failure == "" && !slices.ContainsFunc(s.Chips, func(c Chip) bool { return !c.Unchanged() })
}

// fault returns the first line of the failure.
func (s *Step) fault() string {
	line, _, _ := strings.Cut(s.Failure, ":\n")
	return line
}

// text returns the step's blocks, or why it has none.
func (s *Step) text() []string {
	if s.Failure != "" {
		return mapped(strings.Split("Skipped: it "+strings.ReplaceAll(s.Failure, "\t", "    "), "\n"), Printable)
	}
	return s.Blocks()
}

// problems returns what went wrong on each chip.
func (s *Step) problems() (lists []titledList) {
	for _, chip := range s.Chips {
		for _, list := range problems(chip.Report) {
			if chip.Name != "" {
				list.Title += " on " + chip.title()
			}
			lists = append(lists, list)
		}
	}
	return lists
}

// Notices returns what a reader must know before trusting the total.
func (s *Series) Notices() []string { return s.notices(Printable) }

func (s *Series) notices(quote func(string) string) (lines []string) {
	for _, chip := range s.Total.Chips {
		for _, line := range notices(chip.Comparison, quote) {
			if chip.Name != "" && line != Unverified {
				line = chip.title() + ": " + line
			}
			if !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// seriesColumns is how many statistics fit beside a commit's hash and subject.
const seriesColumns = 5

// columns names the statistics that moved in any step, those that matter most if there are too many.
func (s *Series) columns() (names []string) {
	var all []*compare.Comparison
	for _, step := range s.steps() {
		for _, chip := range step.Chips {
			all = append(all, chip.Comparison)
		}
	}
	return compare.Leading(all, seriesColumns)
}

// grid has a row for each step on each chip.
func (s *Series) grid(quote func(string) string) grid {
	const subjectWidth = 30
	hasCommits, hasChips, columns := len(s.Commits) > 0, s.Total.Chips[0].Name != "", s.columns()
	g := grid{colour: s.Colour}
	if hasCommits {
		g.header = []string{"Commit"}
	}
	if hasChips {
		g.header = append(g.header, "Chip")
	}
	g.left = len(g.header)
	g.header = append(g.header, "Affected")
	for _, name := range columns {
		g.header = append(g.header, known(name, quote))
	}
	for _, step := range s.steps() {
		name := quote(strings.TrimSpace(step.Label + " " + shorten(step.Subject, subjectWidth)))
		if step == s.Total {
			name = "Total"
		}
		if hasCommits && (step.Failure != "" || step.Unchanged() && len(step.problems()) == 0) {
			row := make([]string, len(g.header))
			row[0], row[g.left] = name, "no effect"
			if step.Failure != "" {
				row[g.left] = step.fault()
			}
			g.rows = append(g.rows, row)
			continue
		}
		for _, chip := range step.Chips {
			var row []string
			if hasCommits {
				row, name = append(row, name), ""
			}
			if hasChips {
				row = append(row, chip.title())
			}
			g.addChanges(row, chip.Comparison, columns)
		}
	}
	return g
}

// addChanges completes a row with the changes of some totals, and appends it.
func (g *grid) addChanges(row []string, c *compare.Comparison, columns []string) {
	affected := fmt.Sprintf("%d/%d", c.All.Affected, c.All.Shaders)
	if len(c.Lost) > 0 {
		affected += fmt.Sprintf(", %d lost", len(c.Lost))
	}
	if len(c.Gained) > 0 {
		affected += fmt.Sprintf(", %d gained", len(c.Gained))
	}
	if len(waveNotice(c)) > 0 {
		affected += ", wave size changed"
	}
	// The statistics of wrong code mean nothing.
	wrong := miscompiledSide(c)
	row = append(row, cmp.Or(wrong, affected))
	for _, name := range columns {
		cell, i := "", c.Find(name)
		if i >= 0 && wrong == "" {
			cell = movement(&c.All.Totals[i])
			g.tint(len(row), toneIn(c, i, c.All.Totals[i].All))
		}
		row = append(row, cell)
	}
	g.rows = append(g.rows, row)
}

func miscompiledSide(c *compare.Comparison) string {
	switch sides := c.Sides(); {
	case len(sides[1].Verified.Miscompiles) > 0:
		return "MISCOMPILED"
	case len(sides[0].Verified.Miscompiles) > 0:
		return "miscompiled before"
	}
	return ""
}

// shorten ends a text of over n characters with an ellipsis.
func shorten(text string, n int) string {
	runes := []rune(text)
	if len(runes) <= n {
		return text
	}
	return strings.TrimSpace(string(runes[:n-1])) + "…"
}

const seriesCaption = "Change of the totals over all shaders"

func verbatim(text string) string { return text }

// SeriesTable writes a series for a terminal.
func SeriesTable(w *bufio.Writer, s *Series) error {
	if len(s.Commits) == 0 {
		for _, chip := range s.Total.Chips {
			fmt.Fprintf(w, "== %s\n", chip.title())
			tableBody(w, chip.Report)
		}
		fmt.Fprintln(w, strings.Join(s.Total.Blocks(), "\n"))
		return nil
	}
	fmt.Fprintf(w, "%s, each commit against its parent:\n", seriesCaption)
	s.grid(verbatim).draw(w)
	for _, notice := range s.Notices() {
		fmt.Fprintln(w, notice)
	}
	for _, step := range s.steps() {
		fmt.Fprintf(w, "\n== %s\n", step.heading())
		writeBlocks(w, step)
		for _, chip := range step.Chips {
			writeLists(w, chip)
		}
	}
	return nil
}

// writeLists writes the shaders that are lost, and those that the details ask for.
func writeLists(w *bufio.Writer, chip Chip) {
	var text strings.Builder
	lists := bufio.NewWriter(&text)
	if len(chip.Lost) > 0 {
		fmt.Fprintf(lists, "Lost:\n  %s\n", strings.Join(oneSided(chip.Lost), "\n  "))
	}
	if !chip.Unchanged() {
		writeChanges(lists, chip.Comparison, chip.Details, OwnName)
	}
	Extremes(lists, chip.Before, chip.Details, OwnName)
	lists.Flush()
	if text.Len() == 0 {
		return
	}
	fmt.Fprintln(w)
	if chip.Name != "" {
		fmt.Fprintf(w, "On %s:\n", chip.title())
	}
	fmt.Fprintln(w, strings.TrimRight(text.String(), "\n"))
}

func writeBlocks(w *bufio.Writer, step *Step) {
	for _, chip := range step.Chips {
		writeMiscompiles(w, chip.Comparison)
	}
	fmt.Fprintln(w, strings.Join(step.text(), "\n"))
}

// SeriesCommit writes only the blocks for commit messages.
func SeriesCommit(w *bufio.Writer, s *Series) error {
	for i, step := range s.steps() {
		if i > 0 {
			fmt.Fprintln(w)
		}
		if len(s.Commits) > 0 {
			fmt.Fprintf(w, "== %s\n", step.heading())
		}
		writeBlocks(w, step)
	}
	return nil
}

// SeriesOf returns a layout that writes a whole report for each step and chip.
func SeriesOf(write func(*bufio.Writer, *Report) error) func(*bufio.Writer, *Series) error {
	return func(w *bufio.Writer, s *Series) error {
		for _, step := range s.steps() {
			if step.Failure != "" {
				fmt.Fprintf(w, "== %s\n%s\n\n", step.heading(), strings.Join(step.text(), "\n"))
			}
			for _, chip := range step.Chips {
				fmt.Fprintf(w, "== %s\n", s.headingOn(step, chip))
				for _, line := range step.caveat() {
					fmt.Fprintln(w, line)
				}
				err := write(w, chip.Report)
				if err != nil {
					return err
				}
			}
		}
		return nil
	}
}

func (s *Series) headingOn(step *Step, chip Chip) string {
	switch {
	case chip.Name == "":
		return step.heading()
	case len(s.Commits) == 0:
		return chip.title()
	}
	return step.heading() + " (" + chip.title() + ")"
}
