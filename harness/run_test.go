package harness

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A bench is a database, and a corpus for the fake compiler.
type bench struct {
	*testing.T
	Plan
	dir string
	db  *db.DB
}

// newBench makes a shader for each entry point, named by its position.
func newBench(t *testing.T, entries ...string) *bench {
	b := &bench{T: t, dir: t.TempDir(), Plan: Plan{Workers: Workers{Count: 1}}}
	t.Setenv(fakeDir, b.dir)
	for i, entry := range entries {
		must(t, os.WriteFile(filepath.Join(b.dir, fmt.Sprintf("%03d.spv", i)), module(entry), 0o666))
	}
	var err error
	b.Corpus, err = corpus.Open(b.dir)
	must(t, err)
	b.db, err = db.Create(filepath.Join(b.dir, "test.db"))
	must(t, err)
	t.Cleanup(func() { b.db.Close() })
	return b
}

func (b *bench) try(ctx context.Context, configs ...string) (*Summary, error) {
	b.Sides = nil
	for _, text := range configs {
		c, err := ParseConfig(text)
		must(b.T, err)
		b.Sides = append(b.Sides, Side{"test", c})
	}
	return Run(ctx, b.db, b.Plan)
}

// run returns a summary whose runs have been read back from the database.
func (b *bench) run(configs ...string) *Summary {
	b.Helper()
	s, err := b.try(b.Context(), configs...)
	must(b.T, err)
	for i, r := range s.Runs {
		s.Runs[i], err = b.db.Load(fmt.Sprint(r.ID))
		must(b.T, err)
	}
	return s
}

// jobs returns the jobs that workers have begun since it was last called, each
// as ENTRY*CONFIGURATIONS.
func (b *bench) jobs() string {
	path := filepath.Join(b.dir, "jobs")
	text, err := os.ReadFile(path)
	if !os.IsNotExist(err) {
		must(b.T, errors.Join(err, os.Remove(path)))
	}
	return strings.Join(strings.Fields(string(text)), " ")
}

func (b *bench) wantJobs(want string) {
	b.Helper()
	if got := b.jobs(); got != want {
		b.Errorf("the jobs were %q, want %q", got, want)
	}
}

func sameResults(t *testing.T, a, b *db.Run) {
	t.Helper()
	if !reflect.DeepEqual(a.Results, b.Results) || !reflect.DeepEqual(a.Statistics, b.Statistics) || !reflect.DeepEqual(a.Fired, b.Fired) {
		t.Errorf("the runs differ:\n%+v\n%+v", a, b)
	}
}

func TestFaultCostsOneShaderOnOneSide(t *testing.T) {
	for _, c := range []struct{ entry, kind, detail, trace string }{
		{"panic", "crash", "index out of range [5]", "harness.misbehave\n"},
		{"recurse", "crash", "stack overflow", "harness.misbehave\n"},
		{"exit", "crash", "exit status 3", "giving up"},
		{"hang", "timeout", "--timeout", "harness.misbehave\n"},
		{"spin", "timeout", "--timeout", "harness.misbehave\n"},
		{"hoard", "memory", "128 MiB", "harness.misbehave\n"},
		{"hoard-outside-go", "memory", "128 MiB", "harness.misbehave\n"},
		{"kill", "killed", "signal: killed", ""},
	} {
		t.Run(c.entry, func(t *testing.T) {
			b := newBench(t, "a-long-good-one", c.entry, "ok")
			b.Workers.Memory = 128 << 20
			if c.kind == "timeout" {
				b.Workers.Timeout = 300 * time.Millisecond
			}
			s := b.run("default", "wave=32")
			innocent, guilty := s.Runs[0], s.Runs[1]
			if innocent.Failed != 0 || guilty.Failed != 1 || guilty.Shaders != 3 || guilty.Finished.IsZero() {
				t.Fatalf("got\n%+v\n%+v", innocent.Header, guilty.Header)
			}
			f := guilty.Results[1].Failure
			if f.Kind != c.kind || !strings.Contains(f.Detail, c.detail) || !strings.Contains(f.Trace, c.trace) || strings.Contains(f.Trace, "0x") {
				t.Errorf("got %+v\nwant %+v", f, c)
			}

			// Only the fault is not cached.
			b.jobs()
			b.run("default", "wave=32")
			if jobs := b.jobs(); jobs == "" || strings.TrimSpace(strings.ReplaceAll(jobs, c.entry+"*1", "")) != "" {
				t.Errorf("the second time, the jobs were %q", jobs)
			}
		})
	}
}

