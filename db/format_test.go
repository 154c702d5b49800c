package db

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/shaderstat/shaderstat/internal/verdict"
)

var freeze = flag.Bool("freeze", false, "write the fixture of the latest format, unless it has one")

// frozen is the run that every fixture has. It may gain nothing that format 1 lacks.
func frozen() *Run {
	r := sample("frozen")
	r.Timings = []Timing{{AppTime, "b", -5, []float64{1, 2}, []float64{10, 20}}}
	r.Verdicts = []Verdict{{Shader: r.Results[1].Shader, Verdict: verdict.Verdict{Status: verdict.Correct, Blocks: 2, BlocksRun: 1}}}
	return r
}

func TestEveryFormatOpens(t *testing.T) {
	fixture := func(version int) string { return filepath.Join("testdata", fmt.Sprintf("format-%d.db", version)) }
	latest := len(migrations())
	fresh, r := create(t), frozen()
	save(t, fresh, r)
	must(t, fresh.StoreVerdicts(r))
	_, err := fresh.Pin("nightly", "frozen")
	must(t, err)
	if *freeze {
		_, err := fresh.sql.Exec("VACUUM INTO ?", fixture(latest))
		must(t, err)
	}
	for version := 1; version <= latest; version++ {
		content, err := os.ReadFile(fixture(version))
		if err != nil {
			t.Fatalf("%v: make it with -freeze", err)
		}
		path := filepath.Join(t.TempDir(), "old.db")
		must(t, os.WriteFile(path, content, 0o666))
		d, err := Open(path)
		must(t, err)
		defer d.Close()
		if got, want := load(t, d, "frozen"), load(t, fresh, "frozen"); !reflect.DeepEqual(got, want) {
			t.Errorf("format %d: got %+v, want %+v", version, got, want)
		}
		if got, want := schemaOf(t, d), schemaOf(t, fresh); got != want {
			t.Errorf("format %d upgrades to another schema than a new file has: was a migration edited?", version)
		}
		save(t, d, sample("nightly"))
		if id, err := d.Baseline("nightly"); id != 1 {
			t.Errorf("format %d: the baseline is run %d, %v", version, id, err)
		}
	}
}

func schemaOf(t *testing.T, d *DB) (text string) {
	must(t, d.sql.QueryRow("SELECT group_concat(sql, ';' ORDER BY name) FROM sqlite_schema").Scan(&text))
	return text
}
