package db

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shaderstat/shaderstat/internal/testenv"
)

var noon = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

func create(t testing.TB) *DB {
	d, err := Create(filepath.Join(t.TempDir(), "what? #1 100%.db"))
	must(t, err)
	t.Cleanup(func() { d.Close() })
	return d
}

func save(t testing.TB, d *DB, r *Run) {
	t.Helper()
	must(t, d.Begin(r))
	must(t, d.Store(r))
}

// sample returns a run that has every kind of value.
func sample(name string) *Run {
	return &Run{
		Header: Header{
			Name: name, Started: noon, Finished: noon.Add(time.Minute), CPUTime: 1500 * time.Millisecond,
			Config: "wave=32", Definition: "{}", Compiler: "c0ffee", Revision: "abc", Chip: "Navi", Corpus: []string{"/a", "/b c"},
		},
		Statistics: []Statistic{
			{"Instrs", "Instructions", Number, Less},
			{"Occupancy", "Occupancy", Number, More},
			{"Early Z", "Early Z", Boolean, More},
			{"Code hash", "Code hash", Bits, Neither},
		},
		Results: []Result{
			{Shader: Shader{"'); DROP TABLE run; --", "1e3", "fs"}, Source: Digest{1}, Wave: 32, Values: []Value{ValueOf(10), ValueOf(0.75), ValueOf(1), 0xfedcba9876543211}},
			{Shader: Shader{"b", "x", "cs"}, Values: []Value{Missing, ValueOf(-2), ValueOf(0)}},
			{Shader: Shader{"b", "x", "gs"}, Failure: &Failure{"crash", "nil map", "main.go:1"}},
		},
		Fired:    []Firing{{"pass cse", 7, 2}},
		Warnings: []string{"z.spv: empty", "a.foz: cut short"},
	}
}

func TestRunSurvivesStorage(t *testing.T) {
	d := create(t)
	want := sample("a")
	save(t, d, want)
	got, err := d.Load("a")
	must(t, err)
	if !reflect.DeepEqual(got, want) || got.Shaders != 3 || got.Failed != 1 {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	if _, err := os.Stat(d.path); err != nil {
		t.Errorf("the file is not where it was asked for: %v", err)
	}
}

func TestNameMeansLatestRun(t *testing.T) {
	d := create(t)
	save(t, d, sample("a"))
	save(t, d, sample("a"))
	interrupted := sample("a")
	interrupted.Finished = time.Time{}
	save(t, d, interrupted)
	must(t, d.Begin(sample("killed")))

	for ref, want := range map[string]int64{"2": 2, "1": 1, "3": 3, "4": 4} {
		r, err := d.Load(ref)
		must(t, err)
		if r.ID != want || r.Finished.IsZero() != (want > 2) {
			t.Errorf("Load(%q) is run %d, finished %v; want run %d", ref, r.ID, r.Finished, want)
		}
	}
	_, err := d.Load("a")
	wantError(t, err, "number 3, did not finish")
	_, err = d.Load("killed")
	wantError(t, err, "did not finish")
	_, err = d.Load("9")
	wantError(t, err, `no run "9"`)
	wantError(t, d.Begin(sample("12")), "cannot be named")
}

func TestStoreIsAllOrNothing(t *testing.T) {
	d := create(t)
	good, bad := sample("good"), sample("bad")
	bad.Results = append(bad.Results, bad.Results[1])
	must(t, d.Begin(good, bad))
	wantError(t, d.Store(good, bad), "two results for b/x/cs")
	_, err := d.Load("good")
	wantError(t, err, "did not finish")
}

func TestDamagedRunIsAnError(t *testing.T) {
	d := create(t)
	save(t, d, sample("a"))
	_, err := d.sql.Exec("DELETE FROM result WHERE id = 1")
	must(t, err)
	_, err = d.Load("a")
	wantError(t, err, "damaged run")
}

func TestRefusedFilesAreLeftAlone(t *testing.T) {
	for script, message := range map[string]string{
		fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = 99; CREATE TABLE run (x)", applicationID): "newer version",
		"PRAGMA user_version = 99":                      "newer version",
		"CREATE TABLE mail (x)":                         "another program",
		"CREATE TABLE run (x); PRAGMA user_version = 1": "another program",
	} {
		path := filepath.Join(t.TempDir(), "other.db")
		other, err := sql.Open("sqlite3", path)
		must(t, err)
		_, err = other.Exec(script)
		must(t, err)
		must(t, other.Close())
		before, err := os.ReadFile(path)
		must(t, err)

		_, err = Create(path)
		wantError(t, err, message)
		if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
			t.Errorf("%s: the file was changed", script)
		}
	}
}