// Small shaders go to a worker together, and those behind a fault must go again.
func TestFaultInAGroup(t *testing.T) {
	var entries []string
	for i := range 40 {
		entries = append(entries, fmt.Sprintf("s%03d", i))
	}
	entries[2], entries[4], entries[5], entries[20] = "panic", "exit", "hang", "kill"
	b := newBench(t, entries...)
	must(t, os.Remove(filepath.Join(b.dir, "007.spv")))
	b.Workers.Timeout = time.Second
	results := b.run("wave=32").Runs[0].Results
	if len(results) != len(entries) {
		t.Fatalf("got %d results for %d shaders", len(results), len(entries))
	}
	want := map[int]string{2: "crash", 4: "crash", 5: "timeout", 7: "unreadable", 20: "killed"}
	for i, r := range results {
		var kind string
		if r.Failure != nil {
			kind = r.Failure.Kind
		}
		if kind != want[i] {
			t.Errorf("%s has the failure %+v, want %q", entries[i], r.Failure, want[i])
		}
	}
	if jobs := strings.Fields(b.jobs()); len(jobs) != len(entries) { // one is not begun, and one is begun twice
		t.Errorf("the jobs were %q", jobs)
	}
}

func TestSurvivableMishaps(t *testing.T) {
	b := newBench(t, "kill-once", "chatter", "crash-together")
	s := b.run("default", "wave=32")
	b.wantJobs("crash-together*2 crash-together*1 crash-together*1 kill-once*2 kill-once*2 chatter*2")
	if s.Runs[0].Failed+s.Runs[1].Failed != 0 {
		t.Errorf("shaders failed: %+v", s.Runs)
	}
	if len(s.Notices) != 1 || !strings.Contains(s.Notices[0], "panic: shared prefix") {
		t.Errorf("the notices are %q", s.Notices)
	}
}

func TestCache(t *testing.T) {
	b := newBench(t, "a", "unsupported", "a", "middle")
	first := b.run("default", "dot=used-once")
	b.wantJobs("unsupported*1 middle*1 a*1") // largest first, and each source once
	want := []db.Firing{{Name: "pass cse", Times: 6, Shaders: 3}}
	if r := first.Runs[0]; first.Compiled != 4 || r.Failed != 1 || r.CPUTime == 0 || !reflect.DeepEqual(r.Fired, want) {
		t.Errorf("got %+v, %+v", first, r)
	}

	again := b.run("default")
	b.wantJobs("")
	sameResults(t, first.Runs[1], again.Runs[0])
	if again.Compiled != 0 || again.Cached != 4 || again.Runs[0].CPUTime != 0 {
		t.Errorf("got %+v", again)
	}

	rules := filepath.Join(b.dir, "my.rules")
	must(t, os.WriteFile(rules, nil, 0o666))
	b.run("default", "wave=32", "rules="+rules)
	b.wantJobs("unsupported*2 middle*2 a*2")
	must(t, os.WriteFile(rules, []byte("\n"), 0o666))
	b.run("wave=32", "rules="+rules)
	b.wantJobs("unsupported*1 middle*1 a*1")

	b.Recompile = true
	b.run("default")
	b.wantJobs("unsupported*1 middle*1 a*1")
}

