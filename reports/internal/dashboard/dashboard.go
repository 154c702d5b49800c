// Package dashboard writes a history as one HTML file that works offline, and the
// index of several.
package dashboard

import (
	"embed"
	"html/template"
	"io"

	"github.com/shaderstat/shaderstat/reports/internal/layout"
	"github.com/shaderstat/shaderstat/reports/internal/trend"
)

//go:embed *.html *.css *.js
var files embed.FS

// A Page is the dashboard of a series.
type Page struct {
	History *trend.History
	Status  *layout.Status
	// Command reports on two runs, whose numbers follow it.
	Command string
	// Beside names the files in the page's folder. It links only to those.
	Beside map[string]bool
}

// RunLinks returns the address of each run's full report, or "" if there is none.
func (p *Page) RunLinks() []string {
	links := make([]string, len(p.History.Runs))
	for i, run := range p.History.Runs {
		links[i] = p.Link(layout.PageStem(run.Run, ""))
	}
	return links
}

// Link returns the address of the report that has a stem, or "" if there is none.
func (p *Page) Link(stem string) string {
	if !p.Beside[stem+".html"] {
		return ""
	}
	return stem + ".html"
}

// Verdicts says what verifying the runs showed.
func (p *Page) Verdicts() string { return layout.HistoryVerdicts(p.History) }

// Write writes the page.
func (p *Page) Write(w io.Writer) error {
	t, err := templates()
	if err != nil {
		return err
	}
	return t.ExecuteTemplate(w, "dashboard.html", p)
}

// WriteIndex writes the page that leads to the dashboard of each series.
func WriteIndex(w io.Writer, entries []layout.SeriesEntry) error {
	t, err := templates()
	if err != nil {
		return err
	}
	return t.ExecuteTemplate(w, "index.html", entries)
}

func templates() (*template.Template, error) {
	return template.New("").Funcs(template.FuncMap{"style": style, "script": script, "printable": layout.Printable}).ParseFS(files, "*.html")
}

func style() (template.CSS, error) {
	text, err := files.ReadFile("dashboard.css")
	return template.CSS(text), err
}

// script joins the scripts, each after those that it needs.
func script() (template.JS, error) {
	all := layout.AddressScript
	for _, name := range []string{"data.js", "chart.js", "tables.js", "dashboard.js"} {
		text, err := files.ReadFile(name)
		if err != nil {
			return "", err
		}
		all += "\n" + string(text)
	}
	return template.JS(all), nil
}
