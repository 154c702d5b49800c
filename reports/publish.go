package reports

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/dashboard"
	"github.com/shaderstat/shaderstat/reports/internal/layout"
)

// A Site is a folder of pages for a web server, which several series may share.
type Site string

// Publish writes a night's comparisons as run-N and run-N-baseline, and then its
// dashboard, each in markdown and in HTML.
func (s Site) Publish(r *Review, trends *History, code Lister) error {
	for _, v := range []*nightComparison{r.previous, r.baseline} {
		err := s.writeBoth(layout.PageStem(r.run.ID, v.role),
			func(w io.Writer) error { return v.write(w, "markdown", code) },
			func(w io.Writer) error { return v.write(w, "html", code) })
		if err != nil {
			return err
		}
	}
	return s.writeDashboard(trends, r.reports(), r.Breaches)
}

// Refresh writes the dashboard of a series after a night that has no [Review]. The
// last run, if there is one, is judged again. An error in that is shown and returned.
func (s Site) Refresh(d *db.DB, w Window, g Gate, timeGate bool) error {
	trends, err := Follow(d, w)
	if err != nil {
		return err
	}
	runs := trends.h.Runs
	if len(runs) == 0 {
		return s.writeDashboard(trends, nil, nil)
	}
	night, err := LoadNight(d, w.Series, runs[len(runs)-1].Run)
	if err != nil {
		return err
	}
	r, err := night.Review(g, timeGate)
	if err != nil {
		return errors.Join(err, s.writeDashboard(trends, nil, []string{Printable(err.Error())}))
	}
	return s.writeDashboard(trends, r.reports(), r.Breaches)
}

// writeDashboard writes series-NAME, and an index. That is the same page, until the
// folder has a second series.
func (s Site) writeDashboard(trends *History, latest []*layout.Report, breaches []string) error {
	status := layout.NewStatus(trends.h, latest, breaches)
	entry := layout.SeriesEntry{Series: trends.h.Series, Verdict: status.Verdict, Failed: status.Failed, When: status.When}
	beside := map[string]bool{}
	for _, name := range s.names("*.html") {
		beside[name] = true
	}
	html := trends.dashboard(status, beside).Write
	markdown := func(w io.Writer) error {
		return buffered(w, func(w *bufio.Writer) { layout.HistoryMarkdown(w, trends.h, "", latest, breaches) })
	}
	err := s.writeBoth(entry.Stem(), markdown, html)
	if err != nil {
		return err
	}
	err = s.write(entry.Stem()+".json", func(w io.Writer) error { return json.NewEncoder(w).Encode(entry) })
	if err != nil {
		return err
	}
	entries, err := s.entries()
	if err != nil {
		return err
	}
	if len(entries) > 1 {
		return s.WriteIndex()
	}
	return s.writeBoth("index", markdown, html)
}

// WriteIndex lists the series in the folder and in those of its chips, if there are any.
func (s Site) WriteIndex() error {
	entries, err := s.entries()
	if err != nil || len(entries) == 0 {
		return err
	}
	markdown := func(w io.Writer) error {
		return buffered(w, func(w *bufio.Writer) { layout.IndexMarkdown(w, entries) })
	}
	return s.writeBoth("index", markdown, func(w io.Writer) error { return dashboard.WriteIndex(w, entries) })
}

// entries reads what each series last said of itself, in the folder or one below it.
func (s Site) entries() (entries []layout.SeriesEntry, err error) {
	for _, name := range append(s.names("series-*.json"), s.names("*/series-*.json")...) {
		path := filepath.Join(string(s), name)
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		var entry layout.SeriesEntry
		err = json.Unmarshal(text, &entry)
		if err != nil {
			return nil, fmt.Errorf("%s is damaged, and may be deleted: %w", path, err)
		}
		folder, _, isBelow := strings.Cut(name, "/")
		if isBelow {
			entry.Folder = folder
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

func (s Site) names(pattern string) []string {
	names, _ := fs.Glob(os.DirFS(string(s)), pattern) // only a bad pattern is an error
	return names
}

func (s Site) writeBoth(stem string, markdown, html func(io.Writer) error) error {
	err := s.write(stem+".md", markdown)
	if err != nil {
		return err
	}
	return s.write(stem+".html", html)
}

// write replaces a file whole, since a web server may be reading it.
func (s Site) write(name string, content func(io.Writer) error) error {
	var text bytes.Buffer
	err := content(&text)
	if err != nil {
		return err
	}
	err = os.MkdirAll(string(s), 0o777)
	if err != nil {
		return err
	}
	path := filepath.Join(string(s), name)
	draft := fmt.Sprintf("%s.%d", path, os.Getpid())
	err = os.WriteFile(draft, text.Bytes(), 0o666)
	if err != nil {
		return errors.Join(err, os.RemoveAll(draft))
	}
	return os.Rename(draft, path)
}
