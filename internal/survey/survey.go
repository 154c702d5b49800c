// Package survey holds what the harness finds by going through a corpus without
// storing a run, for the reports to show.
package survey

import (
	"time"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

// Coverage says what a survey saw.
type Coverage struct {
	Config          string
	Shaders, Failed int // those that compiled, and the others
}

// An Ablation says what some passes or rules are worth.
type Ablation struct {
	Coverage
	Part   string             // "pass" or "rule"
	Totals map[string]float64 // by statistic, with nothing left out
	Time   time.Duration      // of compiling it all
	Worths []Worth
	// Counterexamples show rules of the configuration to be wrong.
	Counterexamples []db.Counterexample
}

// A Worth is what leaving out a pass or a rule does.
type Worth struct {
	Name string
	// Fired counts the shaders in which it does something, Changed those whose
	// code is then different, and Lost those that then fail.
	Fired, Changed, Lost int
	// Raised and Lowered count, by statistic, the shaders in which that is then
	// more and less. Delta sums the changes.
	Raised, Lowered map[string]int
	Delta           map[string]float64
	Time            time.Duration // that it takes
}

// A Search says where some patterns occur.
type Search struct {
	Coverage
	Patterns map[string]*Count
	// Apps and Examples are for a search of one pattern.
	Apps     map[string]*Count
	Examples []Example
}

// A Count is of the occurrences of a pattern, and the shaders that have any.
type Count struct{ Times, Shaders int }

// An Example is the first occurrence in a shader.
type Example struct {
	Shader string
	Size   int // of the shader, in instructions
	Lines  string
}

// A Reduction is a shader that was made smaller.
type Reduction struct {
	File []byte
	// Extension is ".ir" or ".spv".
	Extension string
	// Whole and Reduced have the shader before and after the change.
	Whole, Reduced [2]Sample
	Tries          int
	TimedOut       bool
}

// A Sample is what one configuration made of a shader.
type Sample struct {
	db.Listing
	Stats   []db.Reading
	Verdict verdict.Verdict // if it was executed
}

// Stat returns the value of a statistic, and whether the sample has it.
func (s *Sample) Stat(name string) (float64, bool) {
	for _, r := range s.Stats {
		if known, _ := db.Describe(r.Name); known.Name == name {
			return r.Value.Float(), true
		}
	}
	return 0, false
}
