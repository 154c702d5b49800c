package annotate

import (
	"cmp"
	"slices"
)

// A Change says which lines of a shader cost more or less than they did.
type Change struct {
	Before, After *Shader
	// Moves has the lines whose cost changed. Those that were edited come first, and
	// then those that changed most. With no such line, it has those whose cycles changed.
	Moves []Match
	// Edits has the lines whose words changed, in order, whether or not they have code.
	Edits []Match
	// ByNumber says that some file has no text, and so its lines were taken to be where
	// they were.
	ByNumber bool

	peakStays bool
}

// Compare matches the lines of two shaders through a diff of their sources.
func Compare(before, after *Shader) *Change {
	c := &Change{Before: before, After: after}
	c.ByNumber = slices.ContainsFunc(slices.Concat(before.Files, after.Files), func(f *File) bool { return !f.HasText })
	matches := matchShaders(before, after)
	for i := range before.Unlined {
		matches = append(matches, Match{before.Unlined[i], after.Unlined[i]})
	}
	c.peakStays = slices.Contains(matches, Match{before.Peak.Stack[0], after.Peak.Stack[0]})
	var slower []Match
	for _, m := range matches {
		if m.IsEdit() {
			c.Edits = append(c.Edits, m)
		}
		if c.weight(m) > 0 {
			c.Moves = append(c.Moves, m)
		}
		if m.Delta(Cycles) != 0 {
			slower = append(slower, m)
		}
	}
	if c.Moves == nil {
		c.Moves = slower
	}
	slices.SortStableFunc(c.Moves, func(a, b Match) int {
		return cmp.Or(a.rank()-b.rank(), c.weight(b)-c.weight(a), abs(b.Delta(Cycles))-abs(a.Delta(Cycles)))
	})
	return c
}

// registerWeight is how many instructions a VGPR at the peak counts for, in ranking lines,
// if the peak is where it was. One that has moved holds other values anyway.
const registerWeight = 4

// weight says how much a line changed. What a call costs is shown in the lines of the
// function, and so counts only for a call that was edited. Registers count only if they
// went the way of the peak.
func (c *Change) weight(m Match) int {
	weight := abs(m.Delta(Instrs))
	if m.IsEdit() {
		weight += abs(m.Delta(CallInstrs))
	}
	held := max(m.Delta(Held)*cmp.Compare(c.After.Peak.VGPRs, c.Before.Peak.VGPRs), 0)
	if c.peakStays {
		held *= registerWeight
	}
	return weight + held
}

func abs(n int) int { return max(n, -n) }

func (m Match) rank() int {
	if m.IsEdit() {
		return 0
	}
	return 1
}

// IsEdit reports whether the line is known to have been added, removed or reworded, and
// is more than a comment.
func (m Match) IsEdit() bool {
	return !m.isKept() && (m.Before != nil && m.Before.words() != "" || m.After != nil && m.After.words() != "")
}

// Line returns the line as it is after, or as it was if it is gone.
func (m Match) Line() *Line { return cmp.Or(m.After, m.Before) }

// A Measure is a figure of a line.
type Measure func(*Line) int

// These are the measures.

func Instrs(l *Line) int     { return l.Instrs }
func CallInstrs(l *Line) int { return l.Calls.Instrs }
func Cycles(l *Line) int     { return l.Cycles }
func Held(l *Line) int       { return l.Held }

// Values returns a measure on both sides. It is zero on one that lacks the line.
func (m Match) Values(of Measure) (before, after int) {
	return of(cmp.Or(m.Before, new(Line))), of(cmp.Or(m.After, new(Line)))
}

// Delta returns how much a measure rose.
func (m Match) Delta(of Measure) int {
	before, after := m.Values(of)
	return after - before
}
