// Package dashboard writes a history as one HTML file that works offline.
package dashboard

import (
	_ "embed"
	"html/template"
	"io"

	"github.com/shaderstat/shaderstat/reports/internal/trend"
)

var (
	//go:embed dashboard.html
	markup string
	//go:embed dashboard.css
	style string
	//go:embed dashboard.js
	script string
)

// Write writes the page, with a notice under its heading. If link is not nil, it
// returns the address of a run's full report, or "" if there is none.
func Write(w io.Writer, h *trend.History, notice string, link func(run int64) string) error {
	page, err := template.New("dashboard").Parse(markup)
	if err != nil {
		return err
	}
	links := make([]string, len(h.Runs))
	for i, p := range h.Runs {
		if link != nil {
			links[i] = link(p.Run)
		}
	}
	return page.Execute(w, struct {
		History *trend.History
		Notice  string
		Links   []string
		Style   template.CSS
		Script  template.JS
	}{h, notice, links, template.CSS(style), template.JS(script)})
}
