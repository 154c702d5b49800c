package reports_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/testenv"
	"github.com/shaderstat/shaderstat/reports"
)

// threeNights returns a history with a step, in an app with a hostile name.
func threeNights(t *testing.T) *reports.History {
	d, err := db.Create(filepath.Join(t.TempDir(), "test.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()
	instrs, _ := db.Describe("Instrs")
	for i, n := range []float64{100, 100, 110} {
		day := time.Date(2026, 3, 1+i, 12, 0, 0, 0, time.UTC)
		r := &db.Run{
			Header:     db.Header{Name: "nightly", Started: day, Finished: day, Revision: fmt.Sprint("rev", i)},
			Statistics: []db.Statistic{instrs},
			Results:    []db.Result{{Shader: db.Shader{App: "</script><img src=x>", Name: "a", Stage: "fs"}, Values: []db.Value{db.ValueOf(n)}}},
		}
		if err := d.Begin(r); err != nil {
			t.Fatal(err)
		}
		if err := d.Store(r); err != nil {
			t.Fatal(err)
		}
	}
	h, err := reports.Follow(d, reports.Window{Series: "nightly", Last: 30, Threshold: 0.5})
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func TestDashboardInChromium(t *testing.T) {
	_, missing := exec.LookPath("chromium")
	testenv.Require(t, missing)
	h, dir := threeNights(t), t.TempDir()
	h.Link = func(run int64) string { return map[int64]string{3: "run-3.html"}[run] }
	var page bytes.Buffer
	if err := h.Write(&page, "html"); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "index.html")
	if err := os.WriteFile(path, page.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
		"--user-data-dir="+dir, "--dump-dom", "file://"+path).Output()
	if err != nil {
		t.Fatal(err)
	}
	dom := string(out)
	for _, want := range []string{
		`<a href="#run-2" tabindex="-1"><title>Run 2`, `<section id="run-2">`, `<a href="run-3.html" tabindex="0"><title>Run 3`,
		"<code>rev1..rev2</code>", "+10.00%", "<option>App &lt;/script&gt;&lt;img src=x&gt;</option>",
	} {
		if !strings.Contains(dom, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
	if strings.Contains(dom, "<img") {
		t.Error("an app's name became markup")
	}
}
