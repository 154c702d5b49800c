package compiler

import (
	"errors"
	"fmt"

	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/compiler/internal/rules"
)

// A RuleFile is the text of a file of algebraic rules.
type RuleFile struct {
	Name string // for messages
	Text []byte
}

// A Counterexample is a case in which a rule changes the result.
type Counterexample struct {
	Rule      string // its name, or else its text
	Place     string // FILE:LINE
	Inputs    string // the values of its variables
	Want, Got string // the values of its pattern and of its replacement
}

// Check tries each rule of the file on seeded random and edge values, and returns
// a counterexample for each that it shows to be wrong, and the place of each that
// applies to none of the values.
func (f RuleFile) Check() (wrong []Counterexample, untried []string, err error) {
	parsed, err := opt.ParseRules(f.Name, f.Text)
	if err != nil {
		return nil, nil, err
	}
	for _, r := range parsed {
		switch c, tried := counterexample(r); {
		case c != nil:
			wrong = append(wrong, *c)
		case !tried:
			untried = append(untried, place(r))
		}
	}
	return wrong, untried, nil
}

// A RuleEntry is a rule of a file, whether or not it loads.
type RuleEntry struct {
	Name string
	Line int
	// Translation is the rule in our syntax, if the file is in NIR's.
	Translation string
	// Mistake says why it does not load, and Computed that this is because Python
	// would have to finish it.
	Mistake  string
	Computed bool
	// Wrong is nil unless the rule has a counterexample.
	Wrong *Counterexample
}

// Survey loads and tests each rule by itself. In our own syntax, the first mistake ends the list.
func (f RuleFile) Survey() (entries []RuleEntry) {
	for _, e := range opt.SurveyRules(f.Name, f.Text) {
		entry := RuleEntry{Translation: e.Translation, Computed: e.Computed}
		if mistake, failed := errors.AsType[*rules.Error](e.Err); failed {
			entry.Line, entry.Mistake = mistake.Line, mistake.Message
		} else {
			entry.Name, entry.Line = e.Rule.Name, e.Rule.Line
			entry.Wrong, _ = counterexample(e.Rule)
		}
		entries = append(entries, entry)
	}
	return entries
}

func counterexample(r *rules.Rule) (_ *Counterexample, tried bool) {
	c, trials := rules.Check(r)
	if c == nil {
		return nil, trials > 0
	}
	return &Counterexample{r.Name, place(r), c.Values, c.Want, c.Got}, true
}

func place(r *rules.Rule) string { return fmt.Sprintf("%s:%d", r.File, r.Line) }

// Names returns those of the file's rules, which must load.
func (f RuleFile) Names() (names []string) {
	parsed, _ := opt.ParseRules(f.Name, f.Text)
	for _, r := range parsed {
		names = append(names, r.Name)
	}
	return names
}
