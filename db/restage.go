package db

import (
	"database/sql"
	"fmt"
	"strings"
)

// restage gives the results of a database of format 1 the stages of [StageOf].
// That format had the driver's name in their place, as in vertex_+_geometry,
// unless the name was one of Mesa 22's.
//
// One shader may be there under two such names, and chunks go by the ids of
// shaders, so the rows cannot be renamed: each run that has one is stored again.
// The next [DB.Prune] sweeps up the old rows.
func (w *writer) restage() {
	renamed := map[string]string{}
	w.each("SELECT DISTINCT stage FROM shader", func(row *sql.Rows) error {
		var old string
		err := row.Scan(&old)
		if stage := StageOf(old, 0); stage != old {
			renamed[old] = stage
		}
		return err
	})
	headers, err := collect(w.tx, query("runs-near-stages"), func(h *Header) []any { return []any{&h.ID, &h.Shaders} }, jsonColumn{renamed}, slotSize)
	w.fail(err)
	s := newStorer(w)
	for _, h := range headers {
		r, err := reader{w.tx}.load(h)
		if err != nil {
			w.fail(fmt.Errorf("run %d: %w", h.ID, err))
			return
		}
		s.restageRun(r, renamed)
	}
}

func (s *storer) restageRun(r *Run, renamed map[string]string) {
	taken := map[Shader]bool{}
	intersections := map[Shader]int{} // by pipeline
	for _, result := range r.Results {
		taken[result.Shader] = true
		if renamed[result.Shader.Stage] == "rint" {
			first, _ := result.Shader.Unnumbered()
			intersections[first]++
		}
	}
	for i := range r.Results {
		result := &r.Results[i]
		old := result.Shader
		stage, ok := renamed[old.Stage]
		if !ok || result.Failure != nil { // a failure has the stage of the corpus
			continue
		}
		first, ordinal := old.Unnumbered()
		if n := intersections[first]; n > 0 {
			ordinal = ordinal%n + 1 // see Ordinals
		}
		first.Stage = stage
		for taken[first.Numbered(ordinal)] { // files of two drivers were appended
			ordinal++
		}
		result.Shader = first.Numbered(ordinal)
		result.Executable = respelt.Replace(old.Stage)
		taken[result.Shader] = true
		s.exec(query("listing-move"), r.ID, old.App, old.Name, old.Stage, result.Shader.Name, stage)
	}
	s.exec("DELETE FROM run_chunk WHERE run = ?", r.ID)
	s.storeResults(r)
}

// respelt recovers the names that RADV, ANV and NVK gave.
var respelt = strings.NewReplacer("_", " ", "simd", "SIMD")
