package reports

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/shaderstat/shaderstat/internal/testenv"
)

// openPage shows a page in Chromium, which can reach no host.
func openPage(t *testing.T, page string) context.Context {
	program, err := exec.LookPath("chromium")
	testenv.Require(t, err)
	path := filepath.Join(t.TempDir(), "report.html")
	must(t, os.WriteFile(path, []byte(page), 0o666))
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	must(t, chromedp.Do(ctx, chromedp.Navigate("file://"+path)))
	return ctx
}

func TestHTMLInBrowser(t *testing.T) {
	before, after := manyRuns(150_000, func(i int) string {
		if i == 1 {
			return hostile
		}
		return fmt.Sprint("game", i/2000)
	})
	page, _ := withCode(t, before, after, "html")
	ctx := openPage(t, page)
	want := func(expression, want string) {
		t.Helper()
		got, err := chromedp.Run(ctx, chromedp.Evaluate[string]("String("+expression+")"))
		if err != nil || got != want {
			t.Errorf("%s is %q (%v), want %q", expression, got, err, want)
		}
	}
	press := func(selector, keys string) {
		t.Helper()
		want(fmt.Sprintf("document.querySelector(%q).focus()", selector), "undefined")
		must(t, chromedp.Do(ctx, chromedp.KeyEvent(keys)))
	}
	const chosen = `document.querySelector("[aria-selected=true]").firstChild.textContent`

	want(`byId("count").textContent`, "150000 of 150000")
	want(`byId("rows").children.length < 50`, "true")
	want(chosen, Printable(hostile)+"/s000001/fs") // the most hurt
	for _, plot := range []string{"histogram", "scatter"} {
		want(`byId("`+plot+`").getContext("2d").getImageData(50, 30, 250, 140).data.some(Boolean)`, "true")
	}

	press("#grid", kb.Enter)
	want(`document.querySelector("dialog[open] .added").textContent`, "+op_new "+Printable(hostile))
	want(`document.images.length`, "0")
	must(t, chromedp.Do(ctx, chromedp.KeyEvent(kb.Escape+kb.End)))
	want(chosen, "game0/s000000/fs") // the most helped

	press("[data-key=before]", kb.Enter)
	want(chosen, "game74/s149999/fs")
	press("#filter", "e7/")
	want(`byId("count").textContent`, "2000 of 150000")
	press("#show", kb.ArrowDown)
	want(`byId("count").textContent`, "1000 of 150000")
	want(`(byId("row-0").click(), byId("shader-note").textContent.split("run: ")[1])`, "shaderstat diff 1 2 'game7/s015998/fs'")

	for scheme, colour := range map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(18, 22, 27)"} {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
		must(t, err)
		want(`getComputedStyle(document.body).backgroundColor`, colour)
	}
}
