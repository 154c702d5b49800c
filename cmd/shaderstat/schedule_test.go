package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/internal/testenv"
)

// exampleLines returns what a pattern's group matches in a file of docs/examples/nightly.
func (t *terminal) exampleLines(name, pattern string) (lines []string) {
	text := read(t, example(t, "nightly/"+name))
	for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		lines = append(lines, m[1])
	}
	return lines
}

func TestShardedCIExample(t *testing.T) {
	term := newTerminal(t, 60)
	lines := term.exampleLines("gitlab-ci.yml", `- bin/(shaderstat .*)`)
	script := fmt.Sprintf("CI_NODE_TOTAL=4\nfor CI_NODE_INDEX in 1 2 3 4; do %s modules; done\n%s\n", lines[0], strings.Join(lines[1:], "\n"))
	term.write("pipeline.sh", script)
	term.run("sh -e pipeline.sh")
	if out := term.run("sh -e pipeline.sh"); !strings.Contains(out, "Run 2 against the previous run, 1") || !strings.Contains(out, "Compile time: ") {
		t.Errorf("the second night printed:\n%s", out)
	}
}

func TestSystemdExample(t *testing.T) {
	_, missing := exec.LookPath("git")
	testenv.Require(t, missing)
	// The revision's shaderstat is a program that becomes this one.
	launcher := read(t, filepath.Join("..", "..", "harness", "testdata", "launcher.go"))
	term := newTerminal(t, 100)
	program, err := exec.LookPath("shaderstat")
	must(term, err)
	term.env = append(term.env, "SHADERSTAT_TEST_PROGRAM="+program)
	term.write("go.mod", "module project\n\ngo 1.26\n")
	term.write("cmd/shaderstat/main.go", launcher)
	term.write("cmd/shaderstat/penalty.txt", "")
	term.run("git init")
	term.commit("Start")
	term.run("git clone . source")
	term.run("mv modules corpus")

	commands := term.exampleLines("shaderstat.service", `(?m)^Exec\w+=(.*)`)
	term.dir = filepath.Join(term.dir, "source")
	for _, line := range commands {
		term.run(strings.ReplaceAll(line, "%%", "%"))
	}
	if _, err := os.Stat(filepath.Join(term.dir, "..", "public", "index.html")); err != nil {
		t.Error(err)
	}
}
