package main

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/testenv"
)

// These tests hold the program against Mesa's scripts and its RADV driver.

var shaderDB = flag.String("shader-db", "", "a checkout of Mesa's shader-db, whose script and shaders then take the place of the tests' own")

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func example(t testing.TB, name string) string {
	path, err := filepath.Abs(filepath.Join("..", "..", "docs", "examples", name))
	must(t, err)
	return path
}

func findRADV() error {
	if found, _ := filepath.Glob("/usr/share/vulkan/icd.d/radeon_icd*.json"); len(found) == 0 {
		return errors.New("RADV is not installed")
	}
	return nil
}

// output runs a program in a folder.
func output(t testing.TB, dir, program string, args ...string) string {
	t.Helper()
	var messages bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = dir, &messages
	text, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, &messages)
	}
	return string(text)
}

func read(t testing.TB, path string) string {
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func sameLines(t *testing.T, got, want []string) {
	t.Helper()
	got, want = append(got, "(end)"), append(want, "(end)")
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("line %d:\ngot  %q\nwant %q", i+1, got[i], want[i])
		}
	}
}

func lines(text string) []string { return strings.Split(text, "\n") }

var listedShader = regexp.MustCompile(`\w+/[0-9a-f]{16}/\w+ *`)

// withoutTies takes the shaders out of a report, and sorts the lines of each
// paragraph. Which of several equals comes first, or last fits in a list, is
// chance in the script.
func withoutTies(text string) (all []string) {
	for paragraph := range strings.SplitSeq(listedShader.ReplaceAllString(text, "SHADER "), "\n\n") {
		if strings.HasPrefix(paragraph, " ABSOLUTE") { // equal deltas tie, whatever they are from
			paragraph = regexp.MustCompile(`SHADER \d+ +\d+ +(\S+).*`).ReplaceAllString(paragraph, "$1")
		}
		if strings.Contains(paragraph, "SHADER ") {
			paragraph = strings.Join(slices.Sorted(strings.SplitSeq(regexp.MustCompile(` +`).ReplaceAllString(paragraph, " "), "\n")), "\n")
		}
		all = append(all, lines(paragraph)...)
	}
	return all
}

func TestRecordedCases(t *testing.T) {
	dir := testenv.Shared(t, "results")
	for _, line := range lines(strings.TrimSpace(read(t, filepath.Join(dir, "expected", "cases.tsv"))))[1:] {
		fields := strings.Split(line, "\t")
		t.Run(fields[0], func(t *testing.T) {
			words := csv.NewReader(strings.NewReader(fields[2]))
			words.Comma = ' '
			args, err := words.Read()
			must(t, err)
			split := lines
			if fields[1] == "ties" {
				split = withoutTies
			}
			got := output(t, dir, "shaderstat", append([]string{"report"}, args...)...)
			sameLines(t, split(got), split(read(t, filepath.Join(dir, "expected", fields[0]))))
		})
	}
}

// sortedRows returns a CSV of fossilize-replay as export writes it: with one
// header, no durations or hashes of sources, and apps in place of paths.
func sortedRows(text string) []string {
	text = regexp.MustCompile(`(?m)^fossils/([^.]*)[^,]*`).ReplaceAllString(text, "$1")
	if strings.Contains(text, db.SourceColumn) {
		text = regexp.MustCompile(`(?m),[^,\n]*$`).ReplaceAllString(text, "")
	}
	if strings.Contains(text, "duration") {
		text = regexp.MustCompile(`(?m)^((?:[^,\n]*,){3})(?:[^,\n]*,){3}`).ReplaceAllString(text, "$1")
	}
	return slices.Compact(slices.Sorted(strings.Lines(text)))
}

// recordedRADV is the driver of ../shared/results: Debian 12's, which has no drm-shim.
const recordedRADV = "vulkan:radeon,RADV_FORCE_FAMILY=navi21"

func TestRADVAgreesWithFossilizeReplay(t *testing.T) {
	testenv.Require(t, findRADV())
	dir, results := t.TempDir(), testenv.Shared(t, "results")
	got := output(t, dir, "shaderstat", "compare", "--before", recordedRADV, "--after", recordedRADV+",RADV_PERFTEST=pswave32,cswave32", "--format", "fossil", testenv.Shared(t, "fossils"))
	sameLines(t, lines(got), lines(read(t, filepath.Join(results, "expected", "wave32.txt"))))
	for run, file := range map[string]string{"before": "radv-default.csv", "after": "radv-wave32.csv"} {
		sameLines(t, sortedRows(output(t, dir, "shaderstat", "export", run)), sortedRows(read(t, filepath.Join(results, file))))
	}
}

// scriptTotals reads an export as report-fossil.py does, which passes over a row
// that repeats the heading Database, and takes any other to be as long as the header
// and to have an integer for each statistic.
func scriptTotals(t *testing.T, export string, headings ...string) []int {
	rows, err := csv.NewReader(strings.NewReader(export)).ReadAll()
	must(t, err)
	totals := make([]int, len(headings))
	for _, row := range rows {
		if row[0] == "Database" {
			continue
		}
		for i, heading := range headings {
			n, err := strconv.Atoi(row[slices.Index(rows[0], heading)])
			must(t, err)
			totals[i] += n
		}
	}
	return totals
}

