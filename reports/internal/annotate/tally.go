package annotate

import (
	"cmp"
	"maps"
	"slices"
)

// A Tally sums the changes of lines over shaders, which may share files.
type Tally map[tallyKey]*Sum

type tallyKey struct{ place, text string }

// A Sum is what a line gained in the shaders in which its instructions changed.
type Sum struct {
	Place, Text     string
	Instrs, Shaders int
}

// Add counts a shader's lines.
func (t Tally) Add(c *Change) {
	for _, m := range c.Moves {
		line := m.Line()
		if m.Delta(Instrs) == 0 || line.File == nil {
			continue
		}
		key := tallyKey{line.String(), line.Text}
		if t[key] == nil {
			t[key] = &Sum{Place: key.place, Text: key.text}
		}
		t[key].Instrs += m.Delta(Instrs)
		t[key].Shaders++
	}
}

// Largest returns the sums, the largest change first.
func (t Tally) Largest() []*Sum {
	return slices.SortedFunc(maps.Values(t), func(a, b *Sum) int {
		return cmp.Or(abs(b.Instrs)-abs(a.Instrs), cmp.Compare(a.Place, b.Place), cmp.Compare(a.Text, b.Text))
	})
}
