package reports

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
	"github.com/shaderstat/shaderstat/reports/internal/layout"
)

// A Commit is a step of a series.
type Commit struct {
	Hash    string // empty for uncommitted changes
	Subject string
	Runs    []*db.Run // one for each chip; none if it was skipped
	// Failure says why it was skipped, such as "does not build:", and has more lines.
	Failure string
}

// A Series is a change on several chips, and the commits that make it up, if it has any.
type Series struct {
	commits []*step
	total   *step
}

// A step has a comparison for each chip, unless it was skipped.
type step struct {
	layout.Step
	comparisons []*Comparison
}

// CompareChips compares the runs of each chip, narrowed by a selection. An empty chip
// is a configuration's own.
func CompareChips(chips []string, before, after []*db.Run, selection Selection) (*Series, error) {
	total := &step{Step: layout.Step{Label: "Total"}}
	return &Series{total: total}, total.compare(chips, before, after, selection)
}

// CompareCommits compares each commit with the last before it that has runs, and the
// last of all with the base.
func CompareCommits(chips []string, base []*db.Run, commits []Commit, selection Selection) (*Series, error) {
	var steps []*step
	var skipped []string
	parent := base
	for _, c := range commits {
		next := &step{Step: layout.Step{Commit: c.Hash, Subject: c.Subject, Failure: c.Failure}}
		next.Label = fmt.Sprintf("%.12s", cmp.Or(c.Hash, "worktree"))
		steps = append(steps, next)
		if c.Failure != "" {
			skipped = append(skipped, next.Label)
			continue
		}
		err := next.compare(chips, parent, c.Runs, selection)
		if err != nil {
			return nil, err
		}
		next.Includes = skipped
		parent, skipped = c.Runs, nil
	}
	if len(skipped) == len(commits) {
		return nil, errors.New("no commit of the series could be measured")
	}
	s, err := CompareChips(chips, base, parent, selection)
	s.commits = steps
	if len(skipped) > 0 {
		s.total.Subject = "up to " + steps[len(steps)-len(skipped)-1].Label
	}
	return s, err
}

func (s *step) compare(chips []string, before, after []*db.Run, selection Selection) error {
	var all []*compare.Comparison
	for i, chip := range chips {
		runs, err := selection.Apply(before[i], after[i])
		if err != nil {
			return err
		}
		c := Compare(runs[0], runs[1])
		c.Narrowed(selection)
		s.comparisons, all = append(s.comparisons, c), append(all, c.c)
		s.Chips = append(s.Chips, layout.Chip{Name: chip, Report: &layout.Report{Comparison: c.c}})
	}
	s.Groups = compare.Fold(all)
	return nil
}

func (s *Series) steps() []*step { return append(slices.Clone(s.commits), s.total) }

// repeats reports whether a step is a total that only repeats the one commit.
func (s *Series) repeats(st *step) bool { return st == s.total && len(s.commits) == 1 }

// place returns what goes before a line about a step on one of its chips.
func (s *Series) place(st *step, chip int) (prefix string) {
	if len(s.commits) > 0 {
		prefix = st.Label + ": "
	}
	if st.Chips[chip].Name != "" {
		prefix += st.Chips[chip].Name + ": "
	}
	return prefix
}

// unmeasuredEnd returns a line if the last commit was skipped, since no step then
// has its changes.
func (s *Series) unmeasuredEnd() []string {
	if len(s.commits) == 0 || s.commits[len(s.commits)-1].Failure == "" {
		return nil
	}
	return []string{s.commits[len(s.commits)-1].Label + ": the last commit could not be measured"}
}

// Judge is like [Comparison.Judge], for each commit and the total on each chip.
func (s *Series) Judge(g Gate) (breaches []string, err error) {
	for _, st := range s.steps() {
		for i, c := range st.comparisons {
			lines, err := c.Judge(g)
			if err != nil {
				return nil, fmt.Errorf("%s%w", s.place(st, i), err)
			}
			if s.repeats(st) {
				continue
			}
			for _, line := range lines {
				breaches = append(breaches, s.place(st, i)+line)
			}
		}
	}
	if len(g.limits) > 0 {
		breaches = append(breaches, s.unmeasuredEnd()...)
	}
	return breaches, nil
}

