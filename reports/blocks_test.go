package reports

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/verdict"
	"github.com/shaderstat/shaderstat/reports/internal/testruns"
)

// These tests build rows that have the totals of two of Mesa's commits.

func TestFossilBlockOfDotReassociation(t *testing.T) {
	statistics := []struct {
		name                string
		before, helped, sum float64 // helped is the change of the helped shaders
		rest                string
	}{
		{"MaxWaves", 56964, 1414, 57298, "(+0.59%); split: +2.48%, -1.90%"},
		{"Instrs", 5973557, -3000, 5974122, "(+0.01%); split: -0.05%, +0.06%"},
		{"CodeSize", 31601192, -27000, 31587624, "(-0.04%); split: -0.09%, +0.04%"},
		{"VGPRs", 352592, -5224, 351704, "(-0.25%); split: -1.48%, +1.23%"},
		{"SpillSGPRs", 182, 0, 248, "(+36.26%)"},
		{"Latency", 72088175, -260000, 72253033, "(+0.23%); split: -0.36%, +0.59%"},
		{"InvThroughput", 14978160, -193000, 14798919, "(-1.20%); split: -1.29%, +0.09%"},
		{"VClause", 100994, -3084, 98645, "(-2.33%); split: -3.05%, +0.73%"},
		{"SClause", 278206, -1500, 276820, "(-0.50%); split: -0.54%, +0.04%"},
		{"Copies", 200264, -2345, 199556, "(-0.35%); split: -1.17%, +0.82%"},
		{"Branches", 86410, -486, 85930, "(-0.56%); split: -0.56%, +0.01%"},
		{"PreSGPRs", 207355, -5, 207759, "(+0.19%); split: -0.00%, +0.20%"},
		{"PreVGPRs", 314646, -4260, 310911, "(-1.19%); split: -1.35%, +0.17%"},
	}
	names, want := []string{"Hash"}, "fossil-db (Sienna Cichlid):\nTotals from 4317 (2.88% of 149839) affected shaders:\n"
	// One shader is helped and one is hurt, and the others differ only by their hash.
	helpedBefore, helpedAfter, hurtBefore, hurtAfter := []float64{0}, []float64{1}, []float64{0}, []float64{1}
	for _, s := range statistics {
		names, want = append(names, s.name), want+fmt.Sprintf("%s: %.0f -> %.0f %s\n", s.name, s.before, s.sum, s.rest)
		half := float64(int(s.before) / 2)
		helpedBefore, helpedAfter = append(helpedBefore, half), append(helpedAfter, half+s.helped)
		hurtBefore, hurtAfter = append(hurtBefore, s.before-half), append(hurtAfter, s.sum-half-s.helped)
	}
	before, after := testruns.New(1, "a", names...), testruns.New(2, "b", names...)
	pair := func(b, a []float64) {
		testruns.Add(before, "game", fmt.Sprint(before.Shaders), "fs", b...)
		testruns.Add(after, "game", fmt.Sprint(after.Shaders), "fs", a...)
	}
	pair(helpedBefore, helpedAfter)
	pair(hurtBefore, hurtAfter)
	for before.Shaders < 4317 {
		pair([]float64{0}, []float64{1})
	}
	for before.Shaders < 149839 {
		pair([]float64{0, 32, 100}, []float64{0, 32, 100})
	}
	got, _ := report(t, before, after, "commit")
	sameText(t, got, want)
}

func TestShaderDBBlockOfPhis(t *testing.T) {
	before, after := testruns.New(1, "a", "Instrs", "Spills"), testruns.New(2, "b", "Instrs", "Spills")
	// rows adds n shaders with the given totals, of which all but one change by step.
	rows := func(statistic, n int, b, a, step float64) {
		for i := range n {
			values := [2][2]float64{}
			values[0][statistic], values[1][statistic] = 10, 10+step
			if i == 0 {
				values[0][statistic], values[1][statistic] = b-10*float64(n-1), a-(10+step)*float64(n-1)
			}
			testruns.Add(before, "game", fmt.Sprint(before.Shaders), "fs", values[0][:]...)
			testruns.Add(after, "game", fmt.Sprint(after.Shaders), "fs", values[1][:]...)
		}
	}
	rows(0, 581, 1153797-740, 959239-814, -1)
	rows(0, 74, 740, 814, +1)
	rows(0, 1, 13219105-1153797, 13219105-1153797, 0)
	rows(1, 351, 53364, 24547, -1)
	rows(1, 1, 57947-53364, 57947-53364, 0)
	got, _ := report(t, before, after, "shader-db")
	for _, want := range []string{
		"total instructions in shared programs: 13219105 -> 13024547 (-1.47%)\ninstructions in affected programs: 1153797 -> 959239 (-16.86%)\nhelped: 581\nHURT: 74\n",
		"total spills in shared programs: 57947 -> 29130 (-49.73%)\nspills in affected programs: 53364 -> 24547 (-54.00%)\nhelped: 351\nHURT: 0\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the report lacks\n%s", want)
		}
	}
}

func TestMiscompileHeadsEveryFormat(t *testing.T) {
	before, after := testruns.Awkward()
	before.Verdicts = []db.Verdict{{
		Shader: before.Results[0].Shader, Command: "shaderstat verify --seed 7",
		Verdict: verdict.Verdict{Status: verdict.Miscompiled, Output: "colour 0.x", Lane: 3, Want: "1", Got: "2",
			Seed: 7, Pass: "algebraic", Rules: []string{"wrong"}},
	}}
	for _, f := range formats {
		text, _ := report(t, before, after, f.name)
		const want = "MISCOMPILED before (dot=any): bloom/a/fs\n  change: unknown: the shader was not checked on the other side\n" +
			"  output: colour 0.x, lane 3\n  want:   1\n  got:    2\n" +
			"  seed:   7\n  pass:   algebraic\n  rules:  wrong\n  repeat: shaderstat verify --seed 7"
		var ok bool
		switch f.name {
		case "markdown":
			ok = strings.HasPrefix(text, "**Was miscompiled: ") && strings.Contains(text, want)
		case "html":
			ok = strings.Contains(text, "<h1>Was miscompiled: ") && strings.Contains(text, want)
		case "json":
			ok = strings.Contains(text, `"miscompiles":[{"app":"bloom","name":"a","stage":"fs","side":"before"`)
		default:
			ok = strings.HasPrefix(text, want)
		}
		if !ok {
			t.Errorf("%s:\n%s", f.name, text)
		}
	}
}
