package main

import (
	"strings"
	"testing"
)

func TestSeriesWritesNoBranchForWrongCode(t *testing.T) {
	term := newTerminal(t, 40)
	term.copyProject()
	term.edit(optimiser+"rules/float.rules", "[early]\n", "[early]\nwrong: (fmax a b) => (fmin a b)\n")
	term.commit("Swap")
	out, err := term.command("shaderstat series HEAD~..HEAD --write measured modules").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "The branch measured is not made") {
		t.Errorf("got %v:\n%s", err, out)
	}
	if branches := term.run("git branch"); strings.Contains(branches, "measured") {
		t.Errorf("the branches are:\n%s", branches)
	}
}
