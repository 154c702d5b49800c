package layout

import (
	"bufio"
	"fmt"

	"github.com/shaderstat/shaderstat/db"
)

// Runs writes a table of runs.
func Runs(w *bufio.Writer, runs []db.Header) {
	if len(runs) == 0 {
		fmt.Fprintln(w, "No runs.")
		return
	}
	g := grid{header: []string{"Run", "Name", "Started", "Configuration", "Revision", "Corpus", "Shaders", "Failed"}, left: 6}
	for _, h := range runs {
		name := h.Name
		if h.Shard.Count > 0 {
			name += " (shard " + h.Shard.String() + ")"
		}
		if h.Finished.IsZero() {
			name += " (unfinished)"
		}
		g.rows = append(g.rows, []string{
			fmt.Sprint(h.ID), name, h.Started.Local().Format("2006-01-02 15:04"), h.Config,
			shortHash(h.Revision), corpusName(&h), fmt.Sprint(h.Shaders), fmt.Sprint(h.Failed),
		})
	}
	g.draw(w)
}
