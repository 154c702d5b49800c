package results

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/db"
)

// A table is a CSV of fossilize-replay.
type table struct {
	*file
	header *header
	cells  []cell // the header's statistics
	fields [][]byte

	apps, stages map[string]string // by how the file spells them
	typed        map[int]bool      // the statistics that have had a value
	index        index             // of run.Results
	pipeline     []db.Shader       // the rows just read, which are of one pipeline
}

// A cell leads from a column of the file to one of the run.
type cell struct {
	field, statistic int
	foreign          bool // whether it is of no statistic that we know
	counts           bool // whether it is known to hold numbers
}

func newTable(f *file) *table {
	f.run.Origin = db.FromCSV
	return &table{file: f, apps: map[string]string{}, stages: map[string]string{}, typed: map[int]bool{}}
}

func (t *table) line(line []byte) error {
	var err error
	if t.header != nil {
		t.fields = split(t.fields[:0], line, t.header.separator)
		if len(t.fields) >= len(t.header.names) {
			if err = t.row(line); err == nil {
				return nil
			}
		}
	}
	if h, ok := findHeader(line); ok {
		return t.setHeader(h)
	}
	switch {
	case t.unended:
		t.note(noteCut)
	case err != nil:
		return err
	case len(t.fields) > max(t.header.pipeline, 2):
		t.note("left out, since it has fewer columns than the header")
	default:
		t.note("left out, since it is not a row of statistics")
	}
	return nil
}

func (t *table) setHeader(h *header) error {
	if h.glued {
		t.note(noteCut)
	}
	t.header, t.cells, t.pipeline = h, nil, nil
	for i, name := range h.names {
		if !h.isStatistic(i) {
			continue
		}
		s, place := db.Describe(name)
		c := cell{field: i, foreign: place < 0, statistic: t.column(s)}
		if slices.ContainsFunc(t.cells, func(d cell) bool { return d.statistic == c.statistic }) {
			return fmt.Errorf("two columns hold %s: rename or remove one", s.Name)
		}
		t.cells = append(t.cells, c)
	}
	if len(t.cells) == 0 {
		return errors.New("the header has no statistics")
	}
	return nil
}

func (t *table) row(line []byte) error {
	h, fields := t.header, t.fields
	for len(fields) > len(h.names) && len(fields[len(fields)-1]) == 0 {
		fields = fields[:len(fields)-1]
	}
	if extra := len(fields) - len(h.names); extra > 0 { // the path has commas
		fields[h.database] = joinPath(line, fields[h.database:h.database+extra+1], h.separator)
		fields = slices.Delete(fields, h.database+1, h.database+extra+1)
	}
	stage, err := t.stage(fields[h.executable])
	if err != nil {
		return err
	}
	r := db.Result{Values: t.newValues()}
	if h.wave >= 0 && len(fields[h.wave]) > 0 {
		_, wave, ok := parseCell(fields[h.wave], h.separator)
		if r.Wave = int(wave.Float()); !ok {
			return fmt.Errorf("%s is %.40q, which is not a number", h.names[h.wave], fields[h.wave])
		}
	}
	for i := range t.cells {
		c := &t.cells[i]
		if n, ok := natural(fields[c.field]); ok && c.counts {
			r.Values[c.statistic] = n
		} else if r.Values[c.statistic], err = t.value(c, fields[c.field]); err != nil {
			return err
		}
	}
	if len(fields[h.pipeline]) == 0 {
		t.note("left out, since it names no pipeline")
		return nil
	}
	if t.unended && len(fields[len(fields)-1]) == 0 && len(t.run.Results) > 0 && !slices.Contains(t.run.Results[len(t.run.Results)-1].Values, db.Missing) && slices.Contains(r.Values, db.Missing) {
		t.note(noteCut)
		return nil
	} else if t.unended {
		t.note(noteUnended)
	}
	app, ok := t.apps[string(fields[h.database])]
	if !ok {
		app = string(fields[h.database])
		t.apps[app] = app
	}
	r.Shader = db.Shader{App: app, Name: string(fields[h.pipeline]), Stage: stage}
	t.add(r, len(line))
	return nil
}

// joinPath puts a path together again, with the spaces that its parts had.
func joinPath(line []byte, parts [][]byte, separator byte) []byte {
	start := bytes.Index(line, parts[0])
	if raw := bytes.SplitN(line[max(start, 0):], []byte{separator}, len(parts)+1); start >= 0 && len(raw) >= len(parts) {
		parts = raw[:len(parts)]
	}
	return bytes.Join(parts, []byte{separator})
}

// stage also guards against columns that have slipped.
func (t *table) stage(executable []byte) (string, error) {
	stage, ok := t.stages[string(executable)]
	if !ok {
		if len(executable) == 0 {
			return "", errors.New("the column Executable name is empty")
		}
		if _, _, isValue := db.ParseValue(string(executable)); isValue {
			return "", fmt.Errorf("the executable's name is %.40q; the row has %d columns and the header %d", executable, len(t.fields), len(t.header.names))
		}
		stage = db.StageOf(string(executable))
		t.stages[string(executable)] = stage
	}
	return stage, nil
}