func TestMigration(t *testing.T) {
	d := create(t)
	save(t, d, sample("old"))
	next := append(migrations(), "ALTER TABLE run ADD COLUMN note TEXT")

	wantError(t, d.migrate(append(next, "nonsense")), "upgrading to format")
	// Adding the column twice would fail, so these show that the failed
	// upgrade was undone and that a finished one is not repeated.
	must(t, d.migrate(next))
	must(t, d.migrate(next))

	_, err := d.Load("old")
	must(t, err)
	_, err = Open(d.path)
	wantError(t, err, "newer version")
}

func TestSharedFileNeverGetsAWriteAheadLog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shard.db")
	for _, open := range []func(string) (*DB, error){CreateShared, Open} {
		d, err := open(path)
		must(t, err)
		save(t, d, sample("a"))
		var mode string
		must(t, d.sql.QueryRow("PRAGMA journal_mode").Scan(&mode))
		must(t, d.Close())
		if mode != "delete" {
			t.Errorf("the journal mode is %s", mode)
		}
	}
}

func TestConcurrentWriters(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new.db")
	var g errgroup.Group
	for i := range 8 {
		g.Go(func() error {
			d, err := Create(path)
			if err != nil {
				return err
			}
			defer d.Close()
			r := sample(fmt.Sprint("run", i))
			r.Results[0].Values[0] = ValueOf(float64(i))
			if err := d.Begin(r); err != nil {
				return err
			}
			return d.Store(r)
		})
	}
	must(t, g.Wait())
	d, err := Open(path)
	must(t, err)
	defer d.Close()
	for i := range 8 {
		r, err := d.Load(fmt.Sprint("run", i))
		must(t, err)
		if got := r.Results[0].Value(0).Float(); got != float64(i) {
			t.Errorf("run%d has the value %v", i, got)
		}
	}
}

func TestViewsInSQLite3(t *testing.T) {
	_, missing := exec.LookPath("sqlite3")
	testenv.Require(t, missing)
	d := create(t)
	before, after := sample("before"), sample("after")
	before.Results[0].Shader.App, after.Results[0].Shader.App = "a", "a"
	after.Results[0].Values = []Value{ValueOf(12), ValueOf(1), ValueOf(1), 0xff}
	save(t, d, before)
	save(t, d, after)

	for statement, want := range map[string]string{
		"PRAGMA journal_mode":                                                                            "wal",
		"SELECT run, name, shaders, failed FROM runs":                                                    "1|before|3|1 2|after|3|1",
		"SELECT stage, wave, compiled FROM results WHERE run=1":                                          "fs|32|1 cs||1 gs||0",
		"SELECT value FROM stats WHERE run=1 AND app='a' ORDER BY statistic":                             "0xfedcba9876543211 1 10 0.75",
		"SELECT sum(value), count(*) FROM stats WHERE statistic='Instrs'":                                "22|2",
		"SELECT stage, kind, trace FROM failures WHERE run=2":                                            "gs|crash|main.go:1",
		"SELECT times, shaders FROM firings WHERE run=2":                                                 "7|2",
		"SELECT count(*) FROM warnings WHERE run=2":                                                      "2",
		"SELECT after_value, verdict FROM changes WHERE before_run=1 AND after_run=2 ORDER BY statistic": "0x00000000000000ff|changed 12|hurt 1|helped",
	} {
		out, err := exec.Command("sqlite3", "-init", os.DevNull, "-batch", d.path, statement).CombinedOutput()
		if got := strings.Join(strings.Fields(string(out)), " "); err != nil || got != want {
			t.Errorf("%s\ngot %q, %v; want %q", statement, got, err, want)
		}
	}
}
