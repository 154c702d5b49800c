package reports

import (
	"slices"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/verdict"
	"github.com/shaderstat/shaderstat/reports/internal/testruns"
)

// threeRuns are a base, a commit that changes the shader a, and one that changes b.
func threeRuns() (runs []*db.Run) {
	for i, instrs := range [][2]float64{{100, 100}, {90, 100}, {90, 120}} {
		r := testruns.New(int64(i+1), "default", "Instrs")
		testruns.Add(r, "game", "a", "fs", instrs[0])
		testruns.Add(r, "game", "b", "fs", instrs[1])
		runs = append(runs, r)
	}
	return runs
}

func seriesOf(t *testing.T, runs []*db.Run) *Series {
	commits := []Commit{{Hash: "first", Subject: "a | b\x1b[2J", Runs: runs[1:2]}, {Hash: "second", Runs: runs[2:]}}
	s, err := CompareCommits([]string{""}, runs[:1], commits, Selection{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestSeriesWantsVerdictsOnEachCommitsChanges(t *testing.T) {
	runs := threeRuns()
	changed := seriesOf(t, runs).Changed(runs[1])
	if !slices.Equal(changed, runs[1].Names()) {
		t.Errorf("between two commits, the changed shaders are %v", changed)
	}
	for _, r := range runs[1:] {
		r.Verdicts = []db.Verdict{{Shader: r.Results[0].Shader, Verdict: verdict.Verdict{Status: verdict.Correct}}}
	}
	err := seriesOf(t, runs).Check((*Comparison).CheckVerified)
	if err == nil || err.Error() != "second: --verify: 1 shader changed, and none could be checked" {
		t.Errorf("with no verdict on b, got %v", err)
	}
}

func TestSeriesShowsAMiscompileInEveryFormat(t *testing.T) {
	runs := threeRuns()
	runs[1].Verdicts = []db.Verdict{{Shader: runs[1].Results[0].Shader, Verdict: verdict.Verdict{Status: verdict.Miscompiled}}}
	s := seriesOf(t, runs)
	err := s.CheckMiscompiles()
	if err == nil || err.Error() != "first: 1 shader miscompiled" {
		t.Errorf("got %v", err)
	}
	for _, name := range FormatNames() {
		format, _ := ParseFormat(name)
		var b strings.Builder
		_, err := s.Write(&b, format)
		text := b.String()
		if name == "markdown" && !strings.Contains(text, "| MISCOMPILED |  |\n| `second` | miscompiled before |  |\n| Total | 2/2 | +5.00% worse |") {
			t.Errorf("the table has the statistics of wrong code:\n%s", text)
		}
		shown := strings.Contains(text, "MISCOMPILED after (default): game/a/fs") || strings.Contains(text, `"miscompiles":[{"app":"game"`)
		if err != nil || !shown || strings.Contains(text, "\x1b") {
			t.Errorf("%s gives %v and:\n%s", name, err, text)
		}
	}
}

func TestSeriesPageIsAccessible(t *testing.T) {
	runs := threeRuns()
	runs[1].Verdicts = []db.Verdict{{Shader: runs[1].Results[0].Shader, Verdict: verdict.Verdict{Status: verdict.Miscompiled}}}
	format, err := ParseFormat("html")
	must(t, err)
	var page strings.Builder
	_, err = seriesOf(t, runs).Write(&page, format)
	must(t, err)
	b := openPage(t, page.String())
	b.want(`document.querySelector("iframe").contentDocument.querySelectorAll("h1").length`, "1")
	b.audit()
}

func TestSeriesDoesNotJudgeWhatAWaveSizeChanges(t *testing.T) {
	var runs []*db.Run
	for i, wave := range []int{64, 32, 32} {
		r := testruns.New(int64(i+1), "default", "Instrs", "VGPRs")
		testruns.Add(r, "game", "a", "fs", float64(100+i), float64(100+10*i))
		r.Results[0].Wave = wave
		runs = append(runs, r)
	}
	format, err := ParseFormat("markdown")
	must(t, err)
	var text strings.Builder
	_, err = seriesOf(t, runs).Write(&text, format)
	must(t, err)
	wantText(t, text.String(), "| +0.99% worse | +9.09% worse |", "| Total | 1/1, wave size changed | +2.00% worse | +20.00% |")
}
