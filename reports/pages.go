package reports

import (
	"bytes"
	"fmt"
	"io"
)

// Write writes both comparisons and the trends for a terminal or a mail.
func (r *Review) Write(w io.Writer, trends *History) error {
	var text bytes.Buffer
	run, previous, baseline := r.run.ID, r.previous.other.ID, r.baseline.other.ID
	var err error
	if previous == run {
		err = r.writeStart(&text)
	} else {
		err = r.previous.writeBlock(&text, run)
	}
	if err != nil {
		return err
	}
	switch baseline {
	case run:
		fmt.Fprintf(&text, "Run %d is the baseline.\n\n", run)
	case previous:
		fmt.Fprintf(&text, "The baseline is run %d too.\n\n", baseline)
	default:
		err = r.baseline.writeBlock(&text, run)
	}
	if err != nil {
		return err
	}
	err = trends.Write(&text, "table")
	if err != nil {
		return err
	}
	_, err = text.WriteTo(w)
	return err
}

// writeStart lists the miscompiles of a first run, which no comparison shows.
func (r *Review) writeStart(text *bytes.Buffer) (err error) {
	if CheckMiscompiles(r.run) != nil {
		err = ListVerdicts(text, r.run)
		text.WriteString("\n")
	}
	fmt.Fprintf(text, "Run %d starts the series.\n\n", r.run.ID)
	return err
}

func (v *nightComparison) writeBlock(text *bytes.Buffer, run int64) error {
	fmt.Fprintf(text, "Run %d against the %s, %d:\n\n", run, v.role, v.other.ID)
	err := v.write(text, "commit", nil)
	text.WriteString("\n")
	return err
}

func (v *nightComparison) write(w io.Writer, name string, code Lister) error {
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
