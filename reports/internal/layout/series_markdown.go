package layout

import (
	"bufio"
	"bytes"
	"fmt"
)

// SeriesMarkdown writes a series for a merge request. It leaves out the reports of
// the total, and then the commits' blocks, if they do not fit in a comment.
func SeriesMarkdown(w *bufio.Writer, s *Series) error {
	top := &comment{w: new(bytes.Buffer)}
	top.seriesOpening(s)
	commits := &comment{w: new(bytes.Buffer)}
	for _, step := range s.Commits {
		commits.paragraph("#### %s", code(step.heading()))
		commits.step(step)
	}
	total := &comment{w: new(bytes.Buffer)}
	if len(s.Commits) > 0 {
		total.paragraph("#### %s", s.Total.heading())
	}
	total.step(s.Total)
	reports, err := totalReports(s)
	if err != nil {
		return err
	}
	const leftOut = "\n%s are left out, since they do not fit in a comment: `--format html` has them.\n"
	size := top.w.Len() + commits.w.Len() + total.w.Len()
	switch {
	case size+len(reports) <= commentLimit:
		fmt.Fprint(w, top.w.String(), commits.w.String(), total.w.String(), reports)
	case size <= commentLimit:
		fmt.Fprint(w, top.w.String(), commits.w.String(), total.w.String())
		fmt.Fprintf(w, leftOut, "The details")
	default:
		fmt.Fprint(w, top.w.String(), total.w.String())
		fmt.Fprintf(w, leftOut, "The commits' blocks")
	}
	return nil
}

func (m *comment) seriesOpening(s *Series) {
	fmt.Fprintf(m.w, "### %s\n", seriesCaption)
	g := s.grid(code)
	all := len(g.rows)
	g.rows = first(g.rows, markdownRows)
	g.markdown(m.w)
	m.leftOut(all - len(g.rows))
	notes := s.notices(code)
	m.bullets(notes, len(notes))
}

func (m *comment) step(s *Step) {
	for _, list := range s.problems() {
		m.paragraph("**%s**", list.Title)
		m.block(list.Lines, openProblems)
	}
	m.block(s.text(), markdownRows)
}

// totalReports returns the whole report of the total on each chip, folded.
func totalReports(s *Series) (string, error) {
	m := &comment{w: new(bytes.Buffer)}
	for _, chip := range s.Total.Chips {
		text, err := rendered(Markdown, chip.Report)
		if err != nil {
			return "", err
		}
		m.fold(chip.detailTitle(), func() { m.paragraph("%s", text) })
	}
	return m.w.String(), nil
}

func (c Chip) detailTitle() string {
	if c.Name == "" {
		return "The total in detail"
	}
	return "The total on " + c.title() + " in detail"
}

func rendered(write func(*bufio.Writer, *Report) error, r *Report) (string, error) {
	var text bytes.Buffer
	w := bufio.NewWriter(&text)
	err := write(w, r)
	w.Flush()
	return text.String(), err
}
