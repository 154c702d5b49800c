package reports

import (
	"bufio"
	"errors"
	"io"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
	"github.com/shaderstat/shaderstat/reports/internal/layout"
)

// Sweep writes one table that compares each of some runs with a base. The format
// is "table" or "markdown".
func Sweep(w io.Writer, base *db.Run, others []*db.Run, f Format) error {
	name := formats[f.index].name
	if len(others) == 0 || name != "table" && name != "markdown" {
		return errors.New("a sweep needs two runs or more, and the format table or markdown")
	}
	var all []*compare.Comparison
	for _, r := range others {
		all = append(all, Compare(base, r).c)
	}
	return buffered(w, func(w *bufio.Writer) { layout.Sweep(w, all, name == "markdown", f.Colour) })
}
