package reports

import (
	"fmt"
	"html"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/testruns"
)

const chosenRow = `document.querySelector("[aria-selected=true] a").textContent`

func TestHTMLInBrowser(t *testing.T) {
	before, after := manyRuns(150_000, func(i int) string {
		if i == 1 {
			return hostile
		}
		return fmt.Sprint("game", i/2000)
	})
	page, _ := withCode(t, before, after, "html")
	b := openPage(t, page)

	b.want(`byId("count").textContent`, "150000 of 150000")
	b.want(`byId("rows").children.length < 50`, "true")
	b.want(chosenRow, Printable(hostile)+"/s000001/fs") // the most hurt
	for _, plot := range []string{"histogram", "scatter"} {
		b.want(`byId("`+plot+`").getContext("2d").getImageData(50, 30, 250, 140).data.some(Boolean)`, "true")
	}

	b.press("#grid", kb.Enter)
	b.want(`document.querySelector("dialog[open] .added").textContent`, "+op_new "+Printable(hostile))
	b.want(`document.images.length`, "0")
	b.press("", kb.Escape)
	b.want(`parameter("shader")`, "")
	b.press("", kb.End)
	b.want(chosenRow, "game0/s000000/fs") // the most helped

	b.press("[data-key=before]", kb.Enter)
	b.want(chosenRow, "game74/s149999/fs")
	b.press("#filter", "e7/")
	b.want(`byId("count").textContent`, "2000 of 150000")
	b.press("#show", kb.ArrowDown)
	b.want(`byId("count").textContent`, "1000 of 150000")
	b.do(`byId("row-0").click()`)
	b.want(`byId("shader-command").textContent`, "shaderstat diff 1 2 'game7/s015998/fs'")

	for scheme, colour := range map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(18, 22, 27)"} {
		b.emulate(scheme, 1280)
		b.want(`getComputedStyle(document.body).backgroundColor`, colour)
	}
}

// smallPage has the apps game and game2, and the stages fs and vs.
func smallPage(t *testing.T) string {
	before, after := manyRuns(12, func(i int) string { return []string{"game", "game2"}[i/6] })
	testruns.Add(before, "game", "a&b=c#d", "vs", 500, 32)
	testruns.Add(after, "game", "a&b=c#d", "vs", 500, 16)
	testruns.Add(before, "game", "crashes", "fs", 1, 1)
	testruns.Fail(after, "game", "crashes", "fs", db.Failure{Kind: "crash", Detail: hostile})
	judge(after, "wr")
	page, _ := withCode(t, before, after, "html")
	return page
}

func TestAddressHoldsTheView(t *testing.T) {
	const view = `[byId("statistic").value, byId("app").value, byId("stage").value, byId("filter").value,
		document.querySelector("[aria-sort]").textContent, byId("count").textContent, byId("row-0").children[2].textContent,
		byId("shader").open ? byId("shader-name").textContent : ""].join("|")`
	steps := []struct{ selector, keys, view string }{
		{"#grid", kb.Home, "Instrs||||Change|13 of 13|103|"},
		{"#statistic", kb.ArrowDown, "MaxWaves||||Change|13 of 13|32|"},
		{"#app", kb.ArrowDown, "MaxWaves|game|||Change|7 of 13|32|"},
		{"[data-key=before]", kb.Enter, "MaxWaves|game|||Before|7 of 13|32|"},
		{"#stage", kb.End, "MaxWaves|game|vs||Before|1 of 13|16|"},
		{"#filter", "a&b", "MaxWaves|game|vs|a&b|Before|1 of 13|16|"},
		{"#grid", kb.Enter, "MaxWaves|game|vs|a&b|Before|1 of 13|16|game/a&b=c#d/vs"},
	}
	b := openPage(t, smallPage(t))
	for _, step := range steps {
		b.press(step.selector, step.keys)
		b.want(view, step.view)
	}
	for i := len(steps) - 2; i >= 0; i-- {
		b.travel(-1)
		b.want(view, steps[i].view)
	}
	for _, step := range steps[1:] {
		b.travel(+1)
		b.want(view, step.view)
	}
	b.load(b.do(`location.href`))
	b.want(view, steps[len(steps)-1].view)

	file := "file://" + b.do(`location.pathname`)
	b.load(file + "#stat=Absent&app=absent&sort=constructor&shader=absent")
	b.want(view, steps[0].view)
	b.press("#apps-that-changed .anchor", kb.Enter)
	b.load(b.do(`location.href`))
	b.want(`document.activeElement.querySelector("details[open] summary").textContent`, "Apps that changed")
	b.press(`#apps-that-changed td a[href*="game2"]`, kb.Enter)
	b.want(`[document.activeElement.id, byId("count").textContent]`, "shaders,6 of 13")
}

// A report on several chips has each page in a frame.
func TestPageWorksInAFrame(t *testing.T) {
	b := openPage(t, `<iframe srcdoc="`+html.EscapeString(smallPage(t))+`"></iframe>`)
	b.do(`frames[0].document.querySelector("#row-0 a").click()`)
	b.want(`frames[0].document.querySelector("dialog[open] h2").textContent`, "game/s000001/fs")
}

func TestPageIsAccessible(t *testing.T) {
	b := openPage(t, smallPage(t))
	b.audit()
	b.press("#grid", kb.Enter)
	b.want(`byId("shader").open`, "true")
	b.audit()
}
