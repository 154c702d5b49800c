package db

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
)

// Load reads a run, with its results sorted by shader. The reference is a
// run's number, or a name, which means the latest finished run that has it.
func (d *DB) Load(ref string) (*Run, error) {
	headers, err := d.Runs()
	if err != nil {
		return nil, err
	}
	r := new(Run)
	if r.Header, err = resolve(headers, ref); err != nil {
		return nil, d.explain(err)
	}
	if err := d.loadSummary(r); err != nil {
		return nil, d.explain(err)
	}
	if err := d.loadVerdicts(r); err != nil {
		return nil, d.explain(err)
	}
	// A run that is still going has no results, though it may have by now.
	if r.Shaders > 0 {
		if err := d.loadResults(r); err != nil {
			return nil, d.explain(err)
		}
	}
	return r, nil
}

func (d *DB) loadSummary(r *Run) error {
	err := eachRow(d.sql, "SELECT name, heading, kind, better FROM statistic WHERE run = ? ORDER BY position", func(row *sql.Rows) error {
		var s Statistic
		err := row.Scan(&s.Name, &s.Heading, &s.Kind, &s.Better)
		r.Statistics = append(r.Statistics, s)
		return err
	}, r.ID)
	if err != nil {
		return err
	}
	err = eachRow(d.sql, "SELECT name, times, shaders FROM fired WHERE run = ? ORDER BY name", func(row *sql.Rows) error {
		var f Firing
		err := row.Scan(&f.Name, &f.Times, &f.Shaders)
		r.Fired = append(r.Fired, f)
		return err
	}, r.ID)
	if err != nil {
		return err
	}
	return eachRow(d.sql, "SELECT message FROM warning WHERE run = ? ORDER BY position", func(row *sql.Rows) error {
		var message string
		err := row.Scan(&message)
		r.Warnings = append(r.Warnings, message)
		return err
	}, r.ID)
}

// loadResults reads each table in one forward sweep. Joining them in SQL would
// hop about in one or the other, the more so the longer the history.
func (d *DB) loadResults(r *Run) error {
	var ids []int64 // in the order of their shaders' ids
	err := eachRow(d.sql, query("run-members"), func(row *sql.Rows) error {
		var list sql.RawBytes
		var chunk []int64
		if err := row.Scan(&list); err != nil {
			return err
		}
		err := json.Unmarshal(list, &chunk)
		ids = append(ids, chunk...)
		return err
	}, r.ID)
	if err != nil {
		return err
	}
	r.Results = make([]Result, len(ids))
	shaders, err := d.fillResults(r.Results, ids)
	if err != nil {
		return err
	}
	if err := d.fillShaders(r.Results, shaders); err != nil {
		return err
	}
	slices.SortFunc(r.Results, func(a, b Result) int { return a.Shader.Compare(b.Shader) })
	return nil
}

// fillResults sets all but the shader of each result, and returns the shaders' ids.
func (d *DB) fillResults(results []Result, ids []int64) ([]int64, error) {
	shaders := make([]int64, len(ids))
	failures := map[int64]*Failure{}
	var source, vals sql.RawBytes
	var failure int64
	err := d.eachByID(query("results-by-id"), ids, func(i int, row *sql.Rows) (err error) {
		r := &results[i]
		if err := row.Scan(&shaders[i], &source, &r.Wave, &vals, &failure, &r.Schedule); err != nil {
			return err
		}
		copy(r.Source[:], source)
		if failure != 0 && failures[failure] == nil {
			failures[failure] = new(Failure)
		}
		r.Failure = failures[failure]
		r.Values, err = parseValues(vals)
		return err
	})
	if err != nil {
		return nil, err
	}
	for id, f := range failures {
		if err := d.sql.QueryRow("SELECT kind, detail, trace FROM failure WHERE id = ?", id).Scan(&f.Kind, &f.Detail, &f.Trace); err != nil {
			return nil, err
		}
	}
	return shaders, nil
}

func (d *DB) fillShaders(results []Result, ids []int64) error {
	words := map[string]string{} // one copy of each app and stage
	intern := func(s string) string {
		if _, ok := words[s]; !ok {
			words[s] = s
		}
		return words[s]
	}
	return d.eachByID(query("shaders-by-id"), ids, func(i int, row *sql.Rows) error {
		s := &results[i].Shader
		err := row.Scan(&s.App, &s.Name, &s.Stage)
		s.App, s.Stage = intern(s.App), intern(s.Stage)
		return err
	})
}

// eachByID runs a query that returns a row for each id in a JSON array. It asks
// for them in ascending order, and calls f with each one's index in ids.
func (d *DB) eachByID(statement string, ids []int64, f func(int, *sql.Rows) error) error {
	order := make([]int, len(ids))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(ids[i], ids[j]) })
	sorted := make([]int64, len(ids))
	for n, i := range order {
		sorted[n] = ids[i]
	}
	list, err := json.Marshal(sorted)
	if err != nil {
		return err
	}
	err = eachRow(d.sql, statement, func(row *sql.Rows) error {
		i := order[0]
		order = order[1:]
		return f(i, row)
	}, string(list))
	if err == nil && len(order) > 0 {
		return fmt.Errorf("damaged run: %d of its rows are missing", len(order))
	}
	return err
}
