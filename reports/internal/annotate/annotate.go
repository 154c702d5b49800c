// Package annotate sums a shader's profile by source line, and compares two such sums.
package annotate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/lines"
)

// A Shader is its source, with the cost of each line.
type Shader struct {
	// Files are those that have code. The entry point's comes first.
	Files []*File
	// Unlined stands for the places that are not lines, by their constants in [lines].
	Unlined [lines.FirstLine]*Line
	// Total is the sum over the lines of the files and those of Unlined.
	Total Cost
	Code  []Instruction
	Pressure

	// texts are all its files, such as one that only defines a constant.
	texts []*File
}

// A File has the lines whose text is known or that have code, in order.
type File struct {
	Name    string
	HasText bool
	Lines   []*Line
}

// A Cost is some instructions, and their part of Latency.
type Cost struct{ Instrs, Cycles int }

// A Line is one of a file, or stands for code that has none.
type Line struct {
	File   *File // nil for the latter
	Number int
	Text   string
	// Ambiguous says that #line directives give the number to several statements.
	Ambiguous bool

	// Cost is that of its own code, and Calls that of the functions that it calls.
	Cost
	Calls Cost
	// Live is the most VGPRs that are live in any of that code.
	Live int
	// Held is how many VGPRs the values that it defines take at the shader's peak.
	Held int

	bare   string  // the text without comments
	cycles float64 // before rounding
}

// HasCode reports whether the line costs anything.
func (l *Line) HasCode() bool { return l.Instrs+l.Calls.Instrs+l.Live > 0 }

func (l *Line) String() string {
	if l.File == nil {
		return l.Text
	}
	return fmt.Sprintf("%s:%d", l.File.Name, l.Number)
}

// An Instruction is one of the assembly.
type Instruction struct {
	Label, Text string // the label is empty unless a block starts here
	// Stack has its line, and then those of the calls that it was inlined by.
	Stack  []*Line
	Cycles float64
	Live   int
}

// New sums the profile of a listing, which must have lines.
func New(l *db.Listing) *Shader {
	p := l.Profile
	s := &Shader{Total: Cost{len(p.Code), p.Latency}}
	s.Unlined = [...]*Line{lines.NoLine: {Text: "(no line)"}, lines.Prologue: {Text: "(prologue)"}, lines.Epilogue: {Text: "(epilogue)"}}
	stacks := s.resolve(p)
	s.Code = instructions(l.Assembly, len(p.Code))
	calls := map[*Line]float64{}
	for i, in := range p.Code {
		stack := stacks[in.Place]
		s.Code[i].Stack, s.Code[i].Cycles, s.Code[i].Live = stack, in.Cycles, in.Live
		stack[0].Instrs++
		stack[0].cycles += in.Cycles
		for _, call := range stack[1:] {
			call.Calls.Instrs++
			calls[call] += in.Cycles
		}
		raise(stack, in.Live)
	}
	for call, cycles := range calls {
		call.Calls.Cycles = int(math.Round(cycles))
	}
	s.Pressure = newPressure(p, stacks, s.Code)
	s.Files = slices.DeleteFunc(s.Files, func(f *File) bool { return !slices.ContainsFunc(f.Lines, (*Line).HasCode) })
	s.roundCycles()
	return s
}

func raise(stack []*Line, live int) {
	for _, l := range stack {
		l.Live = max(l.Live, live)
	}
}

// resolve makes the files, and returns the stack of each place.
func (s *Shader) resolve(p *lines.Profile) [][]*Line {
	index := number(p.Files)
	stacks := make([][]*Line, len(p.Places))
	for i, place := range p.Places {
		if i < lines.FirstLine {
			stacks[i] = []*Line{s.Unlined[i]}
			continue
		}
		line := index.line(p.Files[place.File].Name, place.Line)
		stacks[i] = []*Line{line}
		for _, call := range stacks[place.Caller] {
			if call.File != nil && call != line {
				stacks[i] = append(stacks[i], call)
			}
		}
		if !slices.Contains(s.Files, line.File) {
			s.Files = append(s.Files, line.File)
		}
	}
	s.texts = index.sorted()
	return stacks
}

// instructions returns the first n of some assembly.
func instructions(assembly string, n int) []Instruction {
	code := make([]Instruction, n)
	i := 0
	for line := range strings.Lines(assembly) {
		switch {
		case i == n:
		case line[0] == '\t':
			code[i].Text = strings.TrimSpace(line)
			i++
		default:
			code[i].Label = strings.TrimSpace(code[i].Label + " " + line)
		}
	}
	return code
}

// Lines returns those that have code: of each file in turn, and then of Unlined.
func (s *Shader) Lines() (all []*Line) {
	for _, f := range s.Files {
		all = append(all, f.Lines...)
	}
	return slices.DeleteFunc(append(all, s.Unlined[:]...), func(l *Line) bool { return !l.HasCode() })
}

// roundCycles rounds up the lines that are nearest to it, as many as make the total.
func (s *Shader) roundCycles() {
	all, missing := s.Lines(), s.Total.Cycles
	for _, l := range all {
		l.Cycles = int(l.cycles)
		missing -= l.Cycles
	}
	fraction := func(l *Line) float64 { return l.cycles - float64(l.Cycles) }
	slices.SortStableFunc(all, func(a, b *Line) int { return cmp.Compare(fraction(b), fraction(a)) })
	for i := range min(missing, len(all)) {
		all[i].Cycles++
	}
}

// Costliest returns the n lines of the files whose own code takes the most cycles.
func (s *Shader) Costliest(n int) []*Line {
	all := slices.DeleteFunc(s.Lines(), func(l *Line) bool { return l.File == nil || l.Cycles == 0 })
	slices.SortStableFunc(all, func(a, b *Line) int { return b.Cycles - a.Cycles })
	return all[:min(n, len(all))]
}

// Excerpt returns the lines that are within some context of one with code, in runs. No
// gap is of a single line.
func (f *File) Excerpt(context int) (runs [][]*Line) {
	start, end := 0, 0
	for i, l := range f.Lines {
		if !l.HasCode() {
			continue
		}
		if end == 0 || i-context > end+1 {
			start, runs = max(i-context, 0), append(runs, nil)
		}
		end = min(i+context+1, len(f.Lines))
		runs[len(runs)-1] = f.Lines[start:end]
	}
	return runs
}
