package reports_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports"
)

func TestSlowdownFailsTheGateOnlyIfAsked(t *testing.T) {
	d, err := db.Create(filepath.Join(t.TempDir(), "test.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()
	for _, work := range [][]float64{{100, 101, 99}, {120, 122, 119}, {121, 119, 120}} {
		r := &db.Run{
			Header:  db.Header{Name: "nightly", Started: time.Now(), Finished: time.Now()},
			Results: []db.Result{{Shader: db.Shader{App: "game", Name: "1", Stage: "fs"}}},
			Timings: []db.Timing{{Kind: db.AppTime, Name: "game", Seconds: work, Work: work}},
		}
		if err := errors.Join(d.Begin(r), d.Store(r)); err != nil {
			t.Fatal(err)
		}
	}
	for timeGate, want := range map[bool]string{false: "", true: "against the baseline: Compile time: SLOWER (+20.0%, p = 0.000)."} {
		night, err := reports.LoadNight(d, "nightly", 0)
		if err != nil {
			t.Fatal(err)
		}
		n, err := night.Review(reports.Gate{}, timeGate)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(n.Breaches, "\n"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
