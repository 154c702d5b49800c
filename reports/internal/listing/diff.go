// Package listing compares the listings of shaders: line by line, pass by pass, and
// by the opcodes that they gained and lost.
package listing

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A Mark says which side has a line. It is the line's prefix in a unified diff.
type Mark byte

// The marks.
const (
	Both    Mark = ' '
	Removed Mark = '-'
	Added   Mark = '+'
)

// A Line is one line of a diff.
type Line struct {
	Mark Mark
	// Before and After are the text on the sides that have the line. They differ
	// in a line that was only renumbered.
	Before, After string
}

// Text returns the line as a unified diff shows it, less its mark.
func (l Line) Text() string {
	if l.Mark == Removed {
		return l.Before
	}
	return l.After
}

// A Diff is two listings, aligned.
type Diff struct {
	Lines          []Line
	Removed, Added int
	// Renumbered counts the lines that pass for the same though their registers
	// or labels are not.
	Renumbered int
}

// numbered matches registers, labels and SSA values, in our listings and in Mesa's.
var numbered = regexp.MustCompile(`(%|\b(?:BB|[bsvr]|ssa_|block_))\d+(?:_\d+)?\b|\b([sv]\[)\d+[:-]\d+\]`)

// Compare aligns two listings. Unless exact is set, lines that differ only in the
// numbers of registers and labels count as the same: one more register renames
// all that follow it. Where that is the only change, it is shown.
func Compare(before, after string, exact bool) *Diff {
	b, a := lines(before), lines(after)
	bKeys, aKeys := masked(b), masked(a)
	if exact || slices.Equal(bKeys, aKeys) {
		bKeys, aKeys = b, a
	}
	d := new(Diff)
	d.align(side{b, bKeys}, side{a, aKeys})
	return d
}

// CompareLines is [Compare] for lines that are to be taken as they are.
func CompareLines(before, after []string) *Diff {
	d := new(Diff)
	d.align(side{before, before}, side{after, after})
	return d
}

// A side is some lines, and what they are compared by.
type side struct{ text, keys []string }

func (s side) slice(from, to int) side { return side{s.text[from:to], s.keys[from:to]} }

// align appends the lines of both sides. Package lcs gives up after a hundred
// edits and calls the middle one replacement, so each is aligned again.
func (d *Diff) align(b, a side) {
	var i, j int
	same := func(end int) {
		for ; i < end; i, j = i+1, j+1 {
			d.Lines = append(d.Lines, Line{Both, b.text[i], a.text[j]})
			if b.text[i] != a.text[j] {
				d.Renumbered++
			}
		}
	}
	for _, e := range lcs.DiffLines(b.keys, a.keys) {
		same(e.Start)
		removed, added := b.slice(e.Start, e.End), a.slice(e.ReplStart, e.ReplEnd)
		if n, m := len(removed.text), len(added.text); n > 0 && m > 0 && n+m < len(b.text)+len(a.text) {
			d.align(removed, added)
		} else {
			d.replace(removed.text, added.text)
		}
		i, j = e.End, e.ReplEnd
	}
	same(len(b.text))
}

func (d *Diff) replace(removed, added []string) {
	for _, text := range removed {
		d.Lines = append(d.Lines, Line{Mark: Removed, Before: text})
	}
	for _, text := range added {
		d.Lines = append(d.Lines, Line{Mark: Added, After: text})
	}
	d.Removed, d.Added = d.Removed+len(removed), d.Added+len(added)
}

// lines leaves out comments, where drivers put encodings.
func lines(text string) (list []string) {
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, " ; ")
		line = strings.TrimRight(line, " \t\r\n")
		if line != "" {
			list = append(list, strings.ReplaceAll(line, "\t", "  "))
		}
	}
	return list
}

func masked(lines []string) []string {
	keys := make([]string, len(lines))
	for i, line := range lines {
		keys[i] = numbered.ReplaceAllString(strings.Join(strings.Fields(line), " "), "$1$2")
	}
	return keys
}

// A Hunk is some changed lines with their context.
type Hunk struct {
	Before, After Span
	Lines         []Line
}

// A Span is the lines that a hunk has of one side. The first line is 1.
type Span struct{ Start, Count int }

func (s *Span) extend(line int) {
	s.Count++
	if s.Count == 1 {
		s.Start = line
	}
}

// Hunks returns the changes, with up to context lines around each.
func (d *Diff) Hunks(context int) (hunks []Hunk) {
	context = min(context, len(d.Lines))
	shown, end := make([]bool, len(d.Lines)), 0
	for i, l := range d.Lines {
		if l.Mark != Both {
			for end = max(end, i-context); end < min(i+context+1, len(shown)); end++ {
				shown[end] = true
			}
		}
	}
	var before, after int
	for i, l := range d.Lines {
		h := new(Hunk)
		if shown[i] {
			if i == 0 || !shown[i-1] {
				hunks = append(hunks, Hunk{Before: Span{Start: before}, After: Span{Start: after}})
			}
			h = &hunks[len(hunks)-1]
			h.Lines = append(h.Lines, l)
		}
		if l.Mark != Added {
			before++
			h.Before.extend(before)
		}
		if l.Mark != Removed {
			after++
			h.After.extend(after)
		}
	}
	return hunks
}
