package compare

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/testruns"
)

func names(pairs []Pair) string {
	var all []string
	for _, p := range pairs {
		all = append(all, p.Shader().Name)
	}
	return strings.Join(all, " ")
}

func TestShadersAreClassified(t *testing.T) {
	c := New(testruns.Awkward())
	for class, test := range map[string][2]string{
		"affected": {names(c.Affected), "a b c"},
		"lost":     {names(c.Lost), "crashes removed"},
		"gained":   {names(c.Gained), "added fixed"},
		"failed":   {names(c.NewFailures), "crashes"},
		"edited":   {names(c.Edited), "c"},
		"sampled":  {names(c.Choose(Sample{1, Percentage})), "b a c"},
	} {
		if test[0] != test[1] {
			t.Errorf("the %s are %q, want %q", class, test[0], test[1])
		}
	}
}

func TestTotalsAreOfSharedShaders(t *testing.T) {
	c := New(testruns.Awkward())
	for name, want := range map[string]Total{
		"Instrs":   {Shaders: 4, All: Change{1000, 1020}, Affected: Change{350, 370}, Helped: Part{1, -10}, Hurt: Part{1, 30}},
		"MaxWaves": {Shaders: 4, All: Change{116, 120}, Affected: Change{84, 88}, Helped: Part{1, 12}, Hurt: Part{1, -8}},
	} {
		if got := c.All.Totals[c.Find(name)]; got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
	if m := c.Measure(c.Find("Instrs"), false); m.Shared != (Change{800, 790}) {
		t.Errorf("without the shader whose loops changed, the total is %v", m.Shared)
	}
}

func TestConfidence(t *testing.T) {
	// The mean is 2.5, its standard error 0.6455, and t with 3 degrees of freedom 3.182.
	if got := fmt.Sprintf("%.3f", confidence([]float64{1, 2, 3, 4})); got != "{0.446 4.554}" {
		t.Errorf("got %s", got)
	}
}

func TestLiveRunPairsWithCSVOfUnknownNames(t *testing.T) {
	live, file := testruns.New(1, "live", "Instrs"), testruns.New(0, "file", "Instrs")
	file.Origin = db.FromCSV
	testruns.Add(live, "game", "01", db.StageOf("HW 0", 0x1), 10).Executable = "HW 0"
	testruns.Add(file, "game", "01", db.StageOf("HW 0", 0), 12).Executable = "HW 0"
	if New(Align(live, file)).All.Affected != 1 || New(Align(file, live)).All.Affected != 1 {
		t.Error("the shader is not paired both ways round")
	}
}

func TestEmptyRunPairsWithNothing(t *testing.T) {
	before, _ := testruns.Awkward()
	err := New(before, &db.Run{Header: db.Header{ID: 7}}).CheckPaired()
	if fmt.Sprint(err) != "no shader is in both runs: run 7 did not finish, so repeat its command" {
		t.Errorf("got %v", err)
	}
}

func TestANVsSourceHashIsNotOurs(t *testing.T) {
	old, current := testruns.New(1, "old", "Instrs"), testruns.New(2, "current", "Instrs", SourceHash)
	testruns.Add(old, "game", "01", "simd8_fs", 10).Source[0] = 1
	testruns.Add(current, "game", "01", "simd8_fs", 10, 77).Source[0] = 1
	if c := New(old, current); c.KnownSources != 1 || len(c.Edited) > 0 {
		t.Errorf("%d sources are known, and %q edited", c.KnownSources, names(c.Edited))
	}
}
