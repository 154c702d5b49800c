package db

import (
	"fmt"
	"testing"

	"github.com/shaderstat/shaderstat/internal/verdict"
)

func TestPruneSparesWhatASeriesNeeds(t *testing.T) {
	d := create(t)
	newcomer, wrong, fixed := Shader{"c", "new", "fs"}, Shader{"b", "x", "cs"}, sample("").Results[0].Shader
	for night := 1; night <= 9; night++ {
		r := sample("nightly")
		if night >= 3 {
			r.Results = append(r.Results, Result{Shader: newcomer, Values: []Value{ValueOf(float64(night))}})
		}
		r.Verdicts = map[int][]Verdict{
			1: {{Shader: fixed, Verdict: verdict.Verdict{Status: verdict.Miscompiled}}},
			4: {{Shader: wrong, Verdict: verdict.Verdict{Status: verdict.Miscompiled}}},
			5: {{Shader: wrong, Verdict: verdict.Verdict{Status: verdict.Miscompiled}}},
			6: {{Shader: fixed, Verdict: verdict.Verdict{Status: verdict.Correct}}},
			7: {{Shader: wrong, Verdict: verdict.Verdict{Status: verdict.NotChecked}}},
		}[night]
		save(t, d, r)
	}
	expired, err := d.Expired(Retention{Latest: 1}, noon)
	must(t, err)
	must(t, d.Prune(expired))
	if len(expired) != 3 {
		t.Errorf("got %+v, want runs 2, 4 and 7", expired)
	}

	ref, err := d.Reference("nightly", 0)
	must(t, err)
	firsts, err := d.FirstResults(ref)
	must(t, err)
	got := fmt.Sprint(ref.Baseline.ID, ref.Previous.ID, ref.Miscompiles, len(firsts), firsts[0].Results[0].Value(0).Float())
	if want := "1 8 [{b/x/cs 5}] 1 3"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMergeBringsLaterVerdicts(t *testing.T) {
	d, other, r := create(t), create(t), sample("a")
	save(t, other, r)
	for _, status := range []verdict.Status{verdict.NotChecked, verdict.Correct, verdict.Miscompiled} {
		r.Verdicts = []Verdict{{Shader: r.Results[0].Shader, Verdict: verdict.Verdict{Status: status}}}
		must(t, other.StoreVerdicts(r))
		_, err := d.Merge(other)
		must(t, err)
		if got := load(t, d, "a").Verdicts; len(got) != 1 || got[0].Status != status {
			t.Errorf("got %+v, want %s", got, status)
		}
	}
}
