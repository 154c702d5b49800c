// Package reports compares two runs, and lays out comparisons and runs for
// people and for Mesa's scripts.
//
// Names of apps and shaders come from users' files. Every format keeps them as
// text, whatever they contain. docs/reports.md describes the formats.
package reports

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
	"github.com/shaderstat/shaderstat/reports/internal/layout"
)

// A Comparison is the difference between two runs, computed once for any
// number of formats.
type Comparison struct {
	c        *compare.Comparison
	breaches []string
	role     string // of the run before, if this is a night's
	// baseline is the run before as it is stored, if the comparison has newcomers.
	baseline *db.Run
}

// Compare pairs the shaders of two runs by app, name and stage. The runs must
// not change while the comparison is in use.
func Compare(before, after *db.Run) *Comparison {
	return &Comparison{c: compare.New(compare.Align(before, after))}
}

// CompareWithFirsts is like [Compare], but judges a shader that did not compile in
// the baseline against its result in firsts, as [db.DB.FirstResults] returns them.
func CompareWithFirsts(baseline, after *db.Run, firsts []*db.Run) *Comparison {
	extended, origins := compare.Extend(baseline, firsts)
	c := Compare(extended, after)
	if len(origins) > 0 {
		c.c.Newcomers, c.baseline = origins, baseline
		c.c.Firings = nil // the baseline's counts leave out the newcomers
	}
	return c
}

// Narrowed records the selection that the runs came from, which reports then state.
func (c *Comparison) Narrowed(s Selection) { c.c.Selection = s }

// CheckPaired fails if the runs have no shader or no statistic in common, and
// names the likely cause.
func (c *Comparison) CheckPaired() error { return c.c.CheckPaired() }

// Changed lists the shaders that are affected, lost or gained, in order.
func (c *Comparison) Changed() []db.Shader {
	var shaders []db.Shader
	for _, p := range slices.Concat(c.c.Affected, c.c.Lost, c.c.Gained) {
		shaders = append(shaders, p.Shader())
	}
	slices.SortFunc(shaders, db.Shader.Compare)
	return shaders
}

// Miscompiles counts the miscompiles that are known in some runs.
func Miscompiles(runs ...*db.Run) (n int) {
	for _, r := range runs {
		n += len(compare.Verified(r).Miscompiles)
	}
	return n
}

// A Format is a way to lay out a comparison. The zero Format is "table".
type Format struct {
	Details Details
	// Colour lets the table format use a terminal's colours.
	Colour bool
	// Code, if set, gives markdown and HTML the code of their examples.
	Code Lister

	index int
}

var formats = []struct {
	name  string
	write func(*bufio.Writer, *layout.Report) error
	// fixed is set for Mesa's formats, which have no place for notices.
	fixed  bool
	sample compare.Sample // of shaders whose code it shows
}{
	{name: "table", write: layout.Table},
	{name: "commit", write: layout.Commit, fixed: true},
	{name: "fossil", write: layout.Fossil, fixed: true},
	{name: "shader-db", write: layout.ShaderDB, fixed: true},
	{name: "markdown", write: layout.Markdown, sample: layout.MarkdownSample},
	{name: "html", write: layout.HTML, sample: layout.HTMLSample},
	{name: "json", write: layout.JSON},
}

// FormatNames lists what [ParseFormat] takes.
func FormatNames() (names []string) {
	for _, f := range formats {
		names = append(names, f.name)
	}
	return names
}

// ParseFormat returns the format that has a name.
func ParseFormat(name string) (Format, error) {
	names := FormatNames()
	if i := slices.Index(names, name); i >= 0 {
		return Format{index: i}, nil
	}
	return Format{}, fmt.Errorf("unknown format %q: choose one of %s", name, strings.Join(names, ", "))
}

// Write writes the report. Some formats cannot say all that a reader must know,
// such as how many shaders failed; that is returned as notices, a line each,
// for the caller to show.
func (c *Comparison) Write(w io.Writer, f Format) (notices []string, err error) {
	format := formats[f.index]
	r, err := c.report(f)
	if err != nil {
		return nil, err
	}
	if format.fixed {
		notices = layout.Notices(c.c)
	}
	if c.c.After.Origin != db.Compiled { // a script prints nothing more for a file
		notices = slices.DeleteFunc(notices, func(notice string) bool { return notice == layout.Unverified })
	}
	b := bufio.NewWriter(w)
	err = format.write(b, r)
	return notices, cmp.Or(err, b.Flush())
}

// report gathers what a format shows.
func (c *Comparison) report(f Format) (*layout.Report, error) {
	err := cmp.Or(f.Check(), f.Details.Check(c.c.Before, c.c.After))
	if err != nil {
		return nil, err
	}
	r := &layout.Report{Comparison: c.c, Details: &f.Details, Colour: f.Colour, Breaches: c.breaches, Role: c.role}
	if f.Code != nil && c.c.Before.Origin == db.Compiled && c.c.After.Origin == db.Compiled {
		shown := c.c.Choose(formats[f.index].sample)
		if formats[f.index].name == "table" {
			shown = layout.EditExamples(c.c)
		}
		r.Examples, err = c.fetch(f.Code, shown, false)
	}
	return r, err
}

// Export writes a run as fossilize-replay's CSV, sorted and without the
// durations, and then its failures and verdicts. It refuses an unfinished run,
// which the file would pass off as a whole one.
func Export(w io.Writer, r *db.Run) error {
	if r.Finished.IsZero() {
		return fmt.Errorf("run %d did not finish: repeat its command to complete it", r.ID)
	}
	return layout.CSV(w, r)
}

// ListRuns writes a table of runs.
func ListRuns(w io.Writer, runs []db.Header) error {
	return buffered(w, func(w *bufio.Writer) { layout.Runs(w, runs) })
}

// ListFailures writes the shaders of a run that failed, grouped by cause, and
// the input that could not be read.
func ListFailures(w io.Writer, r *db.Run) error {
	return buffered(w, func(w *bufio.Writer) { layout.Failures(w, r) })
}

// ListCounterexamples writes the cases that show rules of a run to be wrong, if any.
func ListCounterexamples(w io.Writer, r *db.Run) error {
	return buffered(w, func(w *bufio.Writer) { layout.Counterexamples(w, r) })
}

// ListVerdicts writes what executing the shaders of a run showed, the
// miscompiles first.
func ListVerdicts(w io.Writer, r *db.Run) error {
	return buffered(w, func(w *bufio.Writer) { layout.Verdicts(w, r) })
}

// Count writes a number of things, given the noun for one.
func Count(n int, noun string) string { return layout.Count(n, noun) }

// Printable escapes whatever in s a terminal would not show as text, line
// breaks included.
func Printable(s string) string { return layout.Printable(s) }

// buffered lets a layout ignore write errors: the buffer keeps the first.
func buffered(w io.Writer, write func(*bufio.Writer)) error {
	b := bufio.NewWriter(w)
	write(b)
	return b.Flush()
}
