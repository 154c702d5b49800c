package layout

import (
	"slices"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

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

// Check fails if a statistic is named that no run has.
func (d *Details) Check(runs ...*db.Run) error {
	names := slices.Concat(d.RelChanges, d.AbsChanges, d.RelSmallChanges, d.Worst, d.Best, d.Measurements)
	return compare.CheckNames(runs, slices.DeleteFunc(names, func(name string) bool { return name == "all" }))
}

// pick returns the positions of the named statistics, of n, in the order of the
// names. For "all", it takes those that matter.
func pick(names []string, n int, at func(int) *db.Statistic, matters func(int) bool) (positions []int) {
	for _, name := range names {
		for i := range n {
			if name == "all" && matters(i) || compare.IsCalled(at(i))(name) {
				positions = append(positions, i)
			}
		}
	}
	return positions
}

// pickShared is pick among the statistics that both runs have.
func pickShared(c *compare.Comparison, names []string, matters func(int) bool) []int {
	return pick(names, len(c.Statistics), func(i int) *db.Statistic { return &c.Statistics[i].Statistic }, matters)
}
