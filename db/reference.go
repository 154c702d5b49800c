package db

import (
	"database/sql"
	"errors"
	"maps"
	"slices"

	"github.com/shaderstat/shaderstat/internal/verdict"
)

// A Reference is what the latest run of a series is judged against. [DB.Expired]
// spares every run that the reference draws on.
type Reference struct {
	Latest Header
	// Previous is the run before it. The first run is its own predecessor.
	Previous Header
	Baseline Header
	// Miscompiles are those of the series that no run has since shown to be fixed.
	Miscompiles []Miscompile
	// Verified says whether any run of the series has verdicts.
	Verified bool

	firsts []firstResults
	fixes  []int64 // the runs that show the other miscompiles to be fixed
}

// A Miscompile is a shader, and the last run in which it was found to be wrong.
type Miscompile struct {
	Shader Shader
	Run    int64
}

// firstResults are those of a run whose shaders had not compiled in the baseline,
// nor in any run since.
type firstResults struct {
	run Header
	ids []int64
}

// Reference returns what a run of a series is judged against, or with the number
// 0 its latest run, which must have finished. Later runs play no part.
func (d *DB) Reference(series string, run int64) (*Reference, error) {
	headers, err := d.Runs()
	if err != nil {
		return nil, err
	}
	_, err = resolve(headers, series)
	if run == 0 && errors.Is(err, ErrUnfinished) {
		return nil, d.explain(err)
	}
	runs, err := seriesOf(headers, series, run)
	if err != nil {
		return nil, d.explain(err)
	}
	baseline, err := d.Baseline(series)
	if err != nil {
		return nil, err
	}
	ref, err := reader{d.sql}.reference(headers, runs, baseline)
	return ref, d.explain(err)
}

// reference takes the headers of all runs, and those of a series up to its latest.
func (in reader) reference(headers, series []Header, baseline int64) (*Reference, error) {
	last := len(series) - 1
	ref := &Reference{Latest: series[last], Previous: series[max(0, last-1)]}
	position := map[int64]int{}
	for i, h := range headers {
		position[h.ID] = i
	}
	ref.Baseline = headers[position[baseline]]
	since := slices.DeleteFunc(slices.Clone(series), func(h Header) bool { return position[h.ID] <= position[baseline] })
	err := in.findFirsts(ref, since)
	if err != nil {
		return nil, err
	}
	return ref, in.findMiscompiles(ref, series)
}

// findFirsts reads only the slots that have a shader with no result so far.
func (in reader) findFirsts(ref *Reference, since []Header) error {
	if len(since) == 0 {
		return nil
	}
	wanting := map[int64]bool{}
	err := eachRow(in, "SELECT id FROM shader", func(row *sql.Rows) error {
		var shader int64
		err := row.Scan(&shader)
		wanting[shader] = true
		return err
	})
	if err != nil {
		return err
	}
	_, err = in.takeCompiled(ref.Baseline, wanting)
	if err != nil {
		return err
	}
	for _, h := range since {
		ids, err := in.takeCompiled(h, wanting)
		if err != nil {
			return err
		}
		if len(ids) > 0 {
			ref.firsts = append(ref.firsts, firstResults{h, ids})
		}
	}
	return nil
}

// takeCompiled removes from a set the shaders that compiled in a run, and returns
// the ids of their results.
func (in reader) takeCompiled(h Header, shaders map[int64]bool) (ids []int64, err error) {
	slots := map[int64]bool{}
	for shader := range shaders {
		slots[shader/slotSize] = true
	}
	if len(slots) == 0 {
		return nil, nil
	}
	err = eachRow(in, query("compiled-in-slots"), func(row *sql.Rows) error {
		var shader, result int64
		err := row.Scan(&shader, &result)
		if shaders[shader] {
			ids = append(ids, result)
			delete(shaders, shader)
		}
		return err
	}, h.ID, jsonColumn{slices.Sorted(maps.Keys(slots))})
	return ids, err
}

func (in reader) findMiscompiles(ref *Reference, series []Header) error {
	var ids []int64
	for _, h := range series {
		ids = append(ids, h.ID)
	}
	err := in.QueryRow("SELECT EXISTS (SELECT 1 FROM verdict WHERE run IN (SELECT value FROM json_each(?)))", jsonColumn{ids}).Scan(&ref.Verified)
	if err != nil {
		return err
	}
	return eachRow(in, query("verdict-latest"), func(row *sql.Rows) error {
		var m Miscompile
		var status verdict.Status
		var position int
		err := row.Scan(&m.Run, &status, &m.Shader.App, &m.Shader.Name, &m.Shader.Stage, &position)
		if status == verdict.Miscompiled {
			ref.Miscompiles = append(ref.Miscompiles, m)
		} else {
			ref.fixes = append(ref.fixes, m.Run)
		}
		return err
	}, jsonColumn{ids})
}

// runs returns the numbers of the runs that the reference draws on.
func (ref *Reference) runs() []int64 {
	ids := append([]int64{ref.Latest.ID, ref.Previous.ID, ref.Baseline.ID}, ref.fixes...)
	for _, f := range ref.firsts {
		ids = append(ids, f.run.ID)
	}
	for _, m := range ref.Miscompiles {
		ids = append(ids, m.Run)
	}
	return ids
}

// FirstResults returns parts of the runs between a reference's baseline and its
// latest run. They have the first result of each shader that compiled in one of
// them, but not in the baseline.
func (d *DB) FirstResults(ref *Reference) ([]*Run, error) {
	in := reader{d.sql}
	var parts []*Run
	for _, f := range ref.firsts {
		if f.run.ID == ref.Latest.ID {
			break
		}
		part := &Run{Header: f.run}
		err := in.loadSummary(part)
		if err != nil {
			return nil, d.explain(err)
		}
		part.Results, err = in.results(f.ids)
		if err != nil {
			return nil, d.explain(err)
		}
		parts = append(parts, part)
	}
	return parts, nil
}

// FirstResultsBetween is like [DB.FirstResults], for any baseline of a run's series.
func (d *DB) FirstResultsBetween(baseline, latest Header) ([]*Run, error) {
	headers, err := d.Runs()
	if err != nil {
		return nil, err
	}
	runs, err := seriesOf(headers, latest.Name, latest.ID)
	if err != nil {
		return nil, d.explain(err)
	}
	ref, err := reader{d.sql}.reference(headers, runs, baseline.ID)
	if err != nil {
		return nil, d.explain(err)
	}
	return d.FirstResults(ref)
}
