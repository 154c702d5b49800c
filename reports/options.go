package reports

import (
	"bufio"
	"errors"
	"io"
	"slices"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
	"github.com/shaderstat/shaderstat/reports/internal/layout"
)

// A Selection narrows runs before they are compared. The zero Selection keeps
// everything. A statistic may be named as any format spells it.
type Selection struct {
	Apps, Statistics []string
	Stage            string
	// These set the direction of statistics.
	MoreIsBetter, LessIsBetter []string
}

// Apply returns narrowed copies of runs. It fails on a name that no run has.
func (s Selection) Apply(runs ...*db.Run) ([]*db.Run, error) {
	aligned := slices.Clone(runs)
	for i := 1; i < len(runs); i++ {
		aligned[0], aligned[i] = compare.Align(aligned[0], runs[i])
	}
	return (*compare.Selection)(&s).Apply(aligned)
}

// Details are what the flags of Mesa's scripts ask of a format. A list of
// statistics may have the name "all".
type Details struct {
	// These are report-fossil.py's. The table format has the lists too.
	RelChanges, AbsChanges, RelSmallChanges []string
	Worst, Best                             []string
	Affected, AffectedApps, HideTable       bool

	// These are report.py's.
	Measurements                          []string
	SummaryOnly, ChangesOnly, IgnoreLoops bool
}

func (d *Details) hasLists() bool {
	return len(slices.Concat(d.RelChanges, d.AbsChanges, d.RelSmallChanges, d.Worst, d.Best)) > 0 || d.Affected || d.AffectedApps
}

func (d *Details) areShaderDBs() bool {
	return len(d.Measurements) > 0 || d.SummaryOnly || d.ChangesOnly || d.IgnoreLoops
}

// Check fails if the format cannot show one of its details.
func (f Format) Check() error {
	switch name := formats[f.index].name; {
	case f.Details.areShaderDBs() && name != "shader-db":
		return errors.New("--measurements, --summary-only, --changes-only and --ignore-loops go with --format shader-db")
	case f.Details.hasLists() && name != "fossil" && name != "table":
		return errors.New("the lists of shaders, such as --worst and --rel-changes, go with --format fossil or table")
	}
	return nil
}

// DefaultFormat returns the format that has some details, or else that of the
// files that two runs were read from, or else "table".
func DefaultFormat(before, after *db.Run, d Details) Format {
	name, files := "table", before.File && after.File && before.Origin == after.Origin
	switch {
	case d.areShaderDBs(), files && before.Origin == db.FromLog && !d.hasLists():
		name = "shader-db"
	case files:
		name = "fossil"
	}
	f, _ := ParseFormat(name) // one of ours
	f.Details = d
	return f
}

// ListExtremes writes the worst and the best shaders of one run, as d asks.
func ListExtremes(w io.Writer, r *db.Run, d Details) error {
	if err := (*layout.Details)(&d).Check(r); err != nil {
		return err
	}
	name := layout.OwnName
	if r.File { // as the script would have been given
		name = compare.ScriptName
	}
	return buffered(w, func(w *bufio.Writer) error {
		layout.Extremes(w, r, (*layout.Details)(&d), name)
		return nil
	})
}
