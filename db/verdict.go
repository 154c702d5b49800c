package db

import (
	"database/sql"
	"encoding/json"
	"fmt"

	"github.com/shaderstat/shaderstat/internal/verdict"
)

// A Verdict is that on a shader of a run.
type Verdict struct {
	Shader Shader
	verdict.Verdict
	Command string // that repeats the check, if it found a miscompile
}

// StoreVerdicts writes the Verdicts of runs that have been stored, all or none.
func (d *DB) StoreVerdicts(runs ...*Run) error {
	return d.explain(d.write(func(w *writer) error {
		s := newStorer(w)
		for _, r := range runs {
			err := s.storeVerdicts(r)
			if err != nil {
				return fmt.Errorf("storing the verdicts of run %q: %w", r.Name, err)
			}
		}
		return nil
	}))
}

func (s *storer) storeVerdicts(r *Run) error {
	for i := range r.Verdicts {
		err := s.storeVerdict(r.ID, &r.Verdicts[i])
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *storer) storeVerdict(run int64, v *Verdict) error {
	shader, err := s.shaderID(v.Shader)
	if err != nil {
		return err
	}
	rules, err := json.Marshal(append([]string{}, v.Rules...))
	if err != nil {
		return err
	}
	_, err = s.insert(query("verdict-store"), run, shader, v.Status, v.Reason, v.Blocks, v.BlocksRun,
		v.Output, v.Lane, v.Want, v.Got, int64(v.Seed), v.Pass, string(rules), v.Command)
	return err
}

func (in reader) loadVerdicts(r *Run) error {
	return eachRow(in, query("verdict-load"), func(row *sql.Rows) error {
		var v Verdict
		var seed int64
		var rules []byte
		err := row.Scan(&v.Shader.App, &v.Shader.Name, &v.Shader.Stage, &v.Status, &v.Reason, &v.Blocks, &v.BlocksRun,
			&v.Output, &v.Lane, &v.Want, &v.Got, &seed, &v.Pass, &rules, &v.Command)
		if err == nil && string(rules) != "[]" {
			err = json.Unmarshal(rules, &v.Rules)
		}
		v.Seed = uint64(seed)
		r.Verdicts = append(r.Verdicts, v)
		return err
	}, r.ID)
}
