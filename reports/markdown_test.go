package reports

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/testruns"
)

const hostile = "</details></script><img src=x onerror=alert(1)> a\\|b ``` @all\x1b[31m"

// manyRuns has n shaders in which Instrs moves, of which the i'th has 100+i before.
func manyRuns(n int, app func(i int) string) (before, after *db.Run) {
	before, after = testruns.New(1, "old", "Instrs", "MaxWaves"), testruns.New(2, "new", "Instrs", "MaxWaves")
	for i := range n {
		name := fmt.Sprintf("s%06d", i)
		testruns.Add(before, app(i), name, "fs", float64(100+i), 32)
		testruns.Add(after, app(i), name, "fs", float64(100+i+i%2*3-1), float64(32-i%3))
	}
	return before, after
}

// withCode writes a report whose examples differ in a hostile line, and counts
// the listings that it asked for.
func withCode(t *testing.T, before, after *db.Run, name string) (text string, listed int) {
	format, err := ParseFormat(name)
	must(t, err)
	format.Code = func(r *db.Run, shaders []db.Shader, _ bool) (listings []db.Listing, _ error) {
		for range shaders {
			listings = append(listings, db.Listing{Assembly: "s_nop 0\nop_" + r.Config + " " + hostile + "\n"})
		}
		listed += len(shaders)
		return listings, nil
	}
	var b strings.Builder
	_, err = Compare(before, after).Write(&b, format)
	must(t, err)
	return b.String(), listed
}

func TestMarkdownRendersAsMeant(t *testing.T) {
	for _, size := range []struct{ shaders, padding int }{{12, 0}, {3000, 5000}} {
		padding := strings.Repeat("|é`", size.padding/10)
		before, after := manyRuns(size.shaders, func(i int) string { return fmt.Sprint(hostile, padding, i) })
		for i := range size.shaders {
			testruns.Fail(after, hostile, fmt.Sprint(i), "vs", db.Failure{Kind: "crash", Detail: hostile + padding})
		}
		text, listed := withCode(t, before, after, "markdown")
		open, _, _ := strings.Cut(text, "<details>\n")
		if len(text) > 65536 || strings.Count(open, "\n") > 50 || listed != 12 || !strings.HasPrefix(text, "**Shaders lost or failing: ") {
			t.Errorf("%d bytes, %d unfolded lines and %d listings, starting with %.40q", len(text), strings.Count(open, "\n"), listed, text)
		}
		if cut := strings.Contains(text, "more left out"); cut != (size.shaders > 12) {
			t.Errorf("%d shaders: says that it left some out: %v", size.shaders, cut)
		}

		var b bytes.Buffer
		must(t, goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe())).Convert([]byte(text), &b))
		page := b.String()
		folds := strings.Join(regexp.MustCompile(`</?details>`).FindAllString(page, -1), "")
		if folds == "" || strings.ReplaceAll(folds, "<details></details>", "") != "" {
			t.Errorf("the folds are %s", folds)
		}
		if strings.Contains(page, "<img") || strings.Contains(page, "<p>|") || !strings.Contains(page, `class="language-diff"`) {
			t.Errorf("a name became markup, or a table or a diff did not:\n%.5000s", page)
		}
		if cell := "<code>" + Printable(hostile) + "3</code></td>"; size.padding == 0 && !strings.Contains(html.UnescapeString(page), cell) {
			t.Errorf("the page has no cell %s", cell)
		}
	}
}

func TestSummaries(t *testing.T) {
	before, after := testruns.New(1, "a", "Instrs"), testruns.New(2, "b", "Instrs")
	for i, v := range [][2]float64{{100, 50}, {100, 50}, {100, 25}, {10000, 20000}, {0, 7}, {9, 9}} {
		testruns.Add(before, fmt.Sprint("app", i), "x", "fs", v[0])
		testruns.Add(after, fmt.Sprint("app", i), "x", "fs", v[1])
	}
	text, _ := report(t, before, after, "json")
	var doc struct {
		Statistics []struct {
			PerShader struct {
				Geomean, Median float64
				All             float64 `json:"geomean_all"`
				Interval        struct{ Low, High float64 }
			} `json:"per_shader"`
		}
	}
	must(t, json.Unmarshal([]byte(text), &doc))
	// The ratios are 2 to the -1, -1, -2 and 1: mean -0.75, deviation 1.2583, t 3.1824.
	s, half := doc.Statistics[0].PerShader, 3.1824*1.2583/2
	for i, pair := range [][2]float64{{s.Geomean, -0.75}, {s.Median, -1}, {s.All, -0.6}, {s.Interval.Low, -0.75 - half}, {s.Interval.High, -0.75 + half}} {
		if want := math.Exp2(pair[1]) - 1; math.Abs(pair[0]-want) > 1e-3 {
			t.Errorf("figure %d is %g, want %g", i, pair[0], want)
		}
	}
	text, _ = report(t, before, after, "table")
	for _, want := range []string{"The app app3 makes most of the change in Instrs (98%).", "One shader, app3/x/fs, makes most"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}
