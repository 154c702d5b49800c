package reports

import (
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

func TestLiveRunPairsWithCSVOfUnknownNames(t *testing.T) {
	live, file := newRun(1, "live", "Instrs"), newRun(0, "file", "Instrs")
	file.Origin = db.FromCSV
	add(live, "game", "01", db.StageOf("HW 0", 0x1), 10).Executable = "HW 0"
	add(file, "game", "01", db.StageOf("HW 0", 0), 12).Executable = "HW 0"
	sameText(t, judge(live, file, "lost,gained,Instrs>0"), "Instrs>0: 10 -> 12 (+20.00%)")
	sameText(t, judge(file, live, "lost,gained,Instrs<-1"), "Instrs<-1: 12 -> 10 (-16.67%)")
}

func TestEmptyRunPairsWithNothing(t *testing.T) {
	before, _ := awkwardRuns()
	killed := &db.Run{Header: db.Header{ID: 7}}
	sameText(t, judge(before, killed, "lost"), "error: no shader is in both runs: run 7 did not finish, so repeat its command")
}

func TestANVsSourceHashIsNotOurs(t *testing.T) {
	old, current := newRun(1, "old", "Instrs"), newRun(2, "current", "Instrs", compare.SourceHash)
	add(old, "game", "01", "simd8_fs", 10).Source[0] = 1
	add(current, "game", "01", "simd8_fs", 10, 77).Source[0] = 1
	sameText(t, judge(old, current, "edited"), "")

	var csv strings.Builder
	must(t, Export(&csv, current))
	if n := strings.Count(csv.String(), compare.SourceHash); n != 1 {
		t.Errorf("the export has %d columns of that name", n)
	}
}
