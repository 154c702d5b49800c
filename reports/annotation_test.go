package reports

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/lines"
	"github.com/shaderstat/shaderstat/reports/internal/testruns"
)

// annotated writes a shader whose line 4 is called from line 3, and whose last instruction has no line.
func annotated(t *testing.T, format string) string {
	l := testruns.Listing(hostile, "a;\n"+hostile+"\xff\nb;;\nc;;\n")
	p := l.Profile
	p.Places[p.Code[3].Place].Caller, p.Code[4].Place = p.Code[1].Place, lines.NoLine
	var b strings.Builder
	must(t, Annotate(&b, hostile, "default", &l, AnnotationStyle{Format: format, Context: -1}))
	return b.String()
}

func TestAnnotationKeepsTextAsText(t *testing.T) {
	for format := range annotationFormats {
		text := annotated(t, format)
		if strings.Contains(text, "\x1b") || strings.Contains(text, "\xff") || format == "html" && strings.Contains(text, "<img") {
			t.Errorf("%s:\n%s", format, text)
		}
	}
}

func TestAnnotationInBrowser(t *testing.T) {
	const marked = `[...document.querySelectorAll(".linked, [aria-selected=true]")].map((row) => row.id)`
	b := openPage(t, annotated(t, "html"))
	b.want(marked, "f1-1,i0")
	b.press("#source", kb.ArrowDown)
	b.want(marked, "f1-3,i1,i2,i3")
	b.want(`document.getElementById("chosen").getAttribute("d").split("z").length - 1`, "3")
	b.do(`document.getElementById("i3").click()`)
	b.want(marked, "f1-3,f1-4,i3")
	b.press("#code", kb.ArrowDown)
	b.load(b.do(`location.href`))
	b.want(marked, "no-line,i4")
	b.press("td a", kb.Enter)
	b.want(marked, "f1-1,i0")
	b.audit()
}

// withLines writes a report in which the source of every shader has gained a line.
func withLines(t *testing.T, name string) string {
	before, after := manyRuns(2, func(int) string { return "game" })
	format, err := ParseFormat(name)
	must(t, err)
	format.Code = func(r *db.Run, shaders []db.Shader, _ bool) (listings []db.Listing, _ error) {
		text := "a;\nb;\n"
		if r == after {
			text = "a;\n<img src=x> | `c`;;\nb;\n"
		}
		return slices.Repeat([]db.Listing{testruns.Listing("<f>", text)}, len(shaders)), nil
	}
	var b strings.Builder
	_, err = Compare(before, after).Write(&b, format)
	must(t, err)
	return b.String()
}

func TestExamplesPointAtLines(t *testing.T) {
	const want = "The source changed at `<f>:2`.\n\nLines that changed:\n\n| Line | Source | Instrs | Cycles |\n|:--|:--|--:|--:|\n" +
		"| `<f>:2 (new)` | ``<img src=x> \\| `c`;;`` | 0 -> 2 (+2) | 0 -> 2 (+2) |\n\n"
	if text := withLines(t, "markdown"); !strings.Contains(text, want) {
		t.Errorf("no\n%s\nin\n%s", want, text)
	}
	b := openPage(t, withLines(t, "html"))
	b.press("#grid", kb.Enter)
	b.want(`[...document.querySelectorAll("#shader-lines td")].map((cell) => cell.textContent)`, "<f>:2 (new),<img src=x> | `c`;;,0 -> 2 (+2),0 -> 2 (+2)")
	b.audit()
}
