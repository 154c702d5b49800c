package db

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Shard says which part of a corpus a run has.
type Shard struct {
	Index, Count int    // the first has the index 1
	Corpus       string // a hash of the corpus that was split
}

// String returns the shard as I/N.
func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// checkShards fails unless the parts, sorted by index, are all of one run.
func checkShards(parts []part) error {
	first := parts[0]
	for _, p := range parts {
		var cause string
		switch {
		case p.Shard.Count != first.Shard.Count:
			cause = "a different number of shards"
		case p.Compiler != first.Compiler:
			cause = fmt.Sprintf("a different compiler (%.12s, not %.12s)", p.Compiler, first.Compiler)
		case p.Definition != first.Definition:
			cause = fmt.Sprintf("a different configuration (%q, not %q)", p.Config, first.Config)
		case p.Shard.Corpus != first.Shard.Corpus:
			cause = "a different corpus"
		case p.Finished.IsZero():
			return fmt.Errorf("shard %s in %s did not finish: repeat its command", p.Shard, p.db.path)
		default:
			continue
		}
		return fmt.Errorf("shard %s in %s has %s from shard %s in %s", p.Shard, p.db.path, cause, first.Shard, first.db.path)
	}
	var missing []string
	for i := 1; i <= first.Shard.Count; i++ {
		if !slices.ContainsFunc(parts, func(p part) bool { return p.Shard.Index == i }) {
			missing = append(missing, Shard{Index: i, Count: first.Shard.Count}.String())
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("missing shard %s: name the database of each", strings.Join(missing, ", "))
	}
	return nil
}

// Join returns the run that one machine would have made in place of some runs,
// which have no shader in common. It has the header of the first.
func Join(shards ...*Run) *Run {
	r := &Run{Header: shards[0].Header, Warnings: shards[0].Warnings, Statistics: allStatistics(shards)}
	r.Counterexamples = shards[0].Counterexamples
	r.Shard, r.CPUTime, r.Shaders, r.Failed = Shard{}, 0, 0, 0
	fired := map[string]Firing{}
	timed, repeated := true, true
	for _, s := range shards {
		if s.Started.Before(r.Started) {
			r.Started = s.Started
		}
		if s.Finished.After(r.Finished) {
			r.Finished = s.Finished
		}
		r.CPUTime += s.CPUTime
		timed = timed && (s.CPUTime > 0 || s.Shaders == 0)
		repeated = repeated && (s.Timings != nil || s.Shaders == s.Failed)
		r.Results = append(r.Results, s.resultsWith(r.Statistics)...)
		r.Verdicts = append(r.Verdicts, s.Verdicts...)
		r.Timings = append(r.Timings, s.Timings...)
		for i, rule := range s.OwnRules {
			if i == len(r.OwnRules) {
				r.OwnRules = append(r.OwnRules, OwnRule{Name: rule.Name})
			}
			r.OwnRules[i].FiredIn = append(r.OwnRules[i].FiredIn, rule.FiredIn...)
		}
		for _, f := range s.Fired {
			fired[f.Name] = Firing{f.Name, fired[f.Name].Times + f.Times, fired[f.Name].Shaders + f.Shaders}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(fired)) {
		r.Fired = append(r.Fired, fired[name])
	}
	if !timed {
		r.CPUTime = 0
	}
	if !repeated {
		r.Timings = nil
	}
	for _, result := range r.Results {
		r.Shaders++
		if result.Failure != nil {
			r.Failed++
		}
	}
	slices.SortFunc(r.Results, func(a, b Result) int { return a.Shader.Compare(b.Shader) })
	return r
}

// allStatistics returns those that any of the runs has.
func allStatistics(runs []*Run) []Statistic {
	var all []Statistic
	for _, r := range runs {
		for _, s := range r.Statistics {
			if Position(all, s.Name) < 0 {
				all = append(all, s)
			}
		}
	}
	return slices.SortedFunc(slices.Values(all), Statistic.Compare)
}

// Rearrange gives the run other statistics, or the same in another order. The
// results are copied if they have to change.
func (r *Run) Rearrange(statistics []Statistic) {
	r.Results = r.resultsWith(statistics)
	r.Statistics = statistics
}

// resultsWith returns the results with their values in the order of other
// statistics.
func (r *Run) resultsWith(statistics []Statistic) []Result {
	if slices.Equal(statistics, r.Statistics) {
		return r.Results
	}
	from := make([]int, len(statistics))
	for i, s := range statistics {
		from[i] = Position(r.Statistics, s.Name)
	}
	results := slices.Clone(r.Results)
	for i := range results {
		values := make([]Value, len(from))
		for to := range from {
			values[to] = results[i].Value(from[to])
		}
		for len(values) > 0 && values[len(values)-1] == Missing {
			values = values[:len(values)-1]
		}
		results[i].Values = values
	}
	return results
}
