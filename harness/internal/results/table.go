package results

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/shaderstat/shaderstat/db"
)

// A table is a CSV of fossilize-replay.
type table struct {
	*file
	header *header
	cells  []cell // the header's statistics
	fields [][]byte

	apps        map[string]string     // by how the file spells them
	executables map[string]executable // likewise
	typed       map[int]bool          // the statistics that have had a value
	index       index                 // of run.Results
	pipeline    []db.Result           // the rows just read, which are of one pipeline
	lines       []int                 // their numbers
	failures    []db.Result           // of an export
	lineSize    int                   // of the last row
}

// An executable is a driver's name, and the stage that it stands for.
type executable struct{ name, stage string }

// A cell leads from a column of the file to one of the run.
type cell struct {
	field, statistic int
	foreign          bool // whether it is of no statistic that we know
	counts           bool // whether it is known to hold numbers
}

func newTable(f *file) *table {
	f.run.Origin = db.FromCSV
	return &table{file: f, apps: map[string]string{}, executables: map[string]executable{}, typed: map[int]bool{}}
}

func (t *table) line(line []byte) error {
	var err error
	if t.header != nil {
		t.fields = split(t.fields[:0], line, t.header.separator)
		if cell := t.annotation(); cell != nil {
			return t.annotate(cell)
		}
		if len(t.fields) >= len(t.header.names) {
			err = t.row(line)
			if err == nil {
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
	if h.midLine {
		t.note(noteCut)
	}
	t.endPipeline()
	t.header, t.cells = h, nil
	for i, name := range h.names {
		if !h.isStatistic(i) {
			continue
		}
		name, _ = db.UnescapeName(name)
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
	executable, err := t.executable(fields[h.executable])
	if err != nil {
		return err
	}
	r := db.Result{Values: t.newValues(), Executable: executable.name}
	if h.wave >= 0 && len(fields[h.wave]) > 0 {
		_, wave, ok := parseCell(fields[h.wave], h.separator)
		r.Wave = int(wave.Float())
		if !ok {
			return fmt.Errorf("%s is %.40q, which is not a number", h.names[h.wave], fields[h.wave])
		}
	}
	if h.source >= 0 {
		err := readSource(&r.Source, fields[h.source])
		if err != nil {
			return err
		}
	}
	for i := range t.cells {
		c := &t.cells[i]
		if n, ok := natural(fields[c.field]); ok && c.counts {
			r.Values[c.statistic] = n
			continue
		}
		r.Values[c.statistic], err = t.value(c, fields[c.field])
		if err != nil {
			return err
		}
	}
	if len(fields[h.pipeline]) == 0 {
		t.note("left out, since it names no pipeline")
		return nil
	}
	if t.unended && len(fields[len(fields)-1]) == 0 && len(t.pipeline) > 0 && !slices.Contains(t.pipeline[len(t.pipeline)-1].Values, db.Missing) && slices.Contains(r.Values, db.Missing) {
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
	name, _ := db.UnescapeName(string(fields[h.pipeline]))
	r.Shader = db.Shader{App: app, Name: name, Stage: executable.stage}
	t.lineSize = len(line)
	t.add(r)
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

// executable also guards against columns that have slipped.
func (t *table) executable(text []byte) (executable, error) {
	if e, ok := t.executables[string(text)]; ok {
		return e, nil
	}
	name, _ := db.UnescapeName(string(text))
	if name == "" {
		return executable{}, errors.New("the column Executable name is empty")
	}
	if _, _, isValue := db.ParseValue(name); isValue {
		return executable{}, fmt.Errorf("the executable's name is %.40q; the row has %d columns and the header %d", name, len(t.fields), len(t.header.names))
	}
	e := executable{name, db.StageOf(name, 0)}
	t.executables[string(text)] = e
	return e, nil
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
		t.typed[c.statistic], s.Kind = true, kind
		if kind == db.Bits {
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

// add holds a row back until its pipeline is whole.
func (t *table) add(r db.Result) {
	if len(t.pipeline) > 0 && (t.pipeline[0].Shader.Name != r.Shader.Name || t.pipeline[0].Shader.App != r.Shader.App) {
		t.endPipeline()
	}
	t.pipeline = append(t.pipeline, r)
	t.lines = append(t.lines, t.number)
}

// endPipeline makes results of the rows. A pipeline may have several executables
// of one stage, which are numbered; any other repeat replaces what came before.
func (t *table) endPipeline() {
	if len(t.pipeline) == 0 {
		return
	}
	results := &t.run.Results
	if *results == nil {
		// Growing would take twice the memory for a moment.
		expected := min(t.size/int64(t.lineSize)*9/8, 1<<20)
		*results = make([]db.Result, 0, expected)
	}
	stages := make([]string, 0, 8)
	for i := range t.pipeline {
		stages = append(stages, t.pipeline[i].Shader.Stage)
	}
	for i, ordinal := range db.Ordinals(stages) {
		r := t.pipeline[i]
		r.Shader = r.Shader.Numbered(ordinal)
		if ordinal > 1 && !db.IsRayTracing(r.Shader.Stage) {
			t.noteAt(t.lines[i], "the pipeline has that executable twice; the two are paired by their order")
		}
		slot := t.index.slot(*results, &r.Shader)
		if *slot == 0 {
			*results = append(*results, r)
			*slot = int32(len(*results))
		} else {
			(*results)[*slot-1] = r
			t.noteAt(t.lines[i], noteReplaced)
		}
	}
	t.pipeline, t.lines = t.pipeline[:0], t.lines[:0]
}

func (t *table) finish() {
	t.endPipeline()
	names := takeEscapedApps(t.apps)
	maps.Copy(names, appNames(t.apps))
	for i := range t.run.Results {
		s := &t.run.Results[i].Shader
		s.App = names[s.App]
	}
	t.addFailures()
}
