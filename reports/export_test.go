package reports_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness"
	"github.com/shaderstat/shaderstat/internal/verdict"
	"github.com/shaderstat/shaderstat/reports"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
	"github.com/shaderstat/shaderstat/reports/internal/testruns"
)

// FuzzExportKeepsNames uses one text for every name in a driver's run.
func FuzzExportKeepsNames(f *testing.F) {
	for _, name := range []string{
		"-b.frag", "=a.frag", " lead", "trail ", "\u00a0wide\u3000", "x.spv", "X.FOZ", "570/game", "./here", "../up", `back\x41slash`,
		`a,"b"`, `"`, "semi;colon", "two\r\nlines", "bad\xff", "red\x1b[31m", "Database", "Pipeline hash", "a:2", "ue5.1", "\ufeff",
	} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if name == "" {
			t.Skip()
		}
		instrs, _ := db.Describe("Instrs")
		drivers, _ := db.Describe("Driver pipeline hash")
		compiled, failed := db.Shader{App: name, Name: name, Stage: "fs"}, db.Shader{App: name, Name: name, Stage: "rgen"}
		want := &db.Run{
			Header:     db.Header{Finished: time.Now()},
			Statistics: []db.Statistic{drivers, instrs},
			Results: []db.Result{
				{Shader: compiled, Source: db.Digest{1, 2}, Wave: 64, Values: []db.Value{db.ValueOf(7), db.ValueOf(5)}, Executable: "fragment"},
				{Shader: failed, Failure: &db.Failure{Kind: "crash", Detail: name}},
			},
			Verdicts: []db.Verdict{{Shader: compiled, Verdict: verdict.Verdict{Status: verdict.Miscompiled, Blocks: 3, Lane: 9, Want: "-1", Got: name, Seed: 1 << 63, Rules: []string{"a => b"}}}},
		}
		var text bytes.Buffer
		path := filepath.Join(t.TempDir(), "export.csv")
		if err := reports.Export(&text, want); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, text.Bytes(), 0o666); err != nil {
			t.Fatal(err)
		}
		got, err := harness.ReadResults(path)
		if err != nil {
			t.Fatalf("%v in\n%s", err, &text)
		}
		slices.SortFunc(got.Results, func(a, b db.Result) int { return a.Shader.Compare(b.Shader) })
		if !reflect.DeepEqual(got.Results, want.Results) || !reflect.DeepEqual(got.Verdicts, want.Verdicts) || len(got.Warnings) > 0 {
			t.Errorf("got %+v from\n%s", got, &text)
		}
	})
}

func TestExportHasOneSourceHash(t *testing.T) {
	r := testruns.New(1, "anv", "Instrs", compare.SourceHash)
	testruns.Add(r, "game", "01", "simd8_fs", 10, 77).Source[0] = 1
	var csv strings.Builder
	err := reports.Export(&csv, r)
	if n := strings.Count(csv.String(), compare.SourceHash); err != nil || n != 1 {
		t.Errorf("the export has %d columns of that name, and the error %v", n, err)
	}
}
