package layout

import "github.com/shaderstat/shaderstat/reports/internal/compare"

// A tone says whether a change is for the better.
type tone string

const (
	neutral tone = ""
	better  tone = "better"
	worse   tone = "worse"
)

func toneOf(s *compare.Statistic, c compare.Change) tone {
	switch {
	case c.Same():
		return neutral
	case s.Helps(c.After - c.Before):
		return better
	}
	return worse
}

// toneIn is that of a change in c.Statistics[i], which has none if it does not compare.
func toneIn(c *compare.Comparison, i int, change compare.Change) tone {
	if !c.Comparable(i) {
		return neutral
	}
	return toneOf(&c.Statistics[i], change)
}

// paint colours text for a terminal, if on is set.
func (t tone) paint(text string, on bool) string {
	switch {
	case !on || t == neutral:
		return text
	case t == better:
		return "\x1b[32m" + text + "\x1b[0m"
	}
	return "\x1b[31m" + text + "\x1b[0m"
}

// label appends the tone to text as a word.
func (t tone) label(text string) string {
	if t == neutral {
		return text
	}
	return text + " " + string(t)
}

// A place is a cell of a grid.
type place struct{ row, column int }

// tint gives a tone to a cell of the row that will be appended next.
func (g *grid) tint(column int, t tone) {
	if g.tones == nil {
		g.tones = map[place]tone{}
	}
	g.tones[place{len(g.rows), column}] = t
}
