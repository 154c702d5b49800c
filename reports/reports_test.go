package reports

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"flag"
	"fmt"
	"html"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/testruns"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sameText reports the first line that differs.
func sameText(t *testing.T, got, want string) {
	t.Helper()
	g, w := strings.Split(got+"\n(end)", "\n"), strings.Split(want+"\n(end)", "\n")
	for i := range min(len(g), len(w)) {
		if g[i] != w[i] {
			t.Fatalf("line %d:\ngot  %q\nwant %q", i+1, g[i], w[i])
		}
	}
}

func report(t testing.TB, before, after *db.Run, name string) (text string, notices []string) {
	t.Helper()
	format, err := ParseFormat(name)
	must(t, err)
	var b strings.Builder
	notices, err = Compare(before, after).Write(&b, format)
	must(t, err)
	return b.String(), notices
}

func TestGolden(t *testing.T) {
	before, after := testruns.Awkward()
	outputs := map[string]string{}
	for _, f := range formats {
		text, notices := report(t, before, after, f.name)
		for _, notice := range notices {
			text += "notice: " + notice + "\n"
		}
		outputs[f.name] = text
	}
	delete(outputs, "html") // a browser tests it
	var indented bytes.Buffer
	must(t, json.Indent(&indented, []byte(outputs["json"]), "", " "))
	// The last digits of a logarithm differ between processors.
	outputs["json"] = regexp.MustCompile(`(\.\d{9})\d+`).ReplaceAllString(indented.String(), "$1")
	for name, write := range map[string]func(io.Writer, *db.Run) error{"export": Export, "failures": ListFailures} {
		var b strings.Builder
		must(t, write(&b, after))
		outputs[name] = b.String()
	}
	for name, got := range outputs {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join("testdata", name+".golden")
			if *update {
				must(t, os.WriteFile(path, []byte(got), 0o666))
			}
			want, err := os.ReadFile(path)
			must(t, err)
			sameText(t, got, string(want))
		})
	}
}

func TestUnfinishedRunNeverPassesForWhole(t *testing.T) {
	before, after := testruns.Awkward()
	after.Finished = time.Time{}
	for _, f := range formats {
		if text, notices := report(t, before, after, f.name); !strings.Contains(text+fmt.Sprint(notices), "Run 2 is UNFINISHED") {
			t.Errorf("%s does not say that the run is unfinished", f.name)
		}
	}
	if err := Export(io.Discard, after); err == nil {
		t.Error("it was exported")
	}
}

func TestNamesStayText(t *testing.T) {
	names := []string{"a|b", "`x`", "```", "<script>", "=1+1", " @all", "red\x1b[31m", "two\nlines", "a,\"b\"", "\u202eevil", "bad\xff", "[l](u)", "Database"}
	before, after := testruns.New(1, "<b>.toml", "Instrs", "<i>"), testruns.New(2, "`", "Instrs", "<i>", "<u>")
	for _, name := range names {
		testruns.Add(before, name, name, "fs", 10, 1)
		testruns.Add(after, name, name, "fs", 9, 2)
		testruns.Add(before, name, "lost", "fs", 10)
		testruns.Fail(after, name, "lost", "fs", db.Failure{Kind: "crash", Detail: name, Trace: name})
	}

	var export, lists strings.Builder
	must(t, Export(&export, after))
	must(t, ListFailures(&lists, after))
	must(t, ListRuns(&lists, []db.Header{{Name: names[6], Corpus: names[9:]}}))
	all := export.String() + lists.String()
	for _, f := range formats {
		text, _ := report(t, before, after, f.name)
		all += text
	}
	for _, raw := range []string{"\x1b", "\u202e", "\xff"} {
		if strings.Contains(all, raw) {
			t.Errorf("%q reached the output", raw)
		}
	}

	records, err := csv.NewReader(strings.NewReader(export.String())).ReadAll()
	must(t, err)
	var apps []string
	for _, record := range records[1:] {
		apps = append(apps, record[0])
	}
	for _, want := range []string{"./=1+1", "./ @all", "./Database", `a,"b"`, `./two\nlines`} {
		if !slices.Contains(apps, want) {
			t.Errorf("the export has no app %q among %q", want, apps)
		}
	}

	markdown, _ := report(t, before, after, "markdown")
	var page bytes.Buffer
	gfm := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	must(t, gfm.Convert([]byte(markdown), &page))
	for _, tag := range []string{"<script>", "<b>", "<i>", "<u>", "<a "} {
		if strings.Contains(page.String(), tag) {
			t.Errorf("the page has a %s tag", tag)
		}
	}
	for _, name := range names {
		if cell := "<code>" + Printable(name) + "</code></td>"; !strings.Contains(html.UnescapeString(page.String()), cell) {
			t.Errorf("the page has no cell %s", cell)
		}
	}
}

func BenchmarkCompare(b *testing.B) {
	names := make([]string, 25)
	for i := range names {
		names[i] = fmt.Sprint("stat", i)
	}
	before, after := testruns.New(1, "a", names...), testruns.New(2, "b", names...)
	values := make([]float64, len(names))
	for i := range 150_000 {
		app, name := fmt.Sprint("game", i/2000), fmt.Sprint(i)
		values[0] = float64(i)
		testruns.Add(before, app, name, "fs", values...)
		values[0] += float64(i%3 - 1)
		testruns.Add(after, app, name, "fs", values...)
	}
	b.ReportAllocs()
	for b.Loop() {
		report(b, before, after, "table")
	}
}