// TestReportFossilReadsOurExport runs the script itself only with -shader-db, since
// no package has it.
func TestReportFossilReadsOurExport(t *testing.T) {
	dir := t.TempDir()
	broken := filepath.Join(dir, "broken.spv")
	must(t, os.WriteFile(broken, []byte(smallModules(t)[fails]), 0o666))
	output(t, dir, "shaderstat", "compare", "--after", "wave=32,gcm=aggressive", "--verify", testenv.Shared(t, "fossils"), broken)
	totals := map[string][]int{}
	for _, run := range []string{"before", "after"} {
		export := output(t, dir, "shaderstat", "export", run)
		totals[run] = scriptTotals(t, export, "Instructions", "Latency")
		must(t, os.WriteFile(filepath.Join(dir, run+".csv"), []byte(export), 0o666))
	}
	known := []string{"--stats", "MaxWaves", "Instrs", "CodeSize", "SGPRs", "VGPRs", "Latency", "InvThroughput", "Copies", "Branches"}
	ours := output(t, dir, "shaderstat", append([]string{"report", "before", "after", "--format", "fossil"}, known...)...)
	for i, name := range []string{"Instrs", "Latency"} {
		if want := fmt.Sprintf("\n%s: %d -> %d (", name, totals["before"][i], totals["after"][i]); !strings.Contains(ours, want) {
			t.Errorf("the export has %q, and the report:\n%s", want, ours)
		}
	}
	if *shaderDB != "" {
		script := filepath.Join(*shaderDB, "report-fossil.py")
		theirs := output(t, dir, "/usr/bin/python3", append([]string{script, "before.csv", "after.csv"}, known...)...)
		sameLines(t, lines(ours), lines(theirs))
	}
}

func TestShaderDBCorpus(t *testing.T) {
	_, missing := exec.LookPath("glslangValidator")
	testenv.Require(t, missing)
	shaders, err := filepath.Abs(filepath.Join(cmp.Or(*shaderDB, "testdata"), "shaders"))
	must(t, err)
	dir := t.TempDir()
	files := 0
	must(t, filepath.WalkDir(shaders, func(path string, _ os.DirEntry, err error) error {
		if filepath.Ext(path) == ".shader_test" {
			files++
		}
		return err
	}))
	output(t, dir, "shaderstat", "run", shaders)
	rows, err := csv.NewReader(strings.NewReader(output(t, dir, "shaderstat", "export", "default"))).ReadAll()
	must(t, err)
	measured := map[string]bool{}
	for _, row := range rows[1:] {
		if row[0] != "Database" {
			measured[row[0]+"/"+row[2]] = true
		}
	}
	t.Logf("%d of %d files have statistics", len(measured), files)
	if len(measured)*10 < files*9 || files == 0 {
		t.Error("that is under 90%")
	}
}

// BenchmarkKeptDevice compares one run on RADV with a run for each archive, which
// is how Mesa's loop works.
func BenchmarkKeptDevice(b *testing.B) {
	testenv.Require(b, findRADV())
	fossils, config, dir := testenv.Shared(b, "fossils"), recordedRADV, b.TempDir()
	archives, err := filepath.Glob(filepath.Join(fossils, "*.foz"))
	must(b, err)
	timed := func(paths ...string) time.Duration {
		start := time.Now()
		for _, path := range paths {
			output(b, dir, "shaderstat", "run", "--config", config, "--no-cache", "-j", "2", path)
		}
		return time.Since(start)
	}
	for b.Loop() {
		kept, apart := timed(fossils), timed(archives...)
		b.ReportMetric(kept.Seconds(), "s-kept")
		b.ReportMetric(apart.Seconds(), "s-apart")
		b.ReportMetric(apart.Seconds()/kept.Seconds(), "times-faster")
	}
}

// BenchmarkLargeReport compares report with report-fossil.py on 150,000 rows.
func BenchmarkLargeReport(b *testing.B) {
	if *shaderDB == "" {
		b.Skip("it needs -shader-db")
	}
	script, dir := filepath.Join(*shaderDB, "report-fossil.py"), b.TempDir()
	for _, name := range []string{"radv-default.csv", "radv-nosched.csv"} {
		rows := slices.Collect(strings.Lines(read(b, testenv.Shared(b, "results/"+name))))
		text := []byte(rows[0])
		rows = slices.DeleteFunc(rows, func(row string) bool { return strings.HasPrefix(row, "Database") })
		for i := range 150_000 {
			fields := strings.SplitN(rows[i%len(rows)], ",", 4)
			text = fmt.Appendf(text, "fossils/game%d.foz,%s,%016x,%s", i/2000, fields[1], i, fields[3])
		}
		must(b, os.WriteFile(filepath.Join(dir, name), text, 0o666))
	}
	measure := func(program, first string) (seconds, cpu, kiB float64) {
		cmd := exec.Command(program, first, "radv-default.csv", "radv-nosched.csv")
		cmd.Dir = dir
		start := time.Now()
		must(b, cmd.Run())
		state := cmd.ProcessState
		return time.Since(start).Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	}
	for b.Loop() {
		seconds, cpu, memory := measure("shaderstat", "report")
		theirSeconds, theirCPU, theirMemory := measure("/usr/bin/python3", script)
		b.ReportMetric(theirSeconds/seconds, "times-faster")
		b.ReportMetric(theirCPU/cpu, "times-less-cpu")
		b.ReportMetric(memory/theirMemory, "of-its-memory")
	}
}
