package opt_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/shaderstat/shaderstat/compiler/internal/check"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

func parse(t *testing.T, text string) *ir.Shader {
	t.Helper()
	s, err := ir.Parse(text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return s
}

// run runs passes on s, with validation. Words with = set options.
func run(t *testing.T, s *ir.Shader, words ...string) (progress bool) {
	t.Helper()
	options, passes := map[string]string{"validate": "on"}, []string{}
	for _, word := range words {
		if name, value, isOption := strings.Cut(word, "="); isOption {
			options[name] = value
		} else {
			passes = append(passes, word)
		}
	}
	progress, err := opt.RunPasses(s, testcorpus.Config(t, options), passes...)
	if err != nil {
		t.Fatal(err)
	}
	return progress
}

// TestPasses runs testdata/PASS.txtar. Its comment is a prelude, which each case
// continues. A case is a file of IR and a file named "want", which has the
// result or says "unchanged". After a colon, the case's name may list more
// passes to run. Each result is also executed, and must mean what its input did.
func TestPasses(t *testing.T) {
	for _, pass := range opt.Passes() {
		t.Run(pass.Name, func(t *testing.T) {
			path := filepath.Join("testdata", pass.Name+".txtar")
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			var files []txtar.File
			for i, f := range archive.Files {
				if f.Name == "want" {
					continue
				}
				got := runCase(t, pass.Name, string(archive.Comment), f)
				files = append(files, f, txtar.File{Name: "want", Data: got})
				if *update {
					continue
				}
				if d := diff.Diff("want", archive.Files[i+1].Data, "got", got); d != nil {
					t.Errorf("%s:\n%s", f.Name, d)
				}
			}
			archive.Files = files
			if *update {
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func runCase(t *testing.T, pass, prelude string, f txtar.File) []byte {
	before := parse(t, prelude+string(f.Data))
	after := before.Clone()
	_, more, _ := strings.Cut(f.Name, ":")
	if progress := run(t, after, pass); progress == (after.String() == before.String()) {
		t.Errorf("%s: the pass said progress=%v", f.Name, progress)
	} else if !progress {
		return []byte("unchanged\n")
	}
	run(t, after, strings.Fields(more)...)
	if r := check.Run(check.Subject{Source: before, Final: after, Config: testcorpus.Config(t, nil)}, check.Options{}); r.Status != verdict.Correct {
		t.Errorf("%s: %s", f.Name, r)
	}
	_, body, _ := strings.Cut(after.String(), "b0:\n")
	return []byte(body)
}
