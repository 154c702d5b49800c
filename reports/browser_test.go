package reports

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/shaderstat/shaderstat/internal/testenv"
)

// A tab is a page in Chromium, which can reach no host.
type tab struct {
	*testing.T
	ctx context.Context
}

func openFile(t *testing.T, path string) tab {
	program, err := exec.LookPath("chromium")
	testenv.Require(t, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := tab{t, ctx}
	b.load("file://" + path)
	return b
}

func openPage(t *testing.T, page string) tab {
	path := filepath.Join(t.TempDir(), "report.html")
	must(t, os.WriteFile(path, []byte(page), 0o666))
	return openFile(t, path)
}

// load opens an address afresh, as someone who was sent it would.
func (b tab) load(address string) {
	b.Helper()
	must(b, chromedp.Do(b.ctx, chromedp.Navigate("about:blank")))
	must(b, chromedp.Do(b.ctx, chromedp.Navigate(address)))
}

func (b tab) evaluate(expression string) (string, error) {
	return chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
}

func (b tab) do(expression string) string {
	b.Helper()
	value, err := b.evaluate(expression)
	must(b, err)
	return value
}

// want waits for an expression to have a value, since Back and links take their time.
func (b tab) want(expression, want string) {
	b.Helper()
	deadline := time.Now().Add(20 * time.Second)
	for {
		got, err := b.evaluate(expression)
		if err == nil && got == want {
			return
		}
		if time.Now().After(deadline) {
			b.Fatalf("%s is %q (%v), want %q", expression, got, err, want)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// travel goes back or forward.
func (b tab) travel(steps int) {
	b.Helper()
	from := b.do(`location.href`)
	_, _ = b.evaluate(fmt.Sprintf("history.go(%d)", steps)) // the answer is lost if the page is left first
	b.want(fmt.Sprintf(`location.href !== %q && document.readyState`, from), "complete")
}

// press types keys in an element, or with no selector in the one that has the focus.
func (b tab) press(selector, keys string) {
	b.Helper()
	b.want(`document.readyState`, "complete")
	if selector != "" {
		b.do(fmt.Sprintf("document.querySelector(%q).focus()", selector))
	}
	must(b, chromedp.Do(b.ctx, chromedp.KeyEvent(keys)))
}

func (b tab) emulate(scheme string, width int64) {
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	must(b, err)
	_, err = chromedp.Call(b.ctx, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: width, Height: 900, DeviceScaleFactor: 1})
	must(b, err)
}

// audit runs axe-core on the page with its folds open: light and dark, wide and on a
// phone. There, nothing may need scrolling sideways, but for code.
func (b tab) audit() {
	b.Helper()
	path := os.Getenv("SHADERSTAT_TEST_AXE")
	if path == "" {
		testenv.Require(b, errors.New("SHADERSTAT_TEST_AXE does not name axe-core's axe.min.js"))
	}
	axe, err := os.ReadFile(path)
	must(b, err)
	b.do(fmt.Sprintf("(() => { %s\n})()", axe))
	b.do(`document.querySelectorAll("details").forEach((fold) => { fold.open = true; })`)
	for _, scheme := range []string{"light", "dark"} {
		for _, width := range []int64{1280, 390} {
			b.emulate(scheme, width)
			b.do(`(window.faults = null, axe.run().then(({ violations }) => { window.faults = violations; }))`)
			b.want(`faults !== null`, "true")
			faults := b.do(`faults.map((v) => v.id + ": " + v.nodes[0].html + " " + v.nodes[0].failureSummary).join("\n")`)
			overflows := b.do(`[...document.querySelectorAll("html, .wide, #grid, dialog")].filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.tagName + e.id)`)
			if faults != "" || width == 390 && overflows != "" {
				b.Errorf("%s at %d px: too wide: %q\n%s", scheme, width, overflows, faults)
			}
		}
	}
}
