package reports

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Write writes both comparisons and the trends for a terminal or a mail.
func (r *Review) Write(w io.Writer, trends *History) error {
	var text bytes.Buffer
	if CheckMiscompiles(r.run) != nil && r.views[0].other.ID == r.run.ID {
		err := ListVerdicts(&text, r.run) // since no comparison is printed
		if err != nil {
			return err
		}
		text.WriteString("\n")
	}
	for i, v := range r.views {
		switch {
		case v.other.ID == r.run.ID && i == 0:
			fmt.Fprintf(&text, "Run %d starts the series.\n\n", r.run.ID)
		case v.other.ID == r.run.ID:
			fmt.Fprintf(&text, "Run %d is the baseline.\n\n", r.run.ID)
		case i > 0 && v.other.ID == r.views[0].other.ID:
			fmt.Fprintf(&text, "The baseline is run %d too.\n\n", v.other.ID)
		default:
			fmt.Fprintf(&text, "Run %d against the %s, %d:\n\n", r.run.ID, v.role, v.other.ID)
			err := v.write(&text, "commit", nil)
			if err != nil {
				return err
			}
			text.WriteString("\n")
		}
	}
	err := trends.Write(&text, "table")
	if err != nil {
		return err
	}
	_, err = text.WriteTo(w)
	return err
}

func (v *nightView) write(w io.Writer, name string, code Lister) error {
	format, err := ParseFormat(name)
	if err != nil {
		return err
	}
	format.Code = code
	notices, err := v.comparison.Write(w, format)
	if name != "html" {
		notices = append(notices, v.notes...)
	}
	for _, notice := range notices {
		fmt.Fprintf(w, "\n%s\n", notice)
	}
	return err
}

// Publish writes the comparisons to a folder as run-N and run-N-baseline, and the
// trends as index, each in markdown and in HTML.
func (r *Review) Publish(dir string, trends *History) error {
	err := os.MkdirAll(dir, 0o777)
	if err != nil {
		return err
	}
	for _, v := range r.views {
		stem := filepath.Join(dir, fmt.Sprintf("run-%d%s", r.run.ID, v.suffix))
		err := publish(stem, func(w io.Writer, format string) error { return v.write(w, format, r.Code) })
		if err != nil {
			return err
		}
	}
	linked := *trends
	linked.Link = func(run int64) string {
		name := fmt.Sprintf("run-%d.html", run)
		_, err := os.Stat(filepath.Join(dir, name))
		if err != nil {
			return ""
		}
		return name
	}
	return publish(filepath.Join(dir, "index"), linked.Write)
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
