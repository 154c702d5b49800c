package harness

import (
	"errors"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

// compare runs the sides that [ParseSides] makes.
func (p *project) compare(before, after string) (*Summary, error) {
	e, err := ParseSides(before, after)
	must(p.T, err)
	p.Sides = []Side{{"before", e.Before}, {"after", e.After}}
	return Run(p.Context(), p.db, p.Plan)
}

func TestSideLeftOutIsTheWorkingTree(t *testing.T) {
	p := newProject(newBench(t, "weak"), "+")
	for _, penalty := range []string{"+", "+++", "++++"} {
		p.write("cmd/shaderstat/penalty.txt", penalty)
		s, err := p.compare("git:HEAD", "")
		must(t, err)
		before, after := s.Runs[0], s.Runs[1]
		if got := instrs(after) - instrs(before); int(got) != len(penalty)-1 {
			t.Errorf("the edit %q adds %v instructions", penalty, got)
		}
		if strings.HasSuffix(after.Revision, "-dirty") != (penalty != "+") {
			t.Errorf("with %q, the revision is %s", penalty, after.Revision)
		}
	}
	p.write("cmd/shaderstat/main.go", "package")
	_, err := p.compare("", "git:HEAD")
	if err == nil || !strings.Contains(err.Error(), "uncommitted changes") {
		t.Errorf("a tree that does not build gives %v", err)
	}

	e, err := ParseSides("wave=32", "")
	if err != nil || e.After.String() != "default" {
		t.Errorf("beside settings, the side is %v, %v", e.After, err)
	}
}

func TestRevisionsAreVerifiedByTheirWorkers(t *testing.T) {
	p := newProject(newBench(t, "weak"), "")
	p.write("cmd/shaderstat/penalty.txt", "wrong")
	s, err := p.compare("git:HEAD", "")
	must(t, err)
	stored := Recompiler{DB: p.db, Corpus: p.Corpus}
	for i, want := range []verdict.Status{verdict.Correct, verdict.Miscompiled} {
		must(t, stored.Verify(t.Context(), []*db.Run{s.Runs[i]}, s.Runs[i].Names()))
		r, err := p.db.Read(s.Runs[i].Header)
		must(t, err)
		if len(r.Verdicts) != 1 || r.Verdicts[0].Status != want {
			t.Errorf("%s: got %+v, want %s", r.Config, r.Verdicts, want)
		}
	}

	// Another edit must not stand in for the one that was measured.
	p.write("cmd/shaderstat/penalty.txt", "+")
	after := s.Runs[1]
	err = stored.Verify(t.Context(), []*db.Run{after}, after.Names())
	if !errors.Is(err, ErrUnverifiable) {
		t.Errorf("after an edit, got %v", err)
	}
	stored.Sides, after.Verdicts = s.Sides, nil
	must(t, stored.Verify(t.Context(), []*db.Run{after}, after.Names()))
	if after.Verdicts[0].Status != verdict.Miscompiled {
		t.Errorf("the plan's own build gives %+v", after.Verdicts)
	}
}
