package db

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"slices"
)

// ErrNoSeries is in the error for a name that no whole, finished run has.
var ErrNoSeries = errors.New("there is no series")

// Series lists the whole, finished runs that have a name, oldest first. It is
// an error if there are none.
func (d *DB) Series(name string) ([]Header, error) {
	headers, err := d.Runs()
	if err != nil {
		return nil, err
	}
	runs, err := seriesOf(headers, name, 0)
	return runs, d.explain(err)
}

// seriesOf picks the runs of a series, as far as the one that has a number, or
// with 0 all of them.
func seriesOf(headers []Header, name string, last int64) ([]Header, error) {
	runs := slices.DeleteFunc(slices.Clone(headers), func(h Header) bool { return h.Name != name || !h.whole() })
	end := slices.IndexFunc(runs, func(h Header) bool { return h.ID == last })
	switch {
	case len(runs) == 0:
		return nil, fmt.Errorf("%w %q: `shaderstat nightly` starts one, and any name that `shaderstat runs` lists is one", ErrNoSeries, name)
	case last == 0:
		return runs, nil
	case end < 0:
		return nil, fmt.Errorf("run %d is not in the series %q", last, name)
	}
	return runs[:end+1], nil
}

func (h *Header) whole() bool { return !h.Finished.IsZero() && h.Shard.Count == 0 }

// Walk loads runs in turn, reading only the results that the run before did not
// have. The runs share memory and must not be modified. Their results are in
// the same order, which is not that of [DB.Load].
func (d *DB) Walk(headers []Header) iter.Seq2[*Run, error] {
	return func(yield func(*Run, error) bool) {
		var w walk
		in := reader{d.sql}
		for _, h := range headers {
			r := &Run{Header: h}
			if err := cmp.Or(in.loadSummary(r), in.loadVerdicts(r), in.loadTimings(r), w.advance(in, r)); err != nil {
				yield(nil, d.explain(err))
				return
			}
			if !yield(r, nil) {
				return
			}
		}
	}
}

// A walk remembers the results of the last run.
type walk struct {
	results  []Result
	position map[int64]int // by id
}

func (w *walk) advance(in reader, r *Run) error {
	ids, err := in.members(r.Header)
	if err != nil {
		return err
	}
	r.Results = make([]Result, len(ids))
	position := make(map[int64]int, len(ids))
	var unknown []int64
	for i, id := range ids {
		position[id] = i
		if j, ok := w.position[id]; ok {
			r.Results[i] = w.results[j]
		} else {
			unknown = append(unknown, id)
		}
	}
	fresh, err := in.results(unknown)
	for i, result := range fresh {
		r.Results[position[unknown[i]]] = result
	}
	w.results, w.position = r.Results, position
	return err
}

// Pin makes a run the baseline of a series, which spares it from [DB.Prune].
// The reference is as [DB.Load] takes it. An empty series is the run's own.
func (d *DB) Pin(series, ref string) (Header, error) {
	headers, err := d.Runs()
	if err != nil {
		return Header{}, err
	}
	h, err := resolve(headers, ref)
	if err == nil && !h.whole() {
		err = fmt.Errorf("run %d is unfinished or a shard, and cannot be a baseline", h.ID)
	}
	if err == nil {
		_, err = d.sql.Exec("INSERT OR REPLACE INTO baseline VALUES (?, ?)", cmp.Or(series, h.Name), h.ID)
	}
	return h, d.explain(err)
}

// Baseline returns the number of a series' baseline. If none is pinned, that is
// the series' first run, which it pins if it may.
func (d *DB) Baseline(series string) (int64, error) {
	runs, err := d.Series(series)
	if err != nil {
		return 0, err
	}
	if !d.readOnly {
		_, err = d.sql.Exec("INSERT OR IGNORE INTO baseline VALUES (?, ?)", series, runs[0].ID)
		if err != nil {
			return 0, d.explain(err)
		}
	}
	pins, err := baselines(d.sql)
	return cmp.Or(pins[series], runs[0].ID), d.explain(err)
}

// baselines returns the pinned runs by series.
func baselines(q querier) (map[string]int64, error) {
	pins := map[string]int64{}
	return pins, eachRow(q, "SELECT series, run FROM baseline", func(row *sql.Rows) error {
		var series string
		var run int64
		err := row.Scan(&series, &run)
		pins[series] = run
		return err
	})
}
