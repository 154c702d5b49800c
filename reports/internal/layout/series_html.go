package layout

import (
	"bufio"
	_ "embed"
	"html/template"
	"strings"

	"github.com/shaderstat/shaderstat/db"
)

//go:embed page/series.html
var seriesTemplate string

type seriesPage struct {
	Style    template.CSS
	Title    string
	Notes    []string
	Overview htmlTable
	Steps    []seriesSection
	Reports  []framedPage
}

type seriesSection struct {
	titledList
	Problems []titledList
}

// A framedPage is a whole report, shown within another.
type framedPage struct {
	Title, HTML string
}

// SeriesHTML writes a page that needs no other file. It has the page of the total on each chip.
func SeriesHTML(w *bufio.Writer, s *Series) error {
	t, err := parsePage("series", seriesTemplate)
	if err != nil {
		return err
	}
	first := s.Total.Chips[0]
	config := func(r *db.Run) string { return strings.TrimSuffix(r.Config, ",chip="+first.Name) }
	p := seriesPage{
		Style: template.CSS(pageStyle), Title: Printable(config(first.Before) + " → " + config(first.After)),
		Notes: s.Notices(), Overview: s.grid(verbatim).html(seriesCaption),
	}
	for _, step := range s.steps() {
		p.Steps = append(p.Steps, seriesSection{titledList{step.heading(), step.text()}, mapped(step.problems(), shortened)})
	}
	for _, chip := range s.Total.Chips {
		text, err := rendered(HTML, chip.Report)
		if err != nil {
			return err
		}
		p.Reports = append(p.Reports, framedPage{chip.detailTitle(), text})
	}
	return t.Execute(w, p)
}
