package reports

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shaderstat/shaderstat/db"
)

func judge(before, after *db.Run, limits string) string {
	g, err := ParseGate(limits)
	var breaches []string
	if err == nil {
		breaches, err = Compare(before, after).Judge(g)
	}
	if err != nil {
		return "error: " + err.Error()
	}
	return strings.Join(breaches, "\n")
}

func TestGate(t *testing.T) {
	before, after := awkwardRuns()
	for limits, want := range map[string]string{
		"Instrs>2%,Instrs>20,MaxWaves>0,LDS>0,Copies>0,lost>2,app:instrs>7%": "",

		"Instrs>1.9%":        "Instrs>1.9%: 1000 -> 1020 (+2.00%)",
		"SpillVGPRs>1000%":   "SpillVGPRs>1000%: 0 -> 4 (+inf%)",
		"LDS<-50%":           "LDS<-50%: 1024 -> 0 (-100.00%)",
		"app:Instrs>6%":      "app:Instrs>6%: bloom 300 -> 320 (+6.67%)",
		"shader:MaxWaves>0":  "shader:MaxWaves>0: bloom/a/fs 32 -> 24 (-25.00%)",
		"shader:Stalls>10%":  "shader:Stalls>10%: bloom/a/fs 0.1 -> 0.2 (+100.00%), bloom/b/fs 0.2 -> 0.25 (+25.00%)",
		"Novel>0":            "Novel>0: cannot be judged, since bloom/a/fs has it on one side only",
		"lost":               "lost: 2 shaders, such as bloom/crashes/fs",
		"failed, edited":     "failed: 1 shader, such as bloom/crashes/fs\nedited: 1 shader, such as hash-only/c/cs",
		"app:affected > 50%": "app:affected > 50%: hash-only 1 shader",
	} {
		if got := judge(before, after, limits); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", limits, got, want)
		}
	}
	for _, limits := range []string{"", "Instrs", "Instr>1", "Instrs>0,5%", "Instrs>-1", "MaxWaves<1", "Instrs>=1", "shader:lost", "Hash>0", "@absent"} {
		if got := judge(before, after, limits); !strings.HasPrefix(got, "error: ") {
			t.Errorf("%q is accepted: %s", limits, got)
		}
	}
}

func TestGateDoesNotHoldForWantOfResults(t *testing.T) {
	before, after := awkwardRuns()
	broken := newRun(2, "broken", "Instrs")
	broken.Results = []db.Result{{Shader: before.Results[0].Shader, Failure: &db.Failure{Kind: "crash"}}}
	sameText(t, judge(before, broken, "Instrs>5%"), "Instrs>5%: cannot be judged, since no shader compiled on both sides")
	after.Finished = time.Time{}
	sameText(t, judge(before, after, "Instrs>5%"), "Instrs>5%: cannot be judged, since a run is unfinished")
}

func TestGateFile(t *testing.T) {
	before, after := awkwardRuns()
	path := filepath.Join(t.TempDir(), "gate.txt")
	must(t, os.WriteFile(path, []byte("\ufeff# limits\r\nLDS > 0, Instrs\u00a0> 1 % # strict\r\n"), 0o666))
	sameText(t, judge(before, after, "@"+path), "Instrs > 1 % ("+path+":2): 1000 -> 1020 (+2.00%)")
	must(t, os.WriteFile(path, []byte("lost\nInstrs=3\n"), 0o666))
	if got := judge(before, after, "@"+path); !strings.Contains(got, path+": line 2") {
		t.Errorf("the error does not name the line: %s", got)
	}
}
