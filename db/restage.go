package db

import (
	"database/sql"
	"encoding/json"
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
func (w *writer) restage() error {
	renamed := map[string]string{}
	err := eachRow(w.tx, "SELECT DISTINCT stage FROM shader", func(row *sql.Rows) error {
		var old string
		err := row.Scan(&old)
		if stage := StageOf(old, 0); stage != old {
			renamed[old] = stage
		}
		return err
	})
	if err != nil {
		return err
	}
	list, err := json.Marshal(renamed)
	if err != nil {
		return err
	}
	headers, err := collect(w.tx, query("runs-near-stages"), func(h *Header) []any { return []any{&h.ID, &h.Shaders} }, string(list), slotSize)
	if err != nil {
		return err
	}
	s := newStorer(w)
	for _, h := range headers {
		if err := s.restageRun(h, renamed); err != nil {
			return fmt.Errorf("run %d: %w", h.ID, err)
		}
	}
	return nil
}

func (s *storer) restageRun(h Header, renamed map[string]string) error {
	r, err := reader{s.tx}.load(h)
	if err != nil {
		return err
	}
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
		if _, err := s.insert(query("listing-move"), r.ID, old.App, old.Name, old.Stage, result.Shader.Name, stage); err != nil {
			return err
		}
	}
	if _, err := s.insert("DELETE FROM run_chunk WHERE run = ?", r.ID); err != nil {
		return err
	}
	return s.storeResults(r)
}

// respelt recovers the names that RADV, ANV and NVK gave.
var respelt = strings.NewReplacer("_", " ", "simd", "SIMD")
