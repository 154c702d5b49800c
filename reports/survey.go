package reports

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/survey"
	"github.com/shaderstat/shaderstat/reports/internal/layout"
	"github.com/shaderstat/shaderstat/reports/internal/listing"
)

// Ablation writes what each pass or rule is worth. The format is "table" or "markdown".
// It then fails if a rule is wrong.
func Ablation(w io.Writer, a *survey.Ablation, f Format) error {
	err := buffered(w, func(w *bufio.Writer) {
		layout.Ablation(w, a, formats[f.index].name == "markdown", f.Colour)
	})
	if err == nil && len(a.Counterexamples) > 0 {
		return CheckError(wrongRule(a.Counterexamples[0]))
	}
	return err
}

// Occurrences writes where a search found its one pattern.
func Occurrences(w io.Writer, s *survey.Search, pattern string) error {
	return buffered(w, func(w *bufio.Writer) { layout.Occurrences(w, s, pattern) })
}

// Shapes writes the n commonest patterns of a search.
func Shapes(w io.Writer, s *survey.Search, n int) error {
	return buffered(w, func(w *bufio.Writer) { layout.Shapes(w, s, n) })
}

// Cause names the pass, or the form in a driver, at which two listings part.
func Cause(before, after *db.Listing) string { return listing.Parting(before, after) }

// Hurt finds a shader, named as for [Comparison.Diff], and a statistic in which it
// is worse after. If that has no name it is the most telling one, or nil if there is none.
func (c *Comparison) Hurt(shader, statistic string) (db.Shader, *db.Statistic, error) {
	p, err := c.shared(shader)
	if err != nil {
		return db.Shader{}, nil, err
	}
	var hurt []string
	for _, i := range c.c.Moved() {
		s := &c.c.Statistics[i]
		before, after, ok := s.Values(p)
		if !ok || before == after || s.Helps(after-before) {
			continue
		}
		if statistic == "" || strings.EqualFold(statistic, s.Name) {
			return p.Shader(), &s.Statistic, nil
		}
		hurt = append(hurt, s.Name)
	}
	if statistic == "" {
		return p.Shader(), nil, nil
	}
	return p.Shader(), nil, fmt.Errorf("%s is not hurt in %s, but in %s", p.Shader(), statistic, cmp.Or(strings.Join(hurt, ", "), "nothing"))
}

// Reduction writes what became of a shader that was reduced to a file, while it
// stayed hurt in a statistic or, if that is nil, miscompiled.
func (c *Comparison) Reduction(w io.Writer, r *survey.Reduction, hurt *db.Statistic, file string, colour bool) error {
	return buffered(w, func(w *bufio.Writer) {
		layout.Reduction(w, c.c, r, cmp.Or(hurt, new(db.Statistic)).Name, file, colour)
	})
}

// Runs returns the run before and the run after.
func (c *Comparison) Runs() [2]*db.Run { return [2]*db.Run{c.c.Before, c.c.After} }
