// Package results reads the files that Mesa's tools write, as runs: the CSV of
// fossilize-replay, and the log of shader-db's run.
//
// It takes them as people have them: compressed, appended to one another, cut
// short, mixed with a driver's messages, or saved again by a spreadsheet. What
// it leaves out becomes a warning of the run.
package results

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/shaderstat/shaderstat/db"
)

// ErrForeign is the error for a file of neither family.
var ErrForeign = errors.New(`it is neither a CSV of fossilize-replay, with the columns Database, Pipeline hash and Executable name, nor a log of shader-db, with lines such as "PATH - FS shader: 12 inst"`)

// A format gathers the lines of one family of file.
type format interface {
	line(text []byte) error
	finish()
}

// A file is a run being read.
type file struct {
	run     db.Run
	size    int64 // in bytes; 0 if unknown
	number  int   // of the current line
	unended bool  // whether that is the last, and has no line break

	columns map[string]int // of run.Statistics, by name
	pool    []db.Value     // from which results' values are cut
	notes   []note
}

// A note is something that is said once of several lines.
type note struct {
	text         string
	first, count int
}

// Read reads a file of either family, whose size may be given as a hint.
func Read(r io.Reader, size int64) (*db.Run, error) {
	text, done, err := plainText(r)
	if err != nil {
		return nil, err
	}
	defer done()
	f := &file{size: size, columns: map[string]int{}}
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, 256<<10), 64<<20)
	lines.Split(f.splitLines)

	var family format
	for lines.Scan() {
		f.number++
		line := trimLine(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		if family == nil {
			family = f.recognise(line)
		}
		if family != nil {
			if err := family.line(line); err != nil {
				return nil, fmt.Errorf("line %d: %w", f.number, err)
			}
		}
	}
	if errors.Is(lines.Err(), io.ErrUnexpectedEOF) {
		f.note("the compressed file is cut short")
	} else if lines.Err() != nil {
		return nil, lines.Err()
	}
	return f.finish(family)
}

func (f *file) recognise(line []byte) format {
	if _, ok := findHeader(line); ok {
		return newTable(f)
	}
	if _, ok := parseMessage(string(line)); ok {
		return &log{file: f, threads: map[string]bool{}}
	}
	return nil
}

func (f *file) finish(family format) (*db.Run, error) {
	switch {
	case f.number == 0:
		return nil, errors.New("the file is empty")
	case family == nil:
		return nil, ErrForeign
	}
	family.finish()
	r := &f.run
	for _, n := range f.notes {
		where := fmt.Sprint("line ", n.first)
		if n.count > 1 {
			where += fmt.Sprintf(" and %d more", n.count-1)
		}
		r.Warnings = append(r.Warnings, where+": "+n.text)
	}
	if len(r.Results) == 0 {
		return nil, errors.New("it has no whole row of statistics")
	}
	r.Started, r.Shaders = time.Now(), len(r.Results)
	r.Finished = r.Started
	return r, nil
}

func (f *file) note(text string) { f.noteAt(f.number, text) }

func (f *file) noteAt(line int, text string) {
	for i := range f.notes {
		if f.notes[i].text == text {
			f.notes[i].count++
			return
		}
	}
	f.notes = append(f.notes, note{text, line, 1})
}

// What both families say.
const (
	noteCut      = "left out, since it is cut short"
	noteUnended  = "the last line has no line break, so its last value may be cut short"
	noteReplaced = "the shader was listed before, as in runs that are appended; the last counts"
)

// column returns the position of a statistic, which it adds if it is new.
func (f *file) column(s db.Statistic) int {
	i, ok := f.columns[s.Name]
	if !ok {
		i, f.run.Statistics = len(f.run.Statistics), append(f.run.Statistics, s)
		f.columns[s.Name] = i
	}
	return i
}

// newValues returns room for a result's values, all missing.
func (f *file) newValues() []db.Value {
	n := len(f.run.Statistics)
	if len(f.pool) < n {
		f.pool = make([]db.Value, 512*n)
	}
	values := f.pool[:n:n]
	f.pool = f.pool[n:]
	for i := range values {
		values[i] = db.Missing
	}
	return values
}

// splitLines takes the line breaks of any system.
func (f *file) splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexByte(data, '\n')
	if end < 0 {
		end = len(data)
	}
	switch cr := bytes.IndexByte(data[:end], '\r'); {
	case cr >= 0 && cr < end-1:
		return cr + 1, data[:cr], nil
	case end < len(data):
		return end + 1, data[:end], nil
	case atEOF && end > 0:
		f.unended = cr < 0
		return end, data, nil
	}
	return 0, nil, nil
}