// value reads a cell. A statistic is of the kind of its first value.
func (t *table) value(c *cell, text []byte) (db.Value, error) {
	s := &t.run.Statistics[c.statistic]
	kind, v, ok := parseCell(text, t.header.separator)
	switch {
	case len(text) == 0, !ok && absent.Match(text):
		return db.Missing, nil
	case !ok && c.foreign && !t.typed[c.statistic] && !slices.ContainsFunc(t.fields, pipelineHeading.Match):
		t.note(fmt.Sprintf("the text in the column %q is left out", s.Heading))
		return db.Missing, nil
	case !ok:
		return 0, fmt.Errorf("%s is %.40q, which is not a number; write it in digits alone, with a point before any decimals", t.header.names[c.field], text)
	case kind == s.Kind && kind != db.Number:
		return v, nil
	case !t.typed[c.statistic]:
		if t.typed[c.statistic], s.Kind = true, kind; kind == db.Bits {
			s.Better = db.Neither
		}
	case (kind == db.Bits) != (s.Kind == db.Bits):
		return 0, fmt.Errorf("%s is %.40q, but only some of its values are hexadecimal", t.header.names[c.field], text)
	default:
		s.Kind = kind // a boolean among numbers is 0 or 1
		if kind == db.Boolean {
			s.Kind = db.Number
		}
	}
	c.counts = s.Kind == db.Number
	return v, nil
}

var (
	absent = regexp.MustCompile(`(?i)^(-|#?n/?a|null|none)$`)
	// grouped matches thousands that cannot be taken for decimals.
	grouped = regexp.MustCompile(`^-?[1-9]\d{0,2}(([ '’\x{a0}\x{202f}]\d{3})+|(,\d{3}){2,}|(\.\d{3}){2,})$`)
	// thousand matches what is 1234 to some and 1.234 to others.
	thousand = regexp.MustCompile(`^-?[1-9]\d{0,2}[.,]\d{3}$`)
	nonDigit = regexp.MustCompile(`[^-\d]`)
)

// parseCell takes numbers as spreadsheets write them too. One that separates
// fields with semicolons has the comma for its decimal point.
func parseCell(text []byte, separator byte) (db.Kind, db.Value, bool) {
	if n, ok := natural(text); ok {
		return db.Number, n, true
	}
	var bits [8]byte
	if len(text) == 2+2*len(bits) && string(text[:2]) == "0x" { // a hash, of which every row has one
		_, err := hex.Decode(bits[:], text[2:])
		return db.Bits, db.Value(binary.BigEndian.Uint64(bits[:])), err == nil
	}
	s := string(text)
	switch hasComma := strings.Contains(s, ","); {
	case strings.HasPrefix(s, "0x"):
	case grouped.MatchString(s), separator == ',' && hasComma && thousand.MatchString(s):
		s = nonDigit.ReplaceAllString(s, "")
	case separator != ',' && thousand.MatchString(s):
		return "", 0, false
	case hasComma:
		s = strings.Replace(s, ",", ".", 1)
	}
	return db.ParseValue(s)
}

// natural reads what nearly all cells hold.
func natural(text []byte) (db.Value, bool) {
	var n int64
	for _, c := range text {
		if c-'0' > 9 {
			return 0, false
		}
		n = n*10 + int64(c-'0')
	}
	return db.ValueOf(float64(n)), 0 < len(text) && len(text) <= 18
}

// add adds a row. A pipeline may have several executables of one name, which
// are numbered; any other repeat replaces what came before.
func (t *table) add(r db.Result, lineSize int) {
	results := &t.run.Results
	if *results == nil {
		// Growing would take twice the memory for a moment.
		expected := min(t.size/int64(lineSize)*9/8, 1<<20)
		*results = make([]db.Result, 0, expected)
	}
	if len(t.pipeline) > 0 && (t.pipeline[0].Name != r.Shader.Name || t.pipeline[0].App != r.Shader.App) {
		t.pipeline = t.pipeline[:0]
	}
	repeats := 0
	for _, s := range t.pipeline {
		if s == r.Shader {
			repeats++
		}
	}
	if t.pipeline = append(t.pipeline, r.Shader); repeats > 0 {
		r.Shader.Name += fmt.Sprint(":", repeats+1)
		t.note("the pipeline has that executable twice; the two are paired by their order")
	}
	if slot := t.index.slot(*results, &r.Shader); *slot == 0 {
		*results = append(*results, r)
		*slot = int32(len(*results))
	} else {
		(*results)[*slot-1] = r
		t.note(noteReplaced)
	}
}

func (t *table) finish() {
	names := appNames(t.apps)
	for i := range t.run.Results {
		s := &t.run.Results[i].Shader
		s.App = names[s.App]
	}
}
