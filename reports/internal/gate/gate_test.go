package gate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
	"github.com/shaderstat/shaderstat/reports/internal/gate"
	"github.com/shaderstat/shaderstat/reports/internal/layout"
	"github.com/shaderstat/shaderstat/reports/internal/testruns"
)

// judge returns the breaches as a report words them, or the error.
func judge(before, after *db.Run, text string) string {
	limits, err := gate.Parse(text)
	var breaches []gate.Breach
	if err == nil {
		breaches, err = gate.Check(compare.New(before, after), limits)
	}
	if err != nil {
		return "error: " + err.Error()
	}
	var lines []string
	for _, b := range breaches {
		lines = append(lines, layout.Breach(b))
	}
	return strings.Join(lines, "\n")
}

func expect(t *testing.T, before, after *db.Run, limits, want string) {
	t.Helper()
	if got := judge(before, after, limits); got != want {
		t.Errorf("%s:\ngot  %s\nwant %s", limits, got, want)
	}
}

func TestGate(t *testing.T) {
	before, after := testruns.Awkward()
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
		expect(t, before, after, limits, want)
	}
	for _, limits := range []string{"", "Instrs", "Instr>1", "Instrs>0,5%", "Instrs>-1", "MaxWaves<1", "Instrs>=1", "shader:lost", "Hash>0", "@absent"} {
		if got := judge(before, after, limits); !strings.HasPrefix(got, "error: ") {
			t.Errorf("%q is accepted: %s", limits, got)
		}
	}
}

func TestGateDoesNotHoldForWantOfResults(t *testing.T) {
	before, after := testruns.Awkward()
	broken := testruns.New(2, "broken", "Instrs")
	broken.Results = []db.Result{{Shader: before.Results[0].Shader, Failure: &db.Failure{Kind: "crash"}}}
	expect(t, before, broken, "Instrs>5%", "Instrs>5%: cannot be judged, since no shader compiled on both sides")
	after.Finished = time.Time{}
	expect(t, before, after, "Instrs>5%", "Instrs>5%: cannot be judged, since a run is unfinished")
}

func TestGateFile(t *testing.T) {
	before, after := testruns.Awkward()
	path := filepath.Join(t.TempDir(), "gate.txt")
	for text, want := range map[string]string{
		"\ufeff# limits\r\nLDS > 0, Instrs\u00a0> 1 % # strict\r\n": "Instrs > 1 % (" + path + ":2): 1000 -> 1020 (+2.00%)",
		"lost\nInstrs=3\n": "error: gate file " + path + ": line 2",
	} {
		err := os.WriteFile(path, []byte(text), 0o666)
		if got := judge(before, after, "@"+path); err != nil || !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s, %v", text, got, err)
		}
	}
}

// FuzzGate requires that a run keeps every limit against itself, and that judging
// two runs by any limits ends well.
func FuzzGate(f *testing.F) {
	f.Add("Instrs>0.5%, app:LDS<-8\nshader:MaxWaves > 0,lost,app:failed>.1%")
	before, after := testruns.Awkward()
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "@") {
			t.Skip("it names a file")
		}
		limits, err := gate.Parse(text)
		if passed := gate.Exceeded(compare.New(before, before), limits); len(passed) > 0 {
			t.Errorf("a run passes %+v against itself", passed)
		}
		if got := judge(before, after, text); err != nil && got != "error: "+err.Error() {
			t.Errorf("got %q after the error %v", got, err)
		}
	})
}
