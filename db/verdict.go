package db

import (
	"database/sql"

	"github.com/shaderstat/shaderstat/internal/verdict"
)

// A Verdict is that on a shader of a run.
type Verdict struct {
	Shader Shader
	verdict.Verdict
	Command string // that repeats the check, if it found a miscompile
}

// A Counterexample is a case in which a rule of a run's configuration changes
// the result.
type Counterexample struct {
	Rule   string `json:"rule"`   // its name, or else its text
	Place  string `json:"place"`  // FILE:LINE
	Inputs string `json:"inputs"` // the values of its variables
	Want   string `json:"want"`   // the value of its pattern
	Got    string `json:"got"`    // that of its replacement
}

// StoreVerdicts writes the Verdicts of a run that has been stored, all or none.
func (d *DB) StoreVerdicts(r *Run) error {
	return d.explain(d.write(func(w *writer) { newStorer(w).storeVerdicts(r) }))
}

func (s *storer) storeVerdicts(r *Run) {
	for _, v := range r.Verdicts {
		s.exec(query("verdict-store"), r.ID, s.shaderID(v.Shader), v.Status, v.Reason, v.Blocks, v.BlocksRun,
			v.Output, v.Lane, v.Want, v.Got, int64(v.Seed), v.Pass, jsonColumn{append([]string{}, v.Rules...)}, v.Command, v.Instruction)
	}
}

func (in reader) loadVerdicts(r *Run) error {
	return eachRow(in, query("verdict-load"), func(row *sql.Rows) error {
		var v Verdict
		var seed int64
		var rules []string
		err := row.Scan(&v.Shader.App, &v.Shader.Name, &v.Shader.Stage, &v.Status, &v.Reason, &v.Blocks, &v.BlocksRun,
			&v.Output, &v.Lane, &v.Want, &v.Got, &seed, &v.Pass, jsonColumn{&rules}, &v.Command, &v.Instruction)
		v.Seed, v.Rules = uint64(seed), append(v.Rules, rules...)
		r.Verdicts = append(r.Verdicts, v)
		return err
	}, r.ID)
}
