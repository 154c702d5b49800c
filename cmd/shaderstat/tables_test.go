package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/internal/testenv"
)

//go:generate go test -run ExperimentTables -update-docs

var updateDocs = flag.Bool("update-docs", false, "rewrite the generated tables of README.md and docs/experiments.md")

var (
	generatedPart = regexp.MustCompile(`(?s)<!-- generated: (\w+) (\S+) -->\n(.*?)<!-- end -->`)
	affectedCount = regexp.MustCompile(`Totals from (\d+) \(\S+ of (\d+)\)`)
)

// TestExperimentTables holds the manual to what the experiments print. A page marks
// what is generated with "block EXPERIMENT", for the commit block of the built-in
// corpus, or with "table CORPUS", for a row of each experiment.
func TestExperimentTables(t *testing.T) {
	dir := t.TempDir() // one database, whose cache the comparisons share
	for _, page := range []string{"README.md", "docs/experiments.md"} {
		path := filepath.Join("..", "..", page)
		text := read(t, path)
		parts := generatedPart.FindAllStringSubmatch(text, -1)
		if len(parts) == 0 {
			t.Errorf("%s has nothing that is marked as generated", page)
		}
		for _, part := range parts {
			whole, kind, subject, have := part[0], part[1], part[2], part[3]
			t.Run(kind+"/"+subject, func(t *testing.T) {
				var want string
				switch {
				case kind == "block":
					want = "```text\n" + commitBlock(t, dir, subject) + "\n```\n"
				case subject == "built-in":
					want = experimentTable(t, dir)
				default:
					want = experimentTable(t, dir, testenv.Shared(t, subject))
				}
				if have != want && !*updateDocs {
					t.Errorf("%s is stale: run \"go generate ./cmd/shaderstat\", and check the prose. It has\n%s\nin place of\n%s", page, have, want)
				}
				fresh := fmt.Sprintf("<!-- generated: %s %s -->\n%s<!-- end -->", kind, subject, want)
				text = strings.Replace(text, whole, fresh, 1)
			})
		}
		if *updateDocs {
			must(t, os.WriteFile(path, []byte(text), 0o666))
		}
	}
}

func commitBlock(t *testing.T, dir, experiment string, corpus ...string) string {
	args := append([]string{"compare", "--experiment", experiment, "--format", "commit"}, corpus...)
	return strings.TrimSpace(output(t, dir, "shaderstat", args...))
}

// experimentTable gives the percentages of each experiment's commit block in a row.
func experimentTable(t *testing.T, dir string, corpus ...string) string {
	files, err := filepath.Glob("../../harness/internal/config/experiments/*.toml")
	must(t, err)
	columns := []string{"MaxWaves", "Instrs", "SGPRs", "VGPRs", "PreVGPRs", "SpillVGPRs", "Latency", "Copies"}
	var b strings.Builder
	fmt.Fprintf(&b, "| Experiment | Affected | %s |\n|---|--:|%s\n", strings.Join(columns, " | "), strings.Repeat("--:|", len(columns)))
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".toml")
		block := commitBlock(t, dir, name, corpus...)
		count := affectedCount.FindStringSubmatch(block)
		if count == nil {
			t.Fatalf("%s printed no totals:\n%s", name, block)
		}
		fmt.Fprintf(&b, "| `%s` | %s of %s |", name, count[1], count[2])
		for _, statistic := range columns {
			change := regexp.MustCompile(`(?m)^` + statistic + `: .*?\((\S+%)\)`).FindStringSubmatch(block)
			if change != nil {
				b.WriteString(" " + change[1])
			}
			b.WriteString(" |")
		}
		b.WriteString("\n")
	}
	return b.String()
}
