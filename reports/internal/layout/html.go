package layout

import (
	"bufio"
	"embed"
	"fmt"
	"html/template"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const (
	htmlDiff = 400 // lines
	htmlList = 100 // lines of a list of problems
)

var (
	//go:embed page/report.html page/*.js
	pageFiles embed.FS
	//go:embed page/report.css
	pageStyle string
	// AddressScript keeps the view of a page in its address.
	//go:embed page/address.js
	AddressScript string
)

// pageScript joins the scripts of a report, each after those that it needs.
func pageScript() (template.JS, error) {
	script := AddressScript
	for _, name := range []string{"data", "list", "shader", "plots", "report"} {
		text, err := pageFiles.ReadFile("page/" + name + ".js")
		if err != nil {
			return "", err
		}
		script += "\n" + string(text)
	}
	return template.JS(script), nil
}

type htmlPage struct {
	Style  template.CSS
	Script template.JS
	Data   htmlData

	Before, After      string
	Night, Caveat      string
	Judgement, Grounds string
	Notes              []string
	Problems, Rules    []titledList
	Totals             htmlTable
	Tables             []htmlTable
	Texts              []titledList
}

type htmlTable struct {
	Title  string
	Header []htmlCell
	Rows   [][]htmlCell
}

type htmlCell struct {
	Text   string
	Number bool
	Tone   tone
	Column string // its heading
	Link   string
}

// HTML writes a page that needs no other file.
func HTML(w *bufio.Writer, r *Report) error {
	c := r.Comparison
	t, err := template.ParseFS(pageFiles, "page/report.html")
	if err != nil {
		return err
	}
	script, err := pageScript()
	if err != nil {
		return err
	}
	p := htmlPage{
		Style: template.CSS(pageStyle), Script: script, Night: nightTitle(r, Printable), Caveat: renumberedCaveat,
		Before: Printable(pinned(c.Before)), After: Printable(pinned(c.After)),
		Notes:  slices.Concat(Notices(c), silent(c), first(concentrations(c, Printable), 2), provenances(c, Printable)),
		Rules:  mapped(ruleLists(c), shortened),
		Totals: statisticGrid(c, c.Moved()).html("Totals over all " + Count(c.All.Shaders, "shader")).choosing("stat"),
	}
	p.Judgement, p.Grounds = headline(r, Printable)
	p.Problems = mapped(problems(r), shortened)
	firings, firingRows := firingGrid(c)
	ownRules, ownRuleRows := ownRuleGrid(c)
	p.Tables = slices.DeleteFunc([]htmlTable{
		averageGrid(c).html(averagesTitle),
		groupGrid(c, "App", c.Apps).html("Apps that changed").choosing("app"),
		groupGrid(c, "Stage", c.Stages()).html("Stages that changed").choosing("stage"),
		ownRuleRows.html(ownRules),
		firingRows.html(firings),
		runGrid(c).html("Runs"),
	}, func(t htmlTable) bool { return len(t.Rows) == 0 })
	p.Texts = slices.DeleteFunc([]titledList{
		shortened(titledList{"Gained", reasons(c.Gained)}),
		{"What makes most of the change", concentrations(c, Printable)},
		{"For the commit message", commitLines(c)},
		{"How to repeat this", repeatCommands(r)},
	}, func(l titledList) bool { return len(l.Lines) == 0 })
	p.Data = newHTMLData(r)
	return t.Execute(w, p)
}

func shortened(l titledList) titledList {
	if more := len(l.Lines) - htmlList; more > 0 {
		l.Lines = append(l.Lines[:htmlList:htmlList], fmt.Sprintf("and %d more, which --format json lists", more))
	}
	return l
}

func (g grid) html(title string) htmlTable {
	cells := func(row int, texts []string) (cells []htmlCell) {
		for i, text := range texts {
			cells = append(cells, htmlCell{Text: Printable(text), Number: i >= g.left, Tone: g.tones[place{row, i}], Column: Printable(g.header[i])})
		}
		return cells
	}
	t := htmlTable{Title: title, Header: cells(-1, g.header)}
	for i, row := range g.rows {
		t.Rows = append(t.Rows, cells(i, row))
	}
	return t
}

// Text joins the lines, for the template.
func (l titledList) Text() string { return strings.Join(l.Lines, "\n") }

// choosing links the name of each row to the list of shaders, with that as a parameter.
func (t htmlTable) choosing(parameter string) htmlTable {
	for _, row := range t.Rows {
		row[0].Link = listLink(parameter, row[0].Text)
	}
	return t
}

// listLink is the fragment that shows a page's list of shaders with one choice made.
func listLink(parameter, value string) string {
	return "#" + url.Values{parameter: {value}, "section": {"shaders"}}.Encode()
}

// ID names the section in an address.
func (l titledList) ID() string { return sectionID(l.Title) }

// ID names the section in an address.
func (t htmlTable) ID() string { return sectionID(t.Title) }

var titleWord = regexp.MustCompile(`[a-z]+`)

// sectionID is the first words of a title, which do not depend on what a report found.
func sectionID(title string) string {
	return strings.Join(titleWord.FindAllString(strings.ToLower(title), 3), "-")
}

// parsePage returns the template of a page that may use what the report's defines.
func parsePage(name, text string) (*template.Template, error) {
	t, err := template.ParseFS(pageFiles, "page/report.html")
	if err != nil {
		return nil, err
	}
	return t.New(name).Parse(text)
}
