package trend

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/db"
)

// night returns a run whose shaders are each an app, named by its position.
func night(instrs ...float64) *db.Run {
	s, _ := db.Describe("Instrs")
	r := &db.Run{Statistics: []db.Statistic{s}}
	for i, n := range instrs {
		r.Results = append(r.Results, db.Result{Shader: db.Shader{App: fmt.Sprint("app", i)}, Values: []db.Value{db.ValueOf(n)}})
	}
	return r
}

func follow(t *testing.T, runs ...*db.Run) (h *History, findings string) {
	h, err := New(func(yield func(*db.Run, error) bool) {
		for _, r := range runs {
			yield(r, nil)
		}
	}, 0.005)
	if err != nil {
		t.Fatal(err)
	}
	var list []string
	for _, f := range h.Findings {
		list = append(list, strings.TrimSpace(fmt.Sprintf("%s %d-%d worse=%v %s", f.Kind, f.From, f.To, f.Worse, f.App+f.Pass)))
	}
	return h, strings.Join(list, "; ")
}

func TestFindings(t *testing.T) {
	for name, c := range map[string]struct {
		runs             []*db.Run
		levels, findings string
	}{
		"one run":           {[]*db.Run{night(7)}, "[7]", ""},
		"growing corpus":    {[]*db.Run{night(100), night(100, 900), night(100, 900, 500)}, "[1500 1500 1500]", ""},
		"shrinking corpus":  {[]*db.Run{night(100, 900), night(100)}, "[100 100]", ""},
		"step under growth": {[]*db.Run{night(100), night(110, 990)}, "[1000 1100]", "step 0-1 worse=true"},
		"from zero":         {[]*db.Run{night(0), night(4), night(0)}, "[0 4 0]", "step 1-2 worse=false; step 0-1 worse=true"},
		"wobble":            {[]*db.Run{night(1000), night(1003), night(1000), night(1003)}, "[1000 1003 1000 1003]", ""},
		"drift, then step": {
			[]*db.Run{night(1000), night(1000), night(1002), night(1004), night(1006), night(1006), night(900)},
			"[1000 1000 1002 1004 1006 1006 900]", "step 5-6 worse=false; drift 1-4 worse=true",
		},
		"small app": {[]*db.Run{night(10000, 100), night(10000, 110)}, "[10100 10110]", "step 0-1 worse=true app1"},
	} {
		h, findings := follow(t, c.runs...)
		if levels := fmt.Sprintf("%.0f", h.Lines[0].Levels); levels != c.levels || findings != c.findings {
			t.Errorf("%s: got %s and %q, want %s and %q", name, levels, findings, c.levels, c.findings)
		}
	}
}

// timedNight generates five repeats of 8 apps and 30 passes. The night shares a
// bias of 1.5%, each repeat another of 2%, and each part has 5% of its own.
func timedNight(random *rand.Rand, slowdown float64) *db.Run {
	r, noise := night(1), func(size float64) float64 { return math.Exp(size * random.NormFloat64()) }
	for i := range 38 {
		t := db.Timing{Kind: db.PassTime, Name: fmt.Sprint("part", i)}
		if i < 8 {
			t.Kind = db.AppTime
		}
		r.Timings = append(r.Timings, t)
	}
	bias := slowdown * noise(0.015)
	for range 5 {
		repeat := bias * noise(0.02)
		for i := range r.Timings {
			t, work := &r.Timings[i], repeat*noise(0.05)
			t.Work, t.Seconds = append(t.Work, work), append(t.Seconds, work*noise(0.3))
		}
	}
	return r
}

func TestCompileTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var runs, creeping []*db.Run
	for i := range 20 {
		runs, creeping = append(runs, timedNight(random, 1)), append(creeping, timedNight(random, 1+0.01*float64(i)))
	}
	if _, findings := follow(t, runs...); findings != "" {
		t.Errorf("an unchanged compiler has %s", findings)
	}
	h, findings := follow(t, append(runs, night(1), timedNight(random, 1.2))...)
	if !strings.HasPrefix(findings, "step 19-21 worse=true") || h.Runs[21].Affected != 0 {
		t.Errorf("a slowdown of 20%% has %q, and %d affected shaders", findings, h.Runs[21].Affected)
	}
	if _, findings := follow(t, creeping...); !strings.HasPrefix(findings, "drift 0-19 worse=true") {
		t.Errorf("a slowdown of 1%% a night has %q", findings)
	}
}

func TestTimeNeedsTheSameShadersAndRepeats(t *testing.T) {
	app := func(name string, inputs int64, work ...float64) db.Timing {
		return db.Timing{Kind: db.AppTime, Name: name, Inputs: inputs, Seconds: work, Work: work}
	}
	c := CompareTimes([]db.Timing{app("same", 1, 1, 1, 1), app("grown", 2, 1, 1, 1)}, []db.Timing{app("same", 1, 1, 1, 1), app("grown", 3, 9, 9, 9)})
	if len(c) != 2 || c[0].Ratio != 1 || c[0].Flagged {
		t.Errorf("with an app that grew: %+v", c)
	}
	c = CompareTimes([]db.Timing{app("a", 1, 1)}, []db.Timing{app("a", 1, 2)})
	if c[0].Flagged || math.Abs(c[0].Ratio-2) > 1e-9 {
		t.Errorf("with one repeat: %+v", c)
	}
}
