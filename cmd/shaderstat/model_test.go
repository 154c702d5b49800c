package main

import (
	"maps"
	"slices"
)

// This file has the model that TestRandomHistories holds the gate against. It
// knows nothing of databases or files, and forgets nothing.

// A snapshot has the instructions of each shader, or fails.
type snapshot map[string]int

const fails = -1

var modelLimits = []string{"Instrs>0", "shader:Instrs>0", "lost", "failed"}

// passed returns the limits that do not hold from one snapshot to another, and
// whether any shader compiled in both.
func passed(before, after snapshot) (limits map[string]bool, shared bool) {
	limits = map[string]bool{}
	total := 0
	for name, old := range before {
		switch now := after[name]; {
		case old == fails:
		case now <= 0:
			limits["lost"] = true
		default:
			shared = true
			total += now - old
			if now > old {
				limits["shader:Instrs>0"] = true
			}
		}
	}
	for name, now := range after {
		if now == fails && before[name] != fails {
			limits["failed"] = true
		}
	}
	if total > 0 {
		limits["Instrs>0"] = true
	}
	return limits, shared
}

// breached is like passed, but no limit holds if nothing was measured.
func breached(before, after snapshot) map[string]bool {
	limits, shared := passed(before, after)
	for _, l := range modelLimits {
		if !shared {
			limits[l] = true
		}
	}
	return limits
}

// A series is all that happened to the runs of one name.
type series struct {
	runs     []snapshot
	baseline snapshot
	since    int // the index of the first run after the baseline
}

func (s *series) add(run snapshot) {
	s.runs = append(s.runs, maps.Clone(run))
	if s.baseline == nil {
		s.pin(s.latest())
	}
}

func (s *series) latest() snapshot { return s.runs[len(s.runs)-1] }

func (s *series) pin(baseline snapshot) { s.baseline, s.since = baseline, len(s.runs) }

// verdict returns the start of each line that the latest night must fail with.
func (s *series) verdict() (lines []string) {
	last := len(s.runs) - 1
	for l := range breached(s.runs[max(0, last-1)], s.latest()) {
		lines = append(lines, "against the previous run: "+l)
	}
	firsts := maps.Clone(s.baseline)
	for _, run := range s.runs[min(s.since, last):last] {
		for name, instructions := range run {
			if firsts[name] <= 0 && instructions != fails {
				firsts[name] = instructions
			}
		}
	}
	limits := breached(firsts, s.latest())
	own, _ := passed(s.baseline, s.latest())
	maps.Copy(limits, own)
	for l := range limits {
		lines = append(lines, "against the baseline: "+l)
	}
	slices.Sort(lines)
	return lines
}
