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

// A Selection narrows runs before they are compared.
type Selection = compare.Selection

// Details are what the flags of Mesa's scripts ask of a format.
type Details = layout.Details

func hasLists(d *Details) bool {
	return len(slices.Concat(d.RelChanges, d.AbsChanges, d.RelSmallChanges, d.Worst, d.Best)) > 0 || d.Affected || d.AffectedApps
}

func areShaderDBs(d *Details) bool {
	return len(d.Measurements) > 0 || d.SummaryOnly || d.ChangesOnly || d.IgnoreLoops
}

// Check fails if the format cannot show one of its details.
func (f Format) Check() error {
	switch name := formats[f.index].name; {
	case areShaderDBs(&f.Details) && name != "shader-db":
		return errors.New("--measurements, --summary-only, --changes-only and --ignore-loops go with --format shader-db")
	case hasLists(&f.Details) && name != "fossil" && name != "table":
		return errors.New("the lists of shaders, such as --worst and --rel-changes, go with --format fossil or table")
	}
	return nil
}

// DefaultFormat returns the format that has some details, or else that of the
// files that two runs were read from, or else "table".
func DefaultFormat(before, after *db.Run, d Details) Format {
	name, files := "table", before.File && after.File && before.Origin == after.Origin
	switch {
	case areShaderDBs(&d), files && before.Origin == db.FromLog && !hasLists(&d):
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
	if err := d.Check(r); err != nil {
		return err
	}
	name := layout.OwnName
	if r.File { // as the script would have been given
		name = compare.ScriptName
	}
	return buffered(w, func(w *bufio.Writer) { layout.Extremes(w, r, &d, name) })
}
