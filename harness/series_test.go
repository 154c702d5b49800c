package harness

import (
	"strings"
	"testing"
)

func TestSeriesOfTheEmbeddedCompiler(t *testing.T) {
	p := newProject(newBench(t, "weak"), "", "+", "broken", "+++", "+")
	var builds int
	p.Notify = func(message string) {
		if strings.HasPrefix(message, "Building") {
			builds++
		}
	}
	s, err := OpenSeries(t.Context(), "HEAD~4..", "default", []string{"navi21"})
	must(t, err)
	_, err = s.Measure(t.Context(), p.db, p.Plan)
	must(t, err)
	if builds != 4 {
		t.Errorf("four trees took %d builds", builds)
	}
	for i, want := range map[int]float64{0: 1, 2: 3, 3: 1} {
		r := s.Commits[i].Runs[0]
		got := instrs(r) - instrs(s.Base.Runs[0])
		if got != want || r.Revision != p.commits[i+1] {
			t.Errorf("commit %d, as %s, adds %v instructions, want %v", i, r.Revision, got, want)
		}
	}
	broken := s.Commits[1]
	if broken.Runs != nil || broken.Failure == nil || !strings.Contains(broken.Failure.Error(), "penalty.txt") {
		t.Errorf("the broken commit has the failure %v", broken.Failure)
	}
}
