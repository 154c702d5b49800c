package db

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/shaderstat/shaderstat/internal/verdict"
)

// An annotation is what an export says beside its statistics, as JSON in one cell.
// It has a shader's failure or verdict, or a counterexample to a rule.
type annotation struct {
	App     string           `json:"app,omitempty"`
	Name    string           `json:"name,omitempty"`
	Stage   string           `json:"stage,omitempty"`
	Failure *failureDetails  `json:"failure,omitempty"`
	Verdict *verdict.Verdict `json:"verdict,omitempty"`

	Counterexample *Counterexample `json:"counterexample,omitempty"`
}

// failureDetails leaves out the trace, which differs between equal runs.
type failureDetails struct {
	Kind   string `json:"kind"`
	Detail string `json:"detail"`
	Trace  string `json:"-"`
}

// rewrite applies f to all text that may be a user's, which JSON would not keep
// exactly unless it is UTF-8.
func (a *annotation) rewrite(f func(string) string) {
	texts := []*string{&a.App, &a.Name, &a.Stage}
	if a.Failure != nil {
		texts = append(texts, &a.Failure.Kind, &a.Failure.Detail)
	}
	if v := a.Verdict; v != nil {
		texts = append(texts, &v.Reason, &v.Output, &v.Want, &v.Got, &v.Instruction, &v.Pass)
		v.Rules = slices.Clone(v.Rules)
		for i := range v.Rules {
			texts = append(texts, &v.Rules[i])
		}
	}
	if c := a.Counterexample; c != nil {
		texts = append(texts, &c.Rule, &c.Place, &c.Inputs)
	}
	for _, text := range texts {
		*text = f(*text)
	}
}

// Annotations returns a cell for each failure, verdict and counterexample of a run, sorted.
func (r *Run) Annotations() (cells []string) {
	add := func(s Shader, a annotation) {
		a.App, a.Name, a.Stage = s.App, s.Name, s.Stage
		a.rewrite(escape)
		text, _ := json.Marshal(a) // strings and integers always can be
		cells = append(cells, string(text))
	}
	for _, result := range r.Results {
		if result.Failure != nil {
			add(result.Shader, annotation{Failure: new(failureDetails(*result.Failure))})
		}
	}
	for _, v := range r.Verdicts {
		add(v.Shader, annotation{Verdict: &v.Verdict})
	}
	for _, c := range r.Counterexamples {
		add(Shader{}, annotation{Counterexample: &c})
	}
	slices.Sort(cells)
	return cells
}

// Annotate reads one of [Run.Annotations] into the run. A failed result is returned
// instead, for the caller to put among the others.
func (r *Run) Annotate(cell []byte) (*Result, error) {
	var a annotation
	err := json.Unmarshal(cell, &a)
	if err != nil {
		return nil, err
	}
	a.rewrite(unescape)
	shader := Shader{a.App, a.Name, a.Stage}
	switch {
	case a.Counterexample != nil:
		r.Counterexamples = append(r.Counterexamples, *a.Counterexample)
		return nil, nil
	case a.Name == "" || a.Stage == "":
		return nil, errors.New("it names no shader")
	case a.Failure != nil:
		return &Result{Shader: shader, Failure: (*Failure)(a.Failure)}, nil
	case a.Verdict == nil || !slices.Contains([]verdict.Status{verdict.Correct, verdict.Miscompiled, verdict.NotChecked}, a.Verdict.Status):
		return nil, errors.New("it has neither a failure nor a verdict")
	}
	r.Verdicts = append(r.Verdicts, Verdict{Shader: shader, Verdict: *a.Verdict})
	return nil, nil
}