// Changed lists the shaders that differ between a run and any that it is compared with.
// The series must have no selection.
func (s *Series) Changed(r *db.Run) (shaders []db.Shader) {
	for _, st := range s.steps() {
		for _, c := range st.comparisons {
			if c.c.Before.ID == r.ID || c.c.After.ID == r.ID {
				shaders = append(shaders, c.Changed()...)
			}
		}
	}
	slices.SortFunc(shaders, db.Shader.Compare)
	return slices.Compact(shaders)
}

// Before lists the earlier runs that a run is compared with.
func (s *Series) Before(r *db.Run) (runs []*db.Run) {
	for _, st := range s.steps() {
		for _, c := range st.comparisons {
			if c.c.After.ID == r.ID && !s.repeats(st) {
				runs = append(runs, c.c.Before)
			}
		}
	}
	return runs
}

// Check makes a check, such as [Comparison.CheckVerified], of each commit and the
// total on each chip. It fails too if the last commit was skipped.
func (s *Series) Check(check func(*Comparison) error) error {
	var errs []error
	for _, st := range s.steps() {
		for i, c := range st.comparisons {
			err := check(c)
			if err != nil && !s.repeats(st) {
				errs = append(errs, fmt.Errorf("%s%w", s.place(st, i), err))
			}
		}
	}
	for _, line := range s.unmeasuredEnd() {
		errs = append(errs, CheckError(line))
	}
	return errors.Join(errs...)
}

// CheckMiscompiles fails if a miscompile or a wrong rule is known in any run, and
// names the first step that has one.
func (s *Series) CheckMiscompiles() error {
	for _, st := range s.steps() {
		for i, c := range st.comparisons {
			err := CheckMiscompiles(c.c.Before, c.c.After)
			if err != nil {
				return fmt.Errorf("%s%w", s.place(st, i), err)
			}
		}
	}
	return nil
}

// SharesNothing reports whether some comparison has no shader that compiled on both sides.
func (s *Series) SharesNothing() bool {
	return slices.ContainsFunc(s.steps(), func(st *step) bool {
		return slices.ContainsFunc(st.comparisons, func(c *Comparison) bool { return c.c.All.Shaders == 0 })
	})
}

// Message returns the message of a commit with its blocks in place of older ones.
// That of a commit that was skipped stays as it is.
func (s *Series) Message(commit int, old string) string {
	if s.commits[commit].Failure != "" {
		return old
	}
	return layout.WithBlocks(old, s.commits[commit].Blocks())
}

var seriesFormats = map[string]func(*bufio.Writer, *layout.Series) error{
	"table":     layout.SeriesTable,
	"commit":    layout.SeriesCommit,
	"fossil":    layout.SeriesOf(layout.Fossil),
	"shader-db": layout.SeriesOf(layout.ShaderDB),
	"markdown":  layout.SeriesMarkdown,
	"html":      layout.SeriesHTML,
	"json":      layout.SeriesJSON,
}

// Write is like [Comparison.Write]. Only the total has examples of code.
func (s *Series) Write(w io.Writer, f Format) (notices []string, err error) {
	format := formats[f.index]
	series := &layout.Series{Total: &s.total.Step, Colour: f.Colour}
	for _, st := range s.commits {
		series.Commits = append(series.Commits, &st.Step)
	}
	for _, st := range s.steps() {
		own := f
		if st != s.total {
			own.Code = nil
		}
		for i, c := range st.comparisons {
			st.Chips[i].Report, err = c.report(own)
			if err != nil {
				return nil, err
			}
		}
	}
	if format.fixed {
		notices = series.Notices()
	}
	b := bufio.NewWriter(w)
	err = seriesFormats[format.name](b, series)
	return notices, cmp.Or(err, b.Flush())
}
