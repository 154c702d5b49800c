package reports

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/testruns"
)

const hostileApp = "</script><img src=x>"

// A nightlyJob publishes nights in a folder.
type nightlyJob struct {
	*testing.T
	db   *db.DB
	dir  string
	gate Gate
	day  time.Time
}

func newNightlyJob(t *testing.T) *nightlyJob {
	j := &nightlyJob{T: t, dir: t.TempDir(), day: time.Date(2026, 3, 1, 23, 0, 0, 0, time.FixedZone("", -5*3600))}
	var err error
	j.db, err = db.Create(filepath.Join(t.TempDir(), "test.db"))
	must(t, err)
	t.Cleanup(func() { j.db.Close() })
	j.gate, err = ParseGate("Instrs>1%")
	must(t, err)
	return j
}

// threeNights ends with one that loses a shader, miscompiles one, and makes an app worse.
func threeNights(t *testing.T) *nightlyJob {
	j := newNightlyJob(t)
	for _, size := range []float64{100, 100, 120} {
		j.night("nightly", size)
	}
	return j
}

func (j *nightlyJob) night(series string, size float64) {
	r := testruns.New(0, "default", "Instrs", "VGPRs", "Latency")
	testruns.Add(r, hostileApp, "a", "fs", size, size, size)
	testruns.Add(r, "steady", "b", "fs", 100, 100, 100)
	if size == 100 {
		testruns.Add(r, "steady", "c", "fs", 100, 100, 100)
	} else {
		judge(r, "w")
	}
	j.publish(series, r)
}

func (j *nightlyJob) publish(series string, r *db.Run) {
	r.Name, r.Started, r.Revision, r.Subject = series, j.day, fmt.Sprint("rev", j.day.Day()), "Sink <b>loads"
	j.day = j.day.AddDate(0, 0, 1)
	must(j, j.db.Begin(r))
	must(j, j.db.Store(r))
	must(j, j.db.StoreVerdicts(r))
	night, err := LoadNight(j.db, series, 0)
	must(j, err)
	review, err := night.Review(j.gate, false)
	must(j, err)
	trends, err := Follow(j.db, Window{series, 30, 0.5})
	must(j, err)
	must(j, Site(j.dir).Publish(review, trends, nil))
}

func (j *nightlyJob) miss(series string) {
	must(j, j.db.StoreMissedNight(series, j.day, "git:main", "the build failed:\n<img src=y>.go:1: syntax error"))
	must(j, Site(j.dir).Refresh(j.db, Window{series, 30, 0.5}, j.gate, false))
	j.day = j.day.AddDate(0, 0, 1)
}

func (j *nightlyJob) read(name string) string {
	text, err := os.ReadFile(filepath.Join(j.dir, name))
	must(j, err)
	return string(text)
}

func TestDashboardSaysWhatIsWrong(t *testing.T) {
	j := threeNights(t)
	wantText(t, j.read("index.md"), "from 2026-03-02 to 2026-03-04 (UTC)",
		"**The latest night failed.** Run 3 (2026-03-04 04:00 UTC, `rev3`): `Sink <b>loads`.",
		"against the baseline: Instrs>1%: 200 -> 220", "](run-3.md): Miscompiled: ", "](run-3-baseline.md)",
		"Miscompiled:\n\n- `"+hostileApp+"/a/fs`", "Lost:\n\n- `steady/c/fs`", "1 of 1 affected, Instrs +20.00%",
		"| 2 to 3 | `rev2..rev3` | step | `Instrs` | all | WORSE | +10.00% | 2 worse |")
	if n := strings.Count(j.read("index.md"), "| step |"); n != 1 {
		t.Errorf("one cause has %d rows", n)
	}
	wantText(t, j.read("run-3-baseline.html"), "Run 3 (2026-03-04 04:00 UTC, rev3) of nightly against the baseline, 1 (2026-03-02 04:00 UTC, rev1)")

	j.miss("nightly")
	j.miss("nightly")
	wantText(t, j.read("index.md"), "**The latest night did not build or run.** On 2026-03-06", "2 nights since 2026-03-05", "syntax error", "](run-3.md)")
	j.night("nightly", 100)
	wantText(t, j.read("index.md"), "**The latest night failed.** Run 4 ", "miscompiled earlier")
}