func TestSameResultsWithAnyNumberOfWorkers(t *testing.T) {
	entries := []string{"panic", "unsupported"}
	for i := range 100 {
		entries = append(entries, fmt.Sprintf("%c%d", 'z'-i%26, i))
	}
	b := newBench(t, entries...)
	one := b.run("wave=32").Runs[0]
	b.Workers.Count, b.Recompile = 8, true
	sameResults(t, one, b.run("wave=32").Runs[0])
	sameResults(t, one, b.run("default", "wave=32").Runs[1])

	if got := one.Results[2].Value(0).Float(); one.Statistics[0].Name != "Instrs" || got != 34 || len(one.Statistics) != 27 {
		t.Errorf("the first value is %v, of the statistics %v", got, one.Statistics)
	}
}

func TestInterruptKeepsWhatWasDone(t *testing.T) {
	b := newBench(t, "the-largest", "hang", "z")
	ctx, interrupt := context.WithCancel(t.Context())
	b.Workers.Progress = func(int, int) { interrupt() }
	s, err := b.try(ctx, "wave=32")
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got error %v", err)
	}
	r, err := b.db.Load(fmt.Sprint(s.Runs[0].ID))
	must(t, err)
	if !r.Finished.IsZero() || r.Shaders != 1 || r.Failed != 0 {
		t.Errorf("got %+v", r.Header)
	}

	b.jobs()
	b.Workers.Timeout = 300 * time.Millisecond
	b.run("wave=32")
	b.wantJobs("hang*1 z*1")
}

func TestFileThatVanishes(t *testing.T) {
	b := newBench(t, "a", "b")
	must(t, os.Remove(filepath.Join(b.dir, "000.spv")))
	r := b.run("default").Runs[0]
	if f := r.Results[0].Failure; r.Failed != 1 || f == nil || f.Kind != "unreadable" || !strings.Contains(f.Detail, "000.spv") {
		t.Errorf("got %+v", r.Results)
	}
}

func TestFailureKeepsItsOwnOutput(t *testing.T) {
	want := map[string]string{"says-floods": strings.Repeat("noise\n", 19) + "the reason"}
	entries := []string{"says-floods", "says-hangs"}
	for i := range 40 { // so many small shaders that they are sent in groups
		entry := fmt.Sprintf("says-%d-%s", i, []string{"works", "refuses", "works", "exits"}[i%4])
		entries = append(entries, entry)
		if i%2 == 1 {
			want[entry] = entry
		}
	}
	b := newBench(t, entries...)
	b.Workers.Count, b.Workers.Timeout = 1, time.Second
	got := map[string]string{}
	for i, r := range b.run("default").Runs[0].Results {
		if r.Failure != nil {
			got[entries[i]] = r.Failure.Trace
		}
	}
	if !strings.HasPrefix(got["says-hangs"], "says-hangs\ntime.Sleep") {
		t.Errorf("a timeout has the trace %q", got["says-hangs"])
	}
	delete(got, "says-hangs")
	if !maps.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestWorkerThatWillNotStart(t *testing.T) {
	for variable, want := range map[string]string{
		"SHADERSTAT_TEST_GREETING": "shaderstat worker 99",
		"SHADERSTAT_TEST_REFUSE":   "no such device\n  it was unplugged",
	} {
		t.Run(variable, func(t *testing.T) {
			b := newBench(t, "a")
			t.Setenv(variable, want)
			if _, err := b.try(t.Context(), "default"); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got error %v", err)
			}
		})
	}
}

func TestChoose(t *testing.T) {
	shaders := []corpus.Shader{{App: "offscreen", Name: "ab12", Stage: "fs"}, {App: "offscreen", Name: "ab12", Stage: "vs"}, {App: "offscreen", Name: "cd34", Stage: "cs"}}
	for name, want := range map[string]string{
		"fs": "offscreen/ab12/fs", "offscreen/ab12/vs": "offscreen/ab12/vs", "cd": "offscreen/cd34/cs",
		"ab12": "2 shaders to choose from", "": "3 shaders to choose from", "gs": `no shader has "gs"`,
	} {
		s, err := choose(shaders, name)
		got := s.ID()
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}
