package annotate

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/reports/internal/listing"
)

// A Match is one line of the source on both sides. One that was added or removed is
// nil on the other.
type Match struct{ Before, After *Line }

// matchShaders pairs all lines of the sources.
func matchShaders(before, after *Shader) (matches []Match) {
	old, fresh := slices.Clone(before.texts), slices.Clone(after.texts)
	// The sides may have been built in different folders, or a file renamed.
	for _, same := range []func(b, a *File) bool{
		func(b, a *File) bool { return b.Name == a.Name },
		func(b, a *File) bool { return path.Base(b.Name) == path.Base(a.Name) },
		func(_, _ *File) bool { return len(old) == 1 && len(fresh) == 1 },
	} {
		for _, b := range slices.Clone(old) {
			i := slices.IndexFunc(fresh, func(a *File) bool { return same(b, a) })
			if i >= 0 {
				matches = append(matches, matchFiles(b, fresh[i])...)
				old, fresh = slices.DeleteFunc(old, func(f *File) bool { return f == b }), slices.Delete(fresh, i, i+1)
			}
		}
	}
	for _, f := range old {
		matches = append(matches, matchFiles(f, new(File))...)
	}
	for _, f := range fresh {
		matches = append(matches, matchFiles(new(File), f)...)
	}
	return joinEdited(joinMoved(matches))
}

// matchFiles pairs the lines that a diff finds in both files. Without a text, it goes
// by their numbers.
func matchFiles(before, after *File) (matches []Match) {
	key := (*Line).words
	if !before.HasText || !after.HasText {
		key = func(l *Line) string { return strconv.Itoa(l.Number) }
	}
	keys := func(f *File) (list []string) {
		for _, l := range f.Lines {
			list = append(list, key(l))
		}
		return list
	}
	b, a := before.Lines, after.Lines
	for _, l := range listing.CompareLines(keys(before), keys(after)).Lines {
		var m Match
		if l.Mark != listing.Added {
			m.Before, b = b[0], b[1:]
		}
		if l.Mark != listing.Removed {
			m.After, a = a[0], a[1:]
		}
		matches = append(matches, m)
	}
	return matches
}

// words returns a line's text, whatever its spacing and comments.
func (l *Line) words() string { return strings.Join(strings.Fields(l.bare), "") }

// joinMoved pairs a line that was removed with one that was added, in any file, if no
// other such line has their text.
func joinMoved(matches []Match) []Match {
	removed, added := map[string][]int{}, map[string][]int{}
	for i, m := range matches {
		switch {
		case m.After == nil:
			removed[m.Before.words()] = append(removed[m.Before.words()], i)
		case m.Before == nil:
			added[m.After.words()] = append(added[m.After.words()], i)
		}
	}
	for text, from := range removed {
		if to := added[text]; text != "" && len(from) == 1 && len(to) == 1 {
			matches[to[0]].Before, matches[from[0]].Before = matches[from[0]].Before, nil
		}
	}
	return slices.DeleteFunc(matches, func(m Match) bool { return m == Match{} })
}

const (
	// editReach is how far apart in a diff the old and the new form of a line may be.
	editReach = 40
	// editLikeness is the share of their words that they must have in common.
	editLikeness = 0.5
)

// joinEdited pairs each line that was removed with the most alike of those that took
// its place.
func joinEdited(matches []Match) []Match {
	for i := range matches {
		old := matches[i].Before
		if old == nil || matches[i].After != nil {
			continue
		}
		best, most := -1, editLikeness
		for k := i + 1; k < min(i+editReach, len(matches)) && !matches[k].isKept(); k++ {
			m := matches[k]
			if m.Before != nil {
				continue
			}
			if alike := likeness(old, m.After); alike > most {
				best, most = k, alike
			}
		}
		if best >= 0 {
			matches[best].Before, matches[i].Before = old, nil
		}
	}
	return slices.DeleteFunc(matches, func(m Match) bool { return m == Match{} })
}

// isKept reports whether both sides have the line, with the same words if they are known.
func (m Match) isKept() bool {
	if m.Before == nil || m.After == nil {
		return false
	}
	return m.Before.File == nil || !m.Before.File.HasText || !m.After.File.HasText || m.Before.words() == m.After.words()
}

var token = regexp.MustCompile(`\w+|\S`)

// likeness returns the share of their words that two lines have in common. It is the mean
// of each line's share, so that a line is still like one that has grown from it.
func likeness(a, b *Line) float64 {
	x, y := token.FindAllString(a.bare, -1), token.FindAllString(b.bare, -1)
	unmatched, shared := slices.Clone(y), 0
	for _, word := range x {
		i := slices.Index(unmatched, word)
		if i >= 0 {
			unmatched[i] = ""
			shared++
		}
	}
	return (float64(shared)/float64(max(len(x), 1)) + float64(shared)/float64(max(len(y), 1))) / 2
}
