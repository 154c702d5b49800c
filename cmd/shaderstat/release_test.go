package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/internal/testenv"
)

// firstRelease is the oldest revision whose worker the harness must drive.
const firstRelease = "b74fc08"

func TestFirstReleaseIsVerifiedByItsWorker(t *testing.T) {
	testenv.Require(t, exec.Command("git", "cat-file", "-e", firstRelease+"^{commit}").Run())
	term := newTerminal(t, 60)
	term.write("wrong.rules", "[early]\n(fadd a b) => a\n")
	revision, rules := "git:"+firstRelease, ",rules="+filepath.Join(term.dir, "wrong.rules")
	cmd := term.command("shaderstat compare --verify --before " + revision + " --after " + revision + rules)
	cmd.Args = append(cmd.Args, "--db", filepath.Join(term.dir, "test.db"), filepath.Join(term.dir, "corpus"))
	cmd.Dir = "." // in the checkout
	out, _ := cmd.CombinedOutput()
	for _, want := range []string{"\nMISCOMPILED after (" + revision, " ok, 0 miscompiled", "repeat: shaderstat verify --config " + revision} {
		if !strings.Contains(string(out), want) || cmd.ProcessState.ExitCode() != exitGate {
			t.Fatalf("want the status 1 and %q; got %v:\n%s", want, cmd.ProcessState, out)
		}
	}
}
