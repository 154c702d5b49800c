// Package lines is the model of what a shader's source lines cost: what the compiler
// finds, a worker sends, a listing keeps and the reports show.
//
// Workers may be built from other commits, and listings are stored as JSON. So a field
// is never renamed.
package lines

import (
	"errors"
	"regexp"
	"slices"
)

// A Profile charges each instruction of a shader to a place in its source. If the
// shader's module has no lines, it is empty.
type Profile struct {
	Files []File `json:"files,omitempty"`
	// Places starts with those of the constants below, which are not lines.
	Places []Place `json:"places,omitempty"`
	// Code has an item for each instruction of the assembly, in its order.
	Code []Instruction `json:"code,omitempty"`
	// Latency is the statistic, which is the sum of the cycles, rounded.
	Latency int `json:"latency,omitempty"`
	// Peak is where most VGPRs are live. Unscheduled is where most were before the
	// scheduler moved loads up, which it does only as far as that costs no wave.
	Peak        Peak      `json:"peak,omitzero"`
	Unscheduled Peak      `json:"unscheduled,omitzero"`
	Occupancy   Occupancy `json:"occupancy,omitzero"`
}

// HasLines reports whether there is anything in p, which may be nil.
func (p *Profile) HasLines() bool { return p != nil && len(p.Files) > 0 }

// Check refuses a profile that refers to what it does not have. It may be nil.
func (p *Profile) Check() error {
	if !p.HasLines() {
		return nil
	}
	isPlace := func(place int) bool { return place >= 0 && place < len(p.Places) }
	ok := len(p.Code) > 0
	for i, place := range p.Places {
		ok = ok && place.File >= 0 && place.File < len(p.Files) && place.Caller >= 0 && place.Caller < max(i, 1)
	}
	for _, in := range p.Code {
		ok = ok && isPlace(in.Place)
	}
	for _, peak := range []Peak{p.Peak, p.Unscheduled} {
		ok = ok && isPlace(peak.Place) && !slices.ContainsFunc(peak.Values, func(v Value) bool { return !isPlace(v.Place) })
	}
	if !ok {
		return errors.New("its lines refer to places that it lacks")
	}
	return nil
}

// A File is a source as its module has it. The text may be empty.
type File struct {
	Name string `json:"name"`
	Text string `json:"text,omitempty"`
}

var preamble = regexp.MustCompile(`\A(// OpModuleProcessed .*\n)+#line 1\n`)

// WithoutPreamble removes what glslang puts before a text, for SPIR-V 1.0.
func WithoutPreamble(text string) string { return preamble.ReplaceAllString(text, "") }

// The places that are not lines.
const (
	NoLine   = iota // the module gives none
	Prologue        // what a wave does before the entry point's first statement
	Epilogue        // what its stage asks of it after the last
	FirstLine
)

// A Place is a line of a file, in one inlined call of its function.
type Place struct {
	File int `json:"file"`
	Line int `json:"line"` // as #line directives number it
	// Caller is the place of the call, which is an earlier one, or NoLine.
	Caller int `json:"caller,omitempty"`
}

// An Instruction is one of the final code.
type Instruction struct {
	Place int `json:"place"`
	// Cycles is its part of Latency: the time that it takes to issue, and that the wave
	// later waits for it, by the weight of their blocks.
	Cycles float64 `json:"cycles"`
	// Live counts the VGPRs that are needed there, were none spilled.
	Live int `json:"live"`
}

// A Peak is a point at which the most VGPRs are live.
type Peak struct {
	Place  int     `json:"place"`
	VGPRs  int     `json:"vgprs"`
	Values []Value `json:"values,omitempty"` // whose VGPRs add up to that
}

// A Value is what some VGPRs hold.
type Value struct {
	Name  string `json:"name,omitempty"`
	Place int    `json:"place"` // that defines it
	VGPRs int    `json:"vgprs"`
}

// Occupancy says what a shader's VGPRs cost in waves on a SIMD.
type Occupancy struct {
	WaveSize int `json:"wave_size"`
	VGPRs    int `json:"vgprs"` // allocated
	// Reserved counts those that hold no value: they serve operations across lanes, and
	// spilled SGPRs.
	Reserved int `json:"reserved"`
	// Room is the most that can be live without spilling.
	Room  int `json:"room"`
	Waves int `json:"waves"`
	// Slots is the most waves that a SIMD can have.
	Slots int `json:"slots"`
	// NextVGPRs is the largest allocation that gives more waves, and NextWaves how many.
	// They are zero if none does.
	NextVGPRs int `json:"next_vgprs"`
	NextWaves int `json:"next_waves"`
}
