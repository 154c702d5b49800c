package db

import (
	"database/sql"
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

func (d *DB) loadResults(r *Run) error {
	r.Results = make([]Result, 0, r.Shaders)
	failures := map[int64]*Failure{0: nil}
	words := map[string]string{} // one copy of each app and stage
	intern := func(s string) string {
		if _, ok := words[s]; !ok {
			words[s] = s
		}
		return words[s]
	}
	var (
		result       Result
		source, vals sql.RawBytes
		failure      int64
	)
	columns := []any{&result.Shader.App, &result.Shader.Name, &result.Shader.Stage, &source, &result.Wave, &vals, &failure}
	err := eachRow(d.sql, query("results-load"), func(row *sql.Rows) error {
		result = Result{}
		err := row.Scan(columns...)
		if err != nil {
			return err
		}
		result.Shader.App, result.Shader.Stage = intern(result.Shader.App), intern(result.Shader.Stage)
		copy(result.Source[:], source)
		if _, ok := failures[failure]; !ok {
			failures[failure] = new(Failure)
		}
		result.Failure = failures[failure]
		result.Values, err = parseValues(vals)
		r.Results = append(r.Results, result)
		return err
	}, r.ID)
	if err != nil {
		return err
	}
	delete(failures, 0)
	for id, f := range failures {
		if err := d.sql.QueryRow("SELECT kind, detail, trace FROM failure WHERE id = ?", id).Scan(&f.Kind, &f.Detail, &f.Trace); err != nil {
			return err
		}
	}
	slices.SortFunc(r.Results, func(a, b Result) int { return a.Shader.Compare(b.Shader) })
	return nil
}
