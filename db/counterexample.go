package db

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
