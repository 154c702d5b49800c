package db

import "database/sql"

// A Counterexample is a case in which a rule of a run's configuration changes
// the result.
type Counterexample struct {
	Rule      string // its name, or else its text
	Place     string // FILE:LINE
	Inputs    string // the values of its variables
	Want, Got string // the values of its pattern and of its replacement
}

func (s *storer) storeCounterexamples(r *Run) error {
	for i, c := range r.Counterexamples {
		_, err := s.insert("INSERT INTO counterexample VALUES (?, ?, ?, ?, ?, ?, ?)", r.ID, i, c.Rule, c.Place, c.Inputs, c.Want, c.Got)
		if err != nil {
			return err
		}
	}
	return nil
}

func (in reader) loadCounterexamples(r *Run) error {
	return eachRow(in, "SELECT rule, place, inputs, want, got FROM counterexample WHERE run = ? ORDER BY position", func(row *sql.Rows) error {
		var c Counterexample
		err := row.Scan(&c.Rule, &c.Place, &c.Inputs, &c.Want, &c.Got)
		r.Counterexamples = append(r.Counterexamples, c)
		return err
	}, r.ID)
}
