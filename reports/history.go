package reports

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/dashboard"
	"github.com/shaderstat/shaderstat/reports/internal/layout"
	"github.com/shaderstat/shaderstat/reports/internal/trend"
)

// A Window says which runs a [History] follows.
type Window struct {
	Series    string
	Last      int     // how many of its latest runs
	Threshold float64 // the change of a total, in percent, that is flagged
}

// Check finds the mistakes that do not depend on a database.
func (w Window) Check() error {
	switch {
	case w.Last < 1:
		return errors.New("--last must be at least 1")
	case !(w.Threshold > 0):
		return errors.New("--threshold must be more than 0")
	}
	return nil
}

// A History is the trends of a series, computed once for any number of formats.
type History struct {
	// App, if set, is what the table and markdown show in place of the whole corpus.
	App string

	h        *trend.History
	database string
}

// Follow compares each run of a window with the one before. It reads no other.
func Follow(d *db.DB, w Window) (*History, error) {
	if err := w.Check(); err != nil {
		return nil, err
	}
	missed, err := d.MissedNights(w.Series)
	if err != nil {
		return nil, err
	}
	runs, err := d.Series(w.Series)
	if errors.Is(err, db.ErrNoSeries) && len(missed) > 0 {
		h := trend.Empty(w.Series)
		h.Missed = missed
		return &History{h: h, database: d.Path()}, nil
	}
	if err != nil {
		return nil, err
	}
	h, err := trend.New(d.Walk(runs[max(0, len(runs)-w.Last):]), w.Threshold/100)
	if err != nil {
		return nil, err
	}
	h.Missed = append(h.Missed, missed...)
	h.Missed = h.MissedSince(h.Runs[0])
	return &History{h: h, database: d.Path()}, nil
}

// Write writes the history as "table", "markdown", "json" or "html".
func (h *History) Write(w io.Writer, format string) error {
	if h.App != "" && !slices.ContainsFunc(h.h.Lines, func(l *trend.Line) bool { return l.App == h.App }) {
		return fmt.Errorf("series %q has no app %q", h.h.Series, h.App)
	}
	switch format {
	case "table":
		return buffered(w, func(w *bufio.Writer) { layout.HistoryTable(w, h.h, h.App) })
	case "markdown":
		return buffered(w, func(w *bufio.Writer) { layout.HistoryMarkdown(w, h.h, h.App, nil, nil) })
	case "json":
		return json.NewEncoder(w).Encode(h.h)
	case "html":
		return h.dashboard(layout.NewStatus(h.h, nil, nil), nil).Write(w)
	}
	return fmt.Errorf("unknown format %q: choose one of table, markdown, json, html", format)
}

func (h *History) dashboard(status *layout.Status, beside map[string]bool) *dashboard.Page {
	return &dashboard.Page{History: h.h, Status: status, Command: layout.ReportCommand(h.database), Beside: beside}
}
