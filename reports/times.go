package reports

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/layout"
	"github.com/shaderstat/shaderstat/reports/internal/trend"
)

// JudgeTime says in a sentence, fit for a terminal and for markdown, whether the
// compiler's speed changed between two runs, and whether all or a part of it is
// significantly slower.
func JudgeTime(before, after *db.Run) (sentence string, slower bool) {
	changes := trend.CompareTimes(before.Timings, after.Timings)
	return layout.TimeSummary(changes), slices.ContainsFunc(changes, func(c trend.TimeChange) bool { return c.Flagged && c.Ratio > 1 })
}

// ListTimes writes a run's compile time by app and by pass, and its slowest
// shaders. Unless before is nil, it judges the changes since that run.
func ListTimes(w io.Writer, before, r *db.Run) error {
	for _, r := range []*db.Run{before, r} {
		if r != nil && len(r.Timings) == 0 {
			return fmt.Errorf("run %q was not timed: make one with --repeats", r.Name)
		}
	}
	return buffered(w, func(w *bufio.Writer) {
		var changes []trend.TimeChange
		if before != nil {
			changes = trend.CompareTimes(before.Timings, r.Timings)
			fmt.Fprintln(w, layout.TimeSummary(changes))
		}
		layout.Times(w, r, changes)
	})
}
