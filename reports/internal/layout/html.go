package layout

import (
	"bufio"
	"embed"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

const (
	htmlDiff = 400 // lines
	htmlList = 100 // lines of a list of problems
)

var (
	//go:embed page/report.html
	pageFiles embed.FS
	//go:embed page/report.css
	pageStyle string
	//go:embed page/report.js
	pageScript string
)

type htmlPage struct {
	Style  template.CSS
	Script template.JS
	Data   htmlData

	Before, After      string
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
}

// htmlData is what the script reads. Its lists have an item for each affected shader.
type htmlData struct {
	Shaders    []string         `json:"shaders"`
	Statistics []htmlColumn     `json:"statistics"`
	Diffs      map[int][]string `json:"diffs"`
	Missing    map[int]string   `json:"missing"` // why a diff could not be made
	Command    string           `json:"command"` // that shows a diff, less the shader
}

type htmlColumn struct {
	Name         string    `json:"name"`
	MoreIsBetter bool      `json:"moreIsBetter"`
	Before       []float64 `json:"before"`
	After        []float64 `json:"after"`
	Absent       []int     `json:"absent"` // the shaders that lack it on a side
}

// HTML writes a page that needs no other file.
func HTML(w *bufio.Writer, r *Report) error {
	c := r.Comparison
	t, err := template.ParseFS(pageFiles, "page/report.html")
	if err != nil {
		return err
	}
	p := htmlPage{
		Style: template.CSS(pageStyle), Script: template.JS(pageScript),
		Before: Printable(pinned(c.Before)), After: Printable(pinned(c.After)),
		Notes:  slices.Concat(Notices(c), silent(c), first(concentrations(c, Printable), 2), provenances(c, Printable)),
		Rules:  mapped(ruleLists(c), shortened),
		Totals: statisticGrid(c, c.Moved()).html("Totals over all " + Count(c.All.Shaders, "shader")),
	}
	p.Judgement, p.Grounds = headline(r, Printable)
	p.Problems = mapped(problems(r), shortened)
	firings, firingRows := firingGrid(c)
	ownRules, ownRuleRows := ownRuleGrid(c)
	p.Tables = slices.DeleteFunc([]htmlTable{
		averageGrid(c).html(averagesTitle),
		groupGrid(c, "App", c.Apps).html("Apps that changed"),
		groupGrid(c, "Stage", c.Stages()).html("Stages that changed"),
		ownRuleRows.html(ownRules),
		firingRows.html(firings),
		runGrid(c).html("Runs"),
	}, func(t htmlTable) bool { return len(t.Rows) == 0 })
	p.Texts = slices.DeleteFunc([]titledList{
		shortened(titledList{"Gained", reasons(c.Gained)}),
		{"What makes most of the change", concentrations(c, Printable)},
		{"For the commit message", commitLines(c)},
		{"How to repeat this", repeatCommands(c)},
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
			cells = append(cells, htmlCell{Printable(text), i >= g.left, g.tones[place{row, i}]})
		}
		return cells
	}
	t := htmlTable{Title: title, Header: cells(-1, g.header)}
	for i, row := range g.rows {
		t.Rows = append(t.Rows, cells(i, row))
	}
	return t
}

func newHTMLData(r *Report) htmlData {
	d := htmlData{
		Shaders: mapped(r.Affected, func(p compare.Pair) string { return Printable(p.Shader().String()) }),
		Diffs:   map[int][]string{}, Missing: map[int]string{},
	}
	if r.hasCode() {
		d.Command = command(diffWords(r.Comparison)...)
	}
	d.Statistics = mapped(r.Moved(), func(i int) htmlColumn {
		s := &r.Statistics[i]
		column := htmlColumn{Printable(s.Name), s.Better == db.More, make([]float64, len(r.Affected)), make([]float64, len(r.Affected)), []int{}}
		for j, p := range r.Affected {
			if before, after, ok := s.Values(p); ok {
				column.Before[j], column.After[j] = before, after
			} else {
				column.Absent = append(column.Absent, j)
			}
		}
		return column
	})
	for _, e := range r.Examples {
		i := slices.Index(r.Affected, e.Pair)
		if !e.HasCode() {
			d.Missing[i] = Printable(e.Missing())
			continue
		}
		lines := exampleDiff(&e, 3)
		if more := len(lines) - htmlDiff; more > 0 {
			lines = append(lines[:htmlDiff], "@@ "+Count(more, "more line")+" left out @@")
		}
		d.Diffs[i] = append([]string{}, lines...)
	}
	return d
}

// Text joins the lines, for the template.
func (l titledList) Text() string { return strings.Join(l.Lines, "\n") }
