package layout

import (
	"bufio"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
	"github.com/shaderstat/shaderstat/reports/internal/listing"
)

// This file has what is said of one corpus at two revisions of its sources.

// atCommit matches the start of a corpus's path that is at a commit: its app, and that.
var atCommit = regexp.MustCompile(`^([^/=]+=)?git:([0-9a-f]+):`)

// sourcesRevision returns the commit of the first run's sources, if that is all in which
// two runs differ.
func sourcesRevision(b, a *db.Run) string {
	if len(b.Corpus) == 0 || b.Compiler != a.Compiler || b.Definition != a.Definition {
		return ""
	}
	parts := atCommit.FindStringSubmatch(b.Corpus[0])
	current := mapped(b.Corpus, func(path string) string { return atCommit.ReplaceAllString(path, "$1") })
	if parts == nil || !slices.Equal(current, a.Corpus) {
		return ""
	}
	return parts[2]
}

// EditExamples returns the shaders whose code the table format shows, which it does only
// for an edit to the sources: the smallest that changed.
func EditExamples(c *compare.Comparison) []compare.Pair {
	if sourcesRevision(c.Before, c.After) == "" {
		return nil
	}
	return first(c.BySize(), 1)
}

// writeEdit names the shaders that an edit changed, since its author knows them.
func writeEdit(w *bufio.Writer, r *Report) {
	const shaders, statistics, lines = 20, 3, 40
	c := r.Comparison
	if len(EditExamples(c)) == 0 {
		return
	}
	changed := mapped(alike(c.BySize()), func(pairs []compare.Pair) string {
		name := Printable(pairs[0].Shader().String())
		if len(pairs) > 1 {
			name += fmt.Sprintf(" and %d alike", len(pairs)-1)
		}
		summary := strings.Join(first(moves(c, pairs[0], Printable), statistics), ", ")
		return name + ": " + cmp.Or(summary, "other code, with the same statistics")
	})
	fmt.Fprintf(w, "Shaders that changed, the smallest first:\n  %s\n\n", strings.Join(excerpt(changed, shaders), "\n  "))
	for _, e := range r.Examples {
		if e.HasCode() {
			fmt.Fprintf(w, "$ %s\n", diffCommand(c, e.Pair))
			diff := unified(listing.Compare(e.Old.Assembly, e.New.Assembly, false), 2)
			writeUnified(w, "", excerpt(diff, lines), r.Colour)
			fmt.Fprintln(w)
		}
	}
}

// alike groups the shaders that have the same module on each side, as permutations do
// whose defines make no difference.
func alike(pairs []compare.Pair) (groups [][]compare.Pair) {
	places := map[[2]db.Digest]int{}
	for _, p := range pairs {
		key := [2]db.Digest{p.Before.Source, p.After.Source}
		i, seen := places[key]
		if !seen || p.After.Source == (db.Digest{}) {
			i, groups = len(groups), append(groups, nil)
		}
		places[key], groups[i] = i, append(groups[i], p)
	}
	return groups
}
