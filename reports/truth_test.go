package reports

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/verdict"
	"github.com/shaderstat/shaderstat/reports/internal/testruns"
)

func wantText(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%.3000s", want, text)
		}
	}
}

// judge gives a run's shaders a verdict for each letter: right, wrong or not checked.
func judge(r *db.Run, letters string) {
	for i, letter := range letters {
		v := db.Verdict{Shader: r.Results[i].Shader, Verdict: verdict.Unchecked("too slow")}
		switch letter {
		case 'r':
			v.Verdict = verdict.Verdict{Status: verdict.Correct}
		case 'w':
			v.Verdict = verdict.Verdict{Status: verdict.Miscompiled, Output: "colour", Want: "1", Got: "2", Seed: 7, Pass: "sink"}
		}
		r.Verdicts = append(r.Verdicts, v)
	}
}

func TestHeadlineCountsMiscompilesOnEachSide(t *testing.T) {
	for _, c := range []struct{ before, after, headline string }{
		{"rrrr", "wrr-", "**Miscompiled: 1 of 3 checked shaders after, and 0 of 4 before. The change introduces 1.**"},
		{"wrrr", "rrrr", "**Was miscompiled: 1 of 4 checked shaders before, and 0 of 4 after. The change fixes 1.**"},
		{"wwr-", "rwww", "The change introduces 1, and fixes 1, and leaves 1 wrong. 1 shader had no check on the other side.**"},
		{"", "w", "**Miscompiled: 1 of 1 checked shader after; none was checked before.**"},
	} {
		before, after := manyRuns(9, func(int) string { return "game" })
		judge(before, c.before)
		judge(after, c.after)
		text, _ := report(t, before, after, "markdown")
		open, _, _ := strings.Cut(text, "<details>")
		wantText(t, open, c.headline, "change: ", "got:    2", "seed:   7", "pass:   sink")
		_, counts, _ := strings.Cut(strings.Trim(c.headline, "*"), ": ")
		text, _ = report(t, before, after, "table")
		wantText(t, text, counts)
	}
}

func TestHeadlineLeadsWithTheLargestChange(t *testing.T) {
	names := []string{"Instrs", "MaxWaves", "CodeSize", "Latency", "VGPRs", "Copies"}
	before, after := testruns.New(1, "a", names...), testruns.New(2, "b", names...)
	testruns.Add(before, "game", "x", "fs", 100, 100, 100, 100, 100, 100)
	testruns.Add(after, "game", "x", "fs", 99, 102, 97, 89, 101, 105)
	text, _ := report(t, before, after, "markdown")
	wantText(t, text, "** Better in Latency -11.00%, CodeSize -3.00%, MaxWaves +2.00% and 1 more. Worse in Copies +5.00%, VGPRs +1.00%.\n")
	text, _ = report(t, after, before, "markdown")
	wantText(t, text, "** Worse in Latency +12.36%, ")
}

func TestWaveSizeComesFirst(t *testing.T) {
	before, after := manyRuns(5, func(int) string { return "game" })
	after.Results[1].Wave, after.Results[2].Wave = 32, 32
	const notice = "The wave size changed: 2 shaders from 64 to 32. What counts waves, or is counted for a wave, does not compare: MaxWaves."
	text, _ := report(t, before, after, "markdown")
	wantText(t, text, "**Wave size changed: 5 of 5 shaders affected (100.00%).** Worse in Instrs +0.20%.\n\n- "+notice)
	_, notices := report(t, before, after, "fossil")
	wantText(t, notices[0], notice)
}

func TestReportSaysWhatItMeasured(t *testing.T) {
	before, after := manyRuns(2, func(int) string { return "game" })
	for i, r := range []*db.Run{before, after} {
		r.Config, r.Revision, r.Subject = "git:origin/HEAD", strings.Repeat(fmt.Sprint(i+1), 40), fmt.Sprint("Change ", i)
	}
	after.Driver, after.Definition = "radv Mesa 25.0.7", `{"rules":[{"name":"my.rules","text":"[early]\n(fmax a a) => a\n"}]}`
	for _, format := range []string{"table", "markdown", "html"} {
		text, _ := report(t, before, after, format)
		open, _, _ := strings.Cut(text, "<details")
		wantText(t, strings.ReplaceAll(open, "&gt;", ">"), "1111111111 Change 0", "2222222222 Change 1", "radv Mesa 25.0.7", "(fmax a a) => a")
	}
	text, _ := report(t, before, after, "markdown")
	wantText(t, text, "`git:111111111111` → `git:222222222222`", "compare --before git:111111111111 --after git:222222222222")
}

func TestExamplesAreTheExtremesOfEveryStatistic(t *testing.T) {
	names := []string{"Instrs", "MaxWaves", "Latency", "InvThroughput", "VGPRs"}
	before, after := testruns.New(1, "a", names...), testruns.New(2, "b", names...)
	for i := range 20 {
		testruns.Add(before, "game", fmt.Sprint(i), "fs", float64(100+i), 32, 10, 10, 32)
		testruns.Add(after, "game", fmt.Sprint(i), "fs", float64(90+i), 32, 9, 9, 32)
	}
	testruns.Add(before, "game", "large", "fs", 900, 32, 10, 10, 32)
	testruns.Add(after, "game", "large", "fs", 900, 24, 10, 10, 40)
	format, err := ParseFormat("markdown")
	must(t, err)
	format.Code = func(r *db.Run, shaders []db.Shader, _ bool) (listings []db.Listing, _ error) {
		for range shaders {
			listings = append(listings, db.Listing{Assembly: fmt.Sprintf("s_nop 0\nv_mov v%d, 0\nop_%s\n", r.ID, r.Config)})
		}
		return listings, nil
	}
	var b strings.Builder
	_, err = Compare(before, after).Write(&b, format)
	must(t, err)
	wantText(t, b.String(), "`game/large/fs`, the most hurt in MaxWaves, VGPRs: ", "Most hurt in VGPRs (1 of 1)",
		"`shaderstat diff 1 2 SHADER`", " s_nop 0\n!v_mov v2, 0\n-op_a\n+op_b\n", "A line marked ! ")
}
