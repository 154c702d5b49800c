package layout

import (
	"fmt"
	"strings"
	"time"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// This file says what a report measured.

// moment writes a time in one zone, whatever that of the machine.
func moment(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }

// runName gives the number of a run with its time and its revision.
func runName(run int64, started time.Time, revision string, quote func(string) string) string {
	if revision == "" {
		return fmt.Sprintf("%d (%s)", run, moment(started))
	}
	return fmt.Sprintf("%d (%s, %s)", run, moment(started), quote(shortHash(revision)))
}

// nightTitle says which runs a night's report is of, if it is a night's.
func nightTitle(r *Report, quote func(string) string) string {
	if r.Role == "" {
		return ""
	}
	b, a := r.Before, r.After
	return fmt.Sprintf("Run %s of %s against the %s, %s",
		runName(a.ID, a.Started, a.Revision, quote), quote(a.Name), r.Role, runName(b.ID, b.Started, b.Revision, quote))
}

// pinned returns a run's configuration with the commit in place of a name for it,
// which may move on.
func pinned(r *db.Run) string {
	if !strings.HasPrefix(r.Config, "git:") || r.Revision == "" || strings.Contains(r.Revision, "-") {
		return r.Config
	}
	name, _, _ := strings.Cut(r.Config, ",")
	return fmt.Sprintf("git:%.12s", r.Revision) + strings.TrimPrefix(r.Config, name)
}

// provenance says which commit and which driver made a run, where a configuration
// alone does not tell.
func provenance(r *db.Run, quote func(string) string) string {
	var parts []string
	if r.Subject != "" {
		parts = append(parts, "commit "+quote(shortHash(r.Revision)+" "+r.Subject))
	}
	if len(r.Corpus) > 0 && atCommit.MatchString(r.Corpus[0]) {
		parts = append(parts, "sources at "+shortHash(atCommit.FindStringSubmatch(r.Corpus[0])[2]))
	}
	if r.Driver != "" {
		parts = append(parts, quote(r.Driver)+" on "+quote(r.Chip))
	}
	return strings.Join(parts, ", ")
}

// provenances has a sentence for each side that has one, or one for both.
func provenances(c *compare.Comparison, quote func(string) string) (lines []string) {
	before, after := provenance(c.Before, quote), provenance(c.After, quote)
	if before != "" && before == after {
		return []string{"Both sides: " + before + "."}
	}
	if before != "" {
		lines = append(lines, "Before: "+before+".")
	}
	if after != "" {
		lines = append(lines, "After: "+after+".")
	}
	return lines
}

// ruleLists has the text of each file of a user's rules.
func ruleLists(c *compare.Comparison) (lists []titledList) {
	for _, side := range c.Sides() {
		files, _ := compare.Definition(side.Run)
		for _, f := range files {
			text := "# " + f.Name + "\n" + strings.ReplaceAll(strings.TrimSpace(f.Text), "\t", "    ")
			lists = append(lists, titledList{"Rules " + side.Name, mapped(strings.Split(text, "\n"), Printable)})
		}
	}
	return lists
}

// narrowing is the notice of a report that is not of everything, if it is not.
func narrowing(s *compare.Selection, quote func(string) string) (lines []string) {
	var parts []string
	if len(s.Apps) > 0 {
		parts = append(parts, "apps "+some(mapped(s.Apps, quote), 10))
	}
	if s.Stage != "" {
		parts = append(parts, "stage "+quote(s.Stage))
	}
	if len(s.Statistics) > 0 {
		parts = append(parts, "statistics "+some(mapped(s.Statistics, quote), 10))
	}
	if len(parts) == 0 {
		return nil
	}
	return []string{"Narrowed to " + strings.Join(parts, "; ") + ": the totals leave out the rest."}
}

// waveNotice is the notice of shaders that changed their wave size, if any did.
func waveNotice(c *compare.Comparison) []string {
	if len(c.Waves) == 0 {
		return nil
	}
	changes := mapped(c.Waves, func(w compare.WaveChange) string {
		return fmt.Sprintf("%s from %d to %d", Count(w.Shaders, "shader"), w.Before, w.After)
	})
	text := "The wave size changed: " + strings.Join(changes, ", ") + "."
	var names []string
	for i, s := range c.Statistics {
		if !c.Comparable(i) {
			names = append(names, s.Name)
		}
	}
	if len(names) > 0 {
		text += " What counts waves, or is counted for a wave, does not compare: " + strings.Join(names, ", ") + "."
	}
	return []string{text}
}
