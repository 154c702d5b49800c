package reports

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/shaderstat/shaderstat/db"
)

// A Night is a run of a series, compared with the one before and with the baseline.
type Night struct {
	// Breaches has a line for each limit that either comparison passes.
	Breaches []string
	// Code, if set, gives the published comparisons the code of their examples.
	Code Lister

	run     *db.Run
	views   []nightView
	history *History
}

// A nightView is one of a night's comparisons.
type nightView struct {
	role, suffix string // of the other run, and of the files
	other        *db.Run
	comparison   *Comparison
	time         string
	code         Lister
}

// ReviewNight compares a run of a series, or with the number 0 its latest. With
// timeGate, a significant slowdown of the compiler is a breach too.
func ReviewNight(d *db.DB, w Window, run int64, g Gate, timeGate bool) (*Night, error) {
	series, err := d.Series(w.Series)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(series, func(h db.Header) bool { return h.ID == run })
	if run == 0 {
		at = len(series) - 1
	} else if at < 0 {
		return nil, fmt.Errorf("run %d is not in the series %q", run, w.Series)
	}
	n := new(Night)
	if n.run, err = d.Load(fmt.Sprint(series[at].ID)); err != nil {
		return nil, err
	}
	baseline, err := d.Baseline(w.Series)
	if err != nil {
		return nil, err
	}
	// The first run is its own predecessor, so that a mistake in the gate shows at once.
	for i, id := range []int64{series[max(0, at-1)].ID, baseline} {
		v := []nightView{{role: "previous run"}, {role: "baseline", suffix: "-baseline"}}[i]
		if v.other, err = d.Load(fmt.Sprint(id)); err != nil {
			return nil, err
		}
		if err := n.judge(v, g, timeGate); err != nil {
			return nil, err
		}
	}
	n.history, err = Follow(d, w)
	return n, err
}

func (n *Night) judge(v nightView, g Gate, timeGate bool) error {
	v.comparison = Compare(v.other, n.run)
	if err := v.comparison.CheckPaired(); err != nil {
		return fmt.Errorf("run %d against the %s, %d: %w; if that is meant, start another --series", n.run.ID, v.role, v.other.ID, err)
	}
	breaches, err := v.comparison.Judge(g)
	if len(n.run.Timings) > 0 && v.other.ID != n.run.ID {
		var slower bool
		if v.time, slower = JudgeTime(v.other, n.run); slower && timeGate {
			breaches = append(breaches, v.time)
		}
	}
	for _, b := range breaches {
		n.Breaches = append(n.Breaches, fmt.Sprintf("against the %s: %s", v.role, b))
	}
	n.views = append(n.views, v)
	return err
}

// Write writes both comparisons and the trends for a terminal or a mail.
func (n *Night) Write(w io.Writer) error {
	var text bytes.Buffer
	for i, v := range n.views {
		switch {
		case v.other.ID == n.run.ID && i == 0:
			fmt.Fprintf(&text, "Run %d starts the series.\n\n", n.run.ID)
		case v.other.ID == n.run.ID:
			fmt.Fprintf(&text, "Run %d is the baseline.\n\n", n.run.ID)
		case i > 0 && v.other.ID == n.views[0].other.ID:
			fmt.Fprintf(&text, "The baseline is run %d too.\n\n", v.other.ID)
		default:
			fmt.Fprintf(&text, "Run %d against the %s, %d:\n\n", n.run.ID, v.role, v.other.ID)
			if err := v.write(&text, "commit"); err != nil {
				return err
			}
			text.WriteString("\n")
		}
	}
	if err := n.history.Write(&text, "table"); err != nil {
		return err
	}
	_, err := text.WriteTo(w)
	return err
}

func (v *nightView) write(w io.Writer, name string) error {
	format, err := ParseFormat(name)
	if err != nil {
		return err
	}
	format.Code = v.code
	notices, err := v.comparison.Write(w, format)
	if v.time != "" && name != "html" {
		notices = append(notices, v.time)
	}
	for _, notice := range notices {
		fmt.Fprintf(w, "\n%s\n", notice)
	}
	return err
}

// Publish writes the comparisons to a folder as run-N and run-N-baseline, and the
// trends as index, each in markdown and in HTML.
func (n *Night) Publish(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	n.history.Link = func(run int64) string {
		name := fmt.Sprintf("run-%d.html", run)
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			return ""
		}
		return name
	}
	for _, v := range n.views {
		v.code = n.Code
		if err := publish(filepath.Join(dir, fmt.Sprintf("run-%d%s", n.run.ID, v.suffix)), v.write); err != nil {
			return err
		}
	}
	return publish(filepath.Join(dir, "index"), n.history.Write)
}

// publish replaces each file whole, since a web server may be reading it.
func publish(stem string, write func(w io.Writer, format string) error) error {
	for format, extension := range map[string]string{"markdown": ".md", "html": ".html"} {
		var text bytes.Buffer
		if err := write(&text, format); err != nil {
			return err
		}
		draft := fmt.Sprintf("%s%s.%d", stem, extension, os.Getpid())
		if err := os.WriteFile(draft, text.Bytes(), 0o666); err != nil {
			return errors.Join(err, os.RemoveAll(draft))
		}
		if err := os.Rename(draft, stem+extension); err != nil {
			return err
		}
	}
	return nil
}
