package db

import (
	"cmp"
	"slices"
)

// A Timing is the time that a part of a run took to compile, in each of some
// repeats. It is no statistic: it differs from run to run, so no result has it.
type Timing struct {
	Kind TimingKind
	Name string
	// Inputs is a sum of hashes of the shaders that were timed. Two timings can
	// be compared only if theirs are equal.
	Inputs  int64
	Seconds []float64 // of processor time
	// Work is the same time in turns of a reference loop that ran beside each
	// shader, which takes out most of what the machine's load and speed add.
	Work []float64
}

// A TimingKind says what a [Timing] is of.
type TimingKind string

// The kinds of timing. The apps add up to the whole run, and so do the passes.
const (
	AppTime    TimingKind = "app"
	PassTime   TimingKind = "pass"
	ShaderTime TimingKind = "shader" // only the slowest are kept
)

// slowestShaders is how many timings of single shaders a run keeps.
const slowestShaders = 20

// Median returns the median of the Seconds.
func (t *Timing) Median() float64 {
	s := slices.Sorted(slices.Values(t.Seconds))
	if len(s) == 0 {
		return 0
	}
	return (s[(len(s)-1)/2] + s[len(s)/2]) / 2
}

// Add adds the time of other shaders. Repeats that only one has are dropped.
func (t *Timing) Add(u Timing) {
	if t.Seconds == nil {
		t.Seconds, t.Work = make([]float64, len(u.Seconds)), make([]float64, len(u.Work))
	}
	n := min(len(t.Seconds), len(u.Seconds))
	t.Inputs, t.Seconds, t.Work = t.Inputs+u.Inputs, t.Seconds[:n], t.Work[:n]
	for i := range n {
		t.Seconds[i] += u.Seconds[i]
		t.Work[i] += u.Work[i]
	}
}

// condense sums the timings of each kind and name, sorts them by kind with the
// slowest first, and drops all but the slowest shaders.
func condense(timings []Timing) []Timing {
	type key struct {
		kind TimingKind
		name string
	}
	type sum struct {
		Timing
		median float64
	}
	var sums []sum
	index := map[key]int{}
	for _, t := range timings {
		i, ok := index[key{t.Kind, t.Name}]
		if !ok {
			i, sums = len(sums), append(sums, sum{Timing: Timing{Kind: t.Kind, Name: t.Name}})
			index[key{t.Kind, t.Name}] = i
		}
		sums[i].Add(t)
		sums[i].median = sums[i].Median()
	}
	slices.SortFunc(sums, func(a, b sum) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(b.median, a.median), cmp.Compare(a.Name, b.Name))
	})
	var kept []Timing
	shaders := 0
	for _, s := range sums {
		if s.Kind == ShaderTime {
			shaders++
			if shaders > slowestShaders {
				continue
			}
		}
		kept = append(kept, s.Timing)
	}
	return kept
}

func (s *storer) storeTimings(r *Run) {
	r.Timings = condense(r.Timings)
	for _, t := range r.Timings {
		s.exec("INSERT INTO timing VALUES (?, ?, ?, ?, ?, ?)", r.ID, t.Kind, t.Name, t.Inputs, jsonColumn{t.Seconds}, jsonColumn{t.Work})
	}
}

func (in reader) loadTimings(r *Run) error {
	timings, err := collect(in, "SELECT kind, name, inputs, seconds, work FROM timing WHERE run = ?", func(t *Timing) []any {
		return []any{&t.Kind, &t.Name, &t.Inputs, jsonColumn{&t.Seconds}, jsonColumn{&t.Work}}
	}, r.ID)
	r.Timings = condense(timings)
	return err
}
