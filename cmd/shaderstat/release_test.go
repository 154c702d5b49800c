package main

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/internal/testenv"
)

// firstRelease is the oldest revision whose worker the harness must drive.
const firstRelease = "b74fc08"

func TestFirstReleaseServesEveryRequest(t *testing.T) {
	testenv.Require(t, exec.Command("git", "cat-file", "-e", firstRelease+"^{commit}").Run())
	term := newTerminal(t, 60)
	term.write("wrong.rules", "[early]\n(fadd a b) => a\n")
	corpus := filepath.Join(term.dir, "modules")
	revision, rules := "git:"+firstRelease, ",rules="+filepath.Join(term.dir, "wrong.rules")
	for _, c := range []struct {
		line   string
		status int
		want   []string
	}{
		{
			"compare --verify --format markdown --before " + revision + " --after " + revision + rules + " " + corpus, exitGate,
			[]string{"\nMISCOMPILED after (" + revision, " ok, 0 miscompiled", "repeat: shaderstat verify --config " + revision, "```diff"},
		},
		{"explain before after", 0, []string{"algebraic"}},
		{"run --name timed --repeats 1 --config " + revision + " " + corpus, 0, nil},
		{"times timed", 0, []string{"back end"}},
	} {
		cmd := term.command("shaderstat " + c.line + " --db " + filepath.Join(term.dir, "test.db"))
		cmd.Dir = "." // in the checkout
		out, _ := cmd.CombinedOutput()
		lacks := func(text string) bool { return !strings.Contains(string(out), text) }
		if slices.ContainsFunc(c.want, lacks) || cmd.ProcessState.ExitCode() != c.status {
			t.Fatalf("%s: want the status %d and %q; got %v:\n%s", c.line, c.status, c.want, cmd.ProcessState, out)
		}
	}
}
