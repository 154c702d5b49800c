package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/testenv"
	"github.com/shaderstat/shaderstat/reports"
)

// fakePenalty names the variable that makes the fake compiler's code for the entry
// point "weak" longer, by as many instructions as its value has bytes.
const fakePenalty = "SHADERSTAT_TEST_PENALTY"

// A project is a repository whose shaderstat is testdata/launcher.go.
type project struct {
	*bench
	dir     string
	commits []string
}

// newProject makes a commit for each penalty. One of "broken" does not build.
func newProject(b *bench, penalties ...string) *project {
	_, missing := exec.LookPath("git")
	testenv.Require(b, missing)
	launcher, err := os.ReadFile(filepath.Join("testdata", "launcher.go"))
	must(b.T, err)
	self, err := os.Executable()
	must(b.T, err)
	p := &project{bench: b, dir: b.TempDir()}
	b.Chdir(p.dir)
	b.Setenv("SHADERSTAT_CACHE", b.TempDir())
	b.Setenv("SHADERSTAT_TEST_PROGRAM", self)
	must(b.T, os.MkdirAll("cmd/shaderstat", 0o777))
	p.write("go.mod", "module project\n\ngo 1.26\n")
	p.write("cmd/shaderstat/main.go", string(launcher))
	p.git("init")
	for i, penalty := range penalties {
		p.write("cmd/shaderstat/penalty.txt", penalty)
		if penalty == "broken" {
			must(b.T, os.Remove("cmd/shaderstat/penalty.txt"))
		}
		p.git("add", ".")
		p.git("commit", "--allow-empty", "--message", fmt.Sprint("Commit ", i))
		p.commits = append(p.commits, p.git("rev-parse", "HEAD"))
	}
	return p
}

func (p *project) write(path, text string) { must(p.T, os.WriteFile(path, []byte(text), 0o666)) }

func (p *project) git(args ...string) string {
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Env = []string{"GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("git %s: %v\n%s", args[0], err, out)
	}
	return strings.TrimSpace(string(out))
}

func instrs(r *db.Run) (total float64) {
	for _, result := range r.Results {
		total += result.Value(0).Float()
	}
	return total
}

// bisect finds the commit that adds more than one instruction.
func (p *project) bisect(good, bad string) (*Culprit, error) {
	changed := func(good, bad *db.Run) []db.Shader { return reports.Compare(good, bad).Changed() }
	return Bisect(p.Context(), p.db, p.Plan, Search{Good: good, Bad: bad, Changed: changed, IsBad: func(good, r *db.Run) (bool, error) {
		return instrs(r) > instrs(good)+1, nil
	}})
}

func TestBisect(t *testing.T) {
	p := newProject(newBench(t, "steady", "weak"), "", "", "+", "+", "broken", "+", "+++", "+++", "++++")
	var notices []string
	p.Notify = func(message string) { notices = append(notices, message) }
	c, err := p.bisect(p.commits[0], "HEAD")
	must(t, err)
	if c.Commit.Hash != p.commits[6] || c.Commit.Subject != "Commit 6" || len(c.Untested) > 0 {
		t.Errorf("got %+v and %v", c.Commit, c.Untested)
	}
	if c.After.Shaders != 2 || instrs(c.After)-instrs(c.Before) != 2 {
		t.Errorf("the culprit has %d shaders, and adds %v instructions", c.After.Shaders, instrs(c.After)-instrs(c.Before))
	}
	if n := strings.Count(p.jobs(), "steady"); n != 2 {
		t.Errorf("the shader that never changed was compiled %d times, want only at the ends", n)
	}
	if !strings.Contains(strings.Join(notices, "\n"), p.commits[4][:12]+" is skipped") {
		t.Errorf("the broken commit was not tried: %q", notices)
	}
	if runs, _ := p.db.Runs(); len(runs) != 2 {
		t.Errorf("%d runs were stored, want the ends", len(runs))
	}

	for want, ends := range map[string][2]string{
		"is not an ancestor": {"HEAD", "HEAD~1"},
		"nothing to find":    {"HEAD~2", "HEAD"},
		"has no revision":    {"--all", "HEAD"},
		"does not build":     {p.commits[4], "HEAD"},
	} {
		if _, err := p.bisect(ends[0], ends[1]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got error %v, want one with %q", ends, err, want)
		}
	}
}

func TestBisectCannotSeePastABrokenCommit(t *testing.T) {
	p := newProject(newBench(t, "weak"), "", "broken", "++")
	c, err := p.bisect("HEAD~2", "HEAD")
	must(t, err)
	if c.Commit.Hash != p.commits[2] || len(c.Untested) != 1 || c.Untested[0].Hash != p.commits[1] {
		t.Errorf("got %+v and %v", c.Commit, c.Untested)
	}
}

func TestBisectDoesNotBlameABranchThatLacksAGain(t *testing.T) {
	p := newProject(newBench(t, "weak"), "+++", "")
	good := p.commits[1]
	p.git("checkout", "-b", "side", p.commits[0])
	for _, subject := range []string{"Harmless", "As harmless"} {
		p.git("commit", "--allow-empty", "--message", subject)
	}
	p.git("checkout", good)
	p.git("merge", "--no-edit", "side")
	merge := p.git("rev-parse", "HEAD")
	p.write("cmd/shaderstat/penalty.txt", "++")
	p.git("commit", "--all", "--message", "Regress")

	c, err := p.bisect(good, "HEAD")
	must(t, err)
	if c.Commit.Subject != "Regress" || c.Before.Revision != merge || len(c.Untested) > 0 {
		t.Errorf("got %+v after %s, and %v", c.Commit, c.Before.Revision, c.Untested)
	}
}

func TestRevisionLeavesTheCheckoutAlone(t *testing.T) {
	p := newProject(newBench(t, "weak"), "+")
	p.write("cmd/shaderstat/penalty.txt", "uncommitted")
	state := func() string {
		return p.git("status", "--porcelain") + p.git("worktree", "list") + p.git("reflog", "--all")
	}
	before, builds := state(), 0
	p.Notify = func(string) { builds++ }
	t.Setenv("GIT_DIR", filepath.Join(p.dir, ".git")) // as in a hook
	runs := p.run("default", "git:HEAD", "git:HEAD,wave=32").Runs
	if own, head, narrow := instrs(runs[0]), instrs(runs[1]), instrs(runs[2]); head != own+1 || narrow != head-32 {
		t.Errorf("got %v, %v and %v instructions", own, head, narrow)
	}
	if runs[1].Revision != p.commits[0] || builds != 1 || state() != before {
		t.Errorf("revision %q after %d builds, and the checkout went from\n%s\nto\n%s", runs[1].Revision, builds, before, state())
	}
}
