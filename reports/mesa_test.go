package reports

import (
	"encoding/csv"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/testruns"
)

// These tests hold our formats against what Mesa's scripts print for the same
// numbers.

func sharedResult(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "..", "shared", "results", name))
	if os.IsNotExist(err) && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	must(t, err)
	return string(text)
}

func floats(t *testing.T, fields []string) []float64 {
	values := make([]float64, len(fields))
	for i, field := range fields {
		var err error
		values[i], err = strconv.ParseFloat(field, 64)
		must(t, err)
	}
	return values
}

func radvRun(t *testing.T, name string) *db.Run {
	records, err := csv.NewReader(strings.NewReader(sharedResult(t, name))).ReadAll()
	must(t, err)
	const firstStatistic = 9
	r := testruns.New(1, name, records[0][firstStatistic:]...)
	for _, record := range records {
		if record[0] != "Database" {
			testruns.Add(r, record[0], record[2], record[6], floats(t, record[firstStatistic:])...)
		}
	}
	return r
}

func TestCommitBlockMatchesReportFossil(t *testing.T) {
	for _, name := range []string{"wave32", "nosched", "llvm", "nongg"} {
		t.Run(name, func(t *testing.T) {
			block := regexp.MustCompile(`Totals from(.+\n)+`).FindString(sharedResult(t, "expected/"+name+".txt"))
			got, _ := report(t, radvRun(t, "radv-default.csv"), radvRun(t, "radv-"+name+".csv"), "commit")
			sameText(t, got, "fossil-db (Sienna Cichlid):\n"+block)
		})
	}
}

func TestExportHasFossilizeColumns(t *testing.T) {
	r := radvRun(t, "radv-default.csv")
	slices.Reverse(r.Statistics)
	var b strings.Builder
	must(t, Export(&b, r))
	got, _, _ := strings.Cut(b.String(), "\n")
	want, _, _ := strings.Cut(sharedResult(t, "radv-default.csv"), "\n")
	sameText(t, got, regexp.MustCompile(`[^,]*duration \(ns\),`).ReplaceAllString(want, ""))
}

func intelRun(t *testing.T, name string) *db.Run {
	log := sharedResult(t, name)
	r := testruns.New(1, name, "Instrs", "Loops", "Latency", "Spills", "Fills", "sends")
	shader := regexp.MustCompile(`(\S+) - (.+) shader: (\d+) inst, (\d+) loops, (\d+) cycles, (\d+):(\d+) spills:fills, (\d+) sends`)
	for _, m := range shader.FindAllStringSubmatch(log, -1) {
		testruns.Add(r, path.Dir(m[1]), path.Base(m[1]), m[2], floats(t, m[3:])...)
	}
	for _, m := range regexp.MustCompile(`took (\S+) seconds`).FindAllStringSubmatch(log, -1) {
		d, err := time.ParseDuration(m[1] + "s")
		must(t, err)
		r.CPUTime += d
	}
	return r
}

func TestShaderDBMatchesReportPy(t *testing.T) {
	got, _ := report(t, intelRun(t, "intel-before.log"), intelRun(t, "intel-after.log"), "shader-db")
	// Scheduling modes are Intel's own.
	sameText(t, got, regexp.MustCompile(` \(scheduled: .*\)`).ReplaceAllString(sharedResult(t, "expected/intel.txt"), ""))
}
