package db

import (
	"cmp"
	"database/sql"
	"fmt"
	"slices"
	"unique"
)

// Load reads a run, with its results sorted by shader. The reference is a number
// or a name, as [DB.Find] takes it.
func (d *DB) Load(ref string) (*Run, error) {
	found, err := d.Find(ref)
	if err != nil {
		return nil, err
	}
	return d.Read(found[0])
}

// Read is like [DB.Load] for a run that has been found.
func (d *DB) Read(h Header) (*Run, error) {
	r, err := reader{d.sql}.load(h)
	return r, d.explain(err)
}

// A reader reads runs from a database or a transaction.
type reader struct{ querier }

func (in reader) load(h Header) (*Run, error) {
	r := &Run{Header: h}
	if err := cmp.Or(in.loadSummary(r), in.loadVerdicts(r), in.loadTimings(r)); err != nil {
		return nil, err
	}
	ids, err := in.members(h)
	if err != nil {
		return nil, err
	}
	r.Results, err = in.results(ids)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(r.Results, func(a, b Result) int { return a.Shader.Compare(b.Shader) })
	return r, nil
}

// loadSummary reads what belongs to a run and not to its shaders, but for the timings.
func (in reader) loadSummary(r *Run) error {
	var errs [5]error
	r.Statistics, errs[0] = collect(in, "SELECT name, heading, kind, better FROM statistic WHERE run = ? ORDER BY position",
		func(s *Statistic) []any { return []any{&s.Name, &s.Heading, &s.Kind, &s.Better} }, r.ID)
	r.Fired, errs[1] = collect(in, "SELECT name, times, shaders FROM fired WHERE run = ? ORDER BY name",
		func(f *Firing) []any { return []any{&f.Name, &f.Times, &f.Shaders} }, r.ID)
	r.Counterexamples, errs[2] = collect(in, "SELECT rule, place, inputs, want, got FROM counterexample WHERE run = ? ORDER BY position",
		func(c *Counterexample) []any { return []any{&c.Rule, &c.Place, &c.Inputs, &c.Want, &c.Got} }, r.ID)
	r.Warnings, errs[3] = collect(in, "SELECT message FROM warning WHERE run = ? ORDER BY position",
		func(message *string) []any { return []any{message} }, r.ID)
	r.OwnRules, errs[4] = collect(in, "SELECT name, fired_in FROM own_rule WHERE run = ? ORDER BY position",
		func(o *OwnRule) []any { return []any{&o.Name, jsonColumn{&o.FiredIn}} }, r.ID)
	return cmp.Or(errs[:]...)
}

// members returns the ids of a run's results, in the order of their shaders' ids.
func (in reader) members(h Header) ([]int64, error) {
	// A run that is still going has no results, though it may have by now.
	if h.Shaders == 0 {
		return nil, nil
	}
	ids := make([]int64, 0, h.Shaders)
	var chunk []int64
	err := eachRow(in, query("run-members"), func(row *sql.Rows) error {
		err := row.Scan(jsonColumn{&chunk})
		ids = append(ids, chunk...)
		return err
	}, h.ID)
	if err == nil && len(ids) != h.Shaders {
		err = fmt.Errorf("run %d has %d of its %d results: it was pruned just now, or is damaged", h.ID, len(ids), h.Shaders)
	}
	return ids, err
}

// results reads each table in one forward sweep. Joining them in SQL would hop
// about in one or the other, the more so the longer the history.
func (in reader) results(ids []int64) ([]Result, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	results := make([]Result, len(ids))
	shaders, err := in.fillResults(results, ids)
	if err != nil {
		return nil, err
	}
	return results, in.fillShaders(results, shaders)
}

// fillResults sets all but the shader of each result, and returns the shaders' ids.
func (in reader) fillResults(results []Result, ids []int64) ([]int64, error) {
	shaders := make([]int64, len(ids))
	failures := map[int64]*Failure{}
	var source, vals, executable sql.RawBytes
	var failure int64
	err := in.eachByID(query("results-by-id"), ids, func(i int, row *sql.Rows) (err error) {
		r := &results[i]
		if err := row.Scan(&shaders[i], &source, &r.Wave, &vals, &failure, &r.Schedule, &executable); err != nil {
			return err
		}
		copy(r.Source[:], source)
		r.Executable = unique.Make(string(executable)).Value()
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
		if err := in.QueryRow("SELECT kind, detail, trace FROM failure WHERE id = ?", id).Scan(&f.Kind, &f.Detail, &f.Trace); err != nil {
			return nil, err
		}
	}
	return shaders, nil
}

func (in reader) fillShaders(results []Result, ids []int64) error {
	return in.eachByID(query("shaders-by-id"), ids, func(i int, row *sql.Rows) error {
		s := &results[i].Shader
		err := row.Scan(&s.App, &s.Name, &s.Stage)
		s.App, s.Stage = unique.Make(s.App).Value(), unique.Make(s.Stage).Value() // which many shaders have
		return err
	})
}

// eachByID runs a query that returns a row for each id in a JSON array. It asks
// for them in ascending order, and calls f with each one's index in ids.
func (in reader) eachByID(statement string, ids []int64, f func(int, *sql.Rows) error) error {
	order := make([]int, len(ids))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(ids[i], ids[j]) })
	sorted := make([]int64, len(ids))
	for n, i := range order {
		sorted[n] = ids[i]
	}
	err := eachRow(in, statement, func(row *sql.Rows) error {
		i := order[0]
		order = order[1:]
		return f(i, row)
	}, jsonColumn{sorted})
	if err == nil && len(order) > 0 {
		return fmt.Errorf("damaged run: %d of its rows are missing", len(order))
	}
	return err
}