func TestDashboardNamesAnAppsLargestGainAndLoss(t *testing.T) {
	before := testruns.New(1, "default", "Instrs", "VGPRs", "Copies", "Branches", "Latency")
	after := testruns.New(2, "default", "Instrs", "VGPRs", "Copies", "Branches", "Latency")
	testruns.Add(before, "game", "a", "fs", 100, 100, 100, 100, 100)
	testruns.Add(after, "game", "a", "fs", 101, 102, 103, 104, 50)
	j := newNightlyJob(t)
	j.publish("nightly", before)
	j.publish("nightly", after)
	wantText(t, j.read("index.md"), "1 of 1 affected, Instrs +1.00%, Branches +4.00%, Latency -50.00%")
}

func TestAMergedOutageThatIsOverIsNoVerdict(t *testing.T) {
	old, j := newNightlyJob(t), newNightlyJob(t)
	old.night("nightly", 100)
	old.miss("nightly")
	j.day = old.day
	j.night("nightly", 100)
	_, err := j.db.Merge(old.db)
	must(t, err)
	must(t, Site(j.dir).Refresh(j.db, Window{"nightly", 30, 0.5}, j.gate, false))
	wantText(t, j.read("index.md"), "**The latest night passed.** Run 1 ")
	wantText(t, j.read("index.html"), "syntax error")
}

func TestSeriesShareAFolder(t *testing.T) {
	j := threeNights(t)
	j.night("../wave 32", 100)
	j.miss("broken")
	wantText(t, j.read("index.md"), "(series-nightly.md) | The latest night failed",
		"(series-_2e_2e_2fwave_2032.md) | The latest night passed", "(series-broken.md) | The latest night did not build")
	wantText(t, j.read("series-nightly.html"), "<h2>The latest night failed</h2>")
	wantText(t, j.read("series-broken.html"), "&lt;img src=y&gt;.go:1: syntax error")

	b := openFile(t, filepath.Join(j.dir, "index.html"))
	b.press(`a[href*="wave"]`, kb.Enter)
	b.want(`document.title`, "../wave 32: The latest night passed")
	b.travel(-1)
	b.want(`document.querySelectorAll(".failed").length`, "2")
	b.audit()
}

func TestDashboardInBrowser(t *testing.T) {
	j := threeNights(t)
	j.miss("nightly")
	b := openFile(t, filepath.Join(j.dir, "index.html"))
	b.want(`[...document.querySelectorAll("#findings li strong")].map((e) => e.textContent)`, "Instrs +10.00% in all: worse")
	b.want(`document.querySelector("#runs h3").textContent`, "No run, 2026-03-05")
	b.want(`document.images.length`, "0")

	const view = `[byId("view").value, document.querySelector("figcaption span")?.textContent]`
	b.press("#view", kb.ArrowDown)
	b.want(view, "Instrs by app,"+hostileApp)
	b.press("", kb.Tab+kb.ArrowLeft)
	b.want(`document.querySelector(".reading").textContent`, "Run 2, 2026-03-03 rev2: 100, 0%")
	b.press("", kb.Enter)
	b.want(`location.pathname.split("/").at(-1)`, "run-2.html")
	b.travel(-1)
	b.want(view, "Instrs by app,"+hostileApp)
	b.travel(-1)
	b.want(view, "All shaders,Instrs")

	for link, want := range map[string]string{"app=": "shaders," + hostileApp, "lost": "lost-from-the,", "miscompiles": "miscompiles,"} {
		b.press(`#latest a[href^="run-3-baseline.html#"][href*="`+link+`"]`, kb.Enter)
		b.want(`[document.activeElement.id, byId("app").value]`, want)
		b.travel(-1)
		b.want(view, "All shaders,Instrs")
	}
	b.audit()
}
