// Package trend follows statistics and compile time along a series of runs.
//
// Each run is compared with the one before over the shaders that both have, and
// the changes are chained. A corpus that grows or shrinks therefore moves nothing.
// The JSON of a [History] is a format of the program: see docs/nightly.md.
package trend

import (
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// A History is some runs, and the lines through them.
type History struct {
	Version  int              `json:"version"`
	Series   string           `json:"series"`
	Runs     []Point          `json:"runs"`
	Lines    []*Line          `json:"lines"` // those of the whole corpus, then each app's, then each pass's
	Findings []Finding        `json:"findings"`
	Events   []Event          `json:"events"`  // the findings, by their likely cause
	Missed   []db.MissedNight `json:"missed"`  // since the first of the runs
	Slowest  []Shader         `json:"slowest"` // in the last run that was timed
}

// A Point is a run, and how it differs from the one before.
type Point struct {
	Run      int64     `json:"run"`
	Started  time.Time `json:"started"`
	Revision string    `json:"revision"`
	Subject  string    `json:"subject"` // of that commit
	Shaders  int       `json:"shaders"`
	Failed   int       `json:"failed"`
	Affected int       `json:"affected"`
	Lost     int       `json:"lost"`
	Gained   int       `json:"gained"`
	Moves    []Move    `json:"moves"`
	// Verified counts the shaders that could be checked, the Miscompiled among them.
	Verified    int `json:"verified"`
	Miscompiled int `json:"miscompiled"`
}

// A Move is the change of one statistic's total over the shared shaders.
type Move struct {
	Statistic string  `json:"statistic"`
	Before    float64 `json:"before"`
	After     float64 `json:"after"`
	Helped    int     `json:"helped"`
	Hurt      int     `json:"hurt"`
}

// A Shader is one that is slow to compile.
type Shader struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

// A Subject is what a line follows: in the whole corpus, unless it has an app or
// a pass.
type Subject struct {
	Statistic string `json:"statistic"`
	App       string `json:"app,omitempty"`
	Pass      string `json:"pass,omitempty"`
}

// Whole reports whether the subject is the whole corpus.
func (s Subject) Whole() bool { return s.App == "" && s.Pass == "" }

// A Line has a level for each run. The last is the real total, and each before it
// is what that run would have given for today's corpus.
type Line struct {
	Subject
	Better db.Direction `json:"better"`
	Levels []float64    `json:"levels"`

	steps []compare.Change // into each run
	total float64          // in the last run that has the subject
	order int              // among the statistics
}

// Change returns the line's change from one run to another, by their indices.
func (l *Line) Change(from, to int) compare.Change {
	return compare.Change{Before: l.Levels[from], After: l.Levels[to]}
}

// Flat reports whether the line never moves.
func (l *Line) Flat() bool { return slices.Min(l.Levels) == slices.Max(l.Levels) }

// Empty returns the history of a series that has no run.
func Empty(series string) *History {
	return &History{
		Version: 1, Series: series, Runs: []Point{}, Lines: []*Line{}, Findings: []Finding{},
		Events: []Event{}, Missed: []db.MissedNight{}, Slowest: []Shader{},
	}
}

// MissedSince returns the nights that were missed after a run. The time counts too,
// since a merge can give an older run a higher number.
func (h *History) MissedSince(p Point) []db.MissedNight {
	return slices.DeleteFunc(slices.Clone(h.Missed), func(m db.MissedNight) bool { return m.After < p.Run || m.Started.Before(p.Started) })
}

// Outage returns the nights that were missed since the latest run.
func (h *History) Outage() []db.MissedNight {
	if len(h.Runs) == 0 {
		return h.Missed
	}
	return h.MissedSince(h.Runs[len(h.Runs)-1])
}

// New follows runs, of which there must be at least one. A change of a total by
// the threshold, a ratio, is a finding.
func New(runs iter.Seq2[*db.Run, error], threshold float64) (*History, error) {
	b := builder{History: Empty(""), lines: map[Subject]*Line{}, order: map[string]int{}}
	var last *db.Run
	for r, err := range runs {
		if err != nil {
			return nil, err
		}
		b.Series = r.Name
		v := compare.Verified(r)
		b.Runs = append(b.Runs, Point{
			Run: r.ID, Started: r.Started.UTC(), Revision: r.Revision, Subject: r.Subject, Shaders: r.Shaders, Failed: r.Failed, Moves: []Move{},
			Verified: v.Shaders - v.NotChecked, Miscompiled: len(v.Miscompiles),
		})
		if last != nil {
			b.addStep(compare.New(compare.Align(last, r)))
		}
		b.addTimings(r.Timings)
		last = r
	}
	b.eachTotal(compare.New(last, last), func(l *Line, t *compare.Total) { l.total = t.All.After })
	b.Lines = append([]*Line{}, slices.SortedFunc(maps.Values(b.lines), compareLines)...)
	for _, l := range b.Lines {
		l.chain(len(b.Runs))
	}
	b.findChanges(threshold)
	b.groupFindings()
	return b.History, nil
}

type builder struct {
	*History
	lines map[Subject]*Line
	order map[string]int // of the statistics' first appearance
	timed []timedRun
}

func (b *builder) line(s Subject, better db.Direction) *Line {
	if b.order[s.Statistic] == 0 {
		b.order[s.Statistic] = len(b.order) + 1
	}
	if b.lines[s] == nil {
		b.lines[s] = &Line{Subject: s, Better: better, order: b.order[s.Statistic]}
	}
	return b.lines[s]
}

func (b *builder) eachTotal(c *compare.Comparison, f func(*Line, *compare.Total)) {
	for i, s := range c.Statistics {
		f(b.line(Subject{Statistic: s.Name}, s.Better), &c.All.Totals[i])
		for _, app := range c.Apps {
			if app.Name != "" {
				f(b.line(Subject{Statistic: s.Name, App: app.Name}, s.Better), &app.Totals[i])
			}
		}
	}
}

func (b *builder) addStep(c *compare.Comparison) {
	at := len(b.Runs) - 1
	p := &b.Runs[at]
	p.Affected, p.Lost, p.Gained = len(c.Affected), len(c.Lost), len(c.Gained)
	b.eachTotal(c, func(l *Line, t *compare.Total) {
		l.step(at, t.All)
		l.total = t.All.After
		if l.Whole() && t.Moved() {
			p.Moves = append(p.Moves, Move{l.Statistic, t.All.Before, t.All.After, t.Helped.Shaders, t.Hurt.Shaders})
		}
	})
}

// step records the change into a run. There is none into those that it passes over.
func (l *Line) step(at int, c compare.Change) {
	l.steps = append(l.steps, make([]compare.Change, at+1-len(l.steps))...)
	l.steps[at] = c
}

// chain works the levels out backwards from the last.
func (l *Line) chain(runs int) {
	l.steps = append(l.steps, make([]compare.Change, runs-len(l.steps))...)
	l.Levels = make([]float64, runs)
	level := l.total
	for i, step := range slices.Backward(l.steps) {
		l.Levels[i] = level
		switch {
		case step.Same():
		case step.After == 0 || level == 0 || level == step.After:
			level = step.Before
		default:
			level *= step.Before / step.After
		}
	}
}
