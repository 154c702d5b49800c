package db

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Run is a corpus compiled under one configuration.
type Run struct {
	Header
	Statistics []Statistic
	Results    []Result // at most one for each shader
	Fired      []Firing
	Warnings   []string  // about input that could not be read
	Verdicts   []Verdict // for the shaders that were executed
	Timings    []Timing  // none unless compile time was measured
}

// A Header says what a run is, without its results.
type Header struct {
	ID       int64
	Name     string
	Started  time.Time
	Finished time.Time // zero unless every shader has its result

	Config     string   // as the user wrote it
	Definition string   // what Config stood for, in full
	Compiler   string   // the compiler's identity
	Revision   string   // its git revision, if known
	Chip       string   // what it compiled for, if known
	Corpus     []string // paths; none for the built-in corpus
	Origin     Origin
	Shard      Shard // zero for a whole run

	Shaders int           // how many results there are
	Failed  int           // how many of them are failures
	CPUTime time.Duration // zero if it was not measured
}

// An Origin says where a run's numbers came from.
type Origin string

// The origins of a run.
const (
	Compiled Origin = ""
	FromCSV  Origin = "csv" // of fossilize-replay
	FromLog  Origin = "log" // of shader-db
)

// A Shader is what stays the same about a shader from run to run.
type Shader struct {
	App   string
	Name  string // a pipeline's hash, or a file's path below the app
	Stage string
}

// String returns the name that reports give the shader.
func (s Shader) String() string { return s.App + "/" + s.Name + "/" + s.Stage }

// Compare orders shaders by app, name and stage.
func (s Shader) Compare(t Shader) int {
	if s.App != t.App {
		return strings.Compare(s.App, t.App)
	}
	return cmp.Or(strings.Compare(s.Name, t.Name), strings.Compare(s.Stage, t.Stage))
}

// A Digest is a hash of some content. The zero Digest means unknown.
type Digest [16]byte

// A Result is what became of one shader in one run.
type Result struct {
	Shader  Shader
	Source  Digest   // of the module and its pipeline state
	Wave    int      // lanes per wave; 0 if unknown
	Values  []Value  // in the order of [Run.Statistics], and perhaps fewer
	Failure *Failure // nil if it compiled
	// Schedule is the scheduling mode that Intel's compiler logs.
	Schedule string
	// Executable is the driver's own name for the stage, if a driver compiled it.
	Executable string
}

// Value returns the i'th statistic of the run, or [Missing].
func (r *Result) Value(i int) Value {
	if i < 0 || i >= len(r.Values) {
		return Missing
	}
	return r.Values[i]
}

// A Failure says why a shader has no statistics.
type Failure struct {
	Kind   string // one word, such as "unsupported" or "crash"
	Detail string
	Trace  string // the compiler's stack, if it crashed or was stopped
}

// A Firing says how often a pass or a rule changed something in a run.
type Firing struct {
	Name    string
	Times   int64
	Shaders int
}

// Begin records that runs have started, and sets their IDs. They have no
// results and are unfinished until [DB.Store].
func (d *DB) Begin(runs ...*Run) error {
	for _, r := range runs {
		if _, isNumber := runNumber(r.Name); isNumber || r.Name == "" {
			return fmt.Errorf("a run cannot be named %q: choose a name that is neither empty nor a number", r.Name)
		}
	}
	return d.explain(d.write(func(w *writer) error {
		for _, r := range runs {
			if err := w.begin(r); err != nil {
				return err
			}
		}
		return nil
	}))
}

func (w *writer) begin(r *Run) error {
	corpus, err := json.Marshal(append([]string{}, r.Corpus...))
	if err != nil {
		return err
	}
	r.ID, err = w.find(query("run-begin"), r.Name, timestamp(r.Started), r.Config, r.Definition, r.Compiler,
		r.Revision, r.Chip, string(corpus), r.Origin, r.Shard.Index, r.Shard.Count, r.Shard.Corpus)
	return err
}

// Runs lists the runs, oldest first.
func (d *DB) Runs() ([]Header, error) {
	entries, err := d.entries()
	var headers []Header
	for _, e := range entries {
		headers = append(headers, e.Header)
	}
	return headers, err
}

// An entry is a run's header, and what identifies it among databases.
type entry struct {
	Header
	uid string
}

func (d *DB) entries() ([]entry, error) {
	var entries []entry
	err := eachRow(d.sql, query("run-list"), func(row *sql.Rows) error {
		e, err := scanEntry(row)
		entries = append(entries, e)
		return err
	})
	if err != nil {
		return nil, d.explain(err)
	}
	return entries, nil
}

func scanEntry(row *sql.Rows) (entry, error) {
	var (
		h        entry
		started  string
		finished sql.NullString
		corpus   []byte
		seconds  sql.NullFloat64
	)
	err := row.Scan(&h.ID, &h.Name, &started, &finished, &h.Config, &h.Definition,
		&h.Compiler, &h.Revision, &h.Chip, &corpus, &h.Origin, &h.Shaders, &h.Failed, &seconds,
		&h.uid, &h.Shard.Index, &h.Shard.Count, &h.Shard.Corpus)
	if err != nil {
		return h, err
	}
	h.CPUTime = time.Duration(seconds.Float64 * float64(time.Second))
	err = errors.Join(json.Unmarshal(corpus, &h.Corpus), h.Started.UnmarshalText([]byte(started)))
	if finished.Valid {
		err = errors.Join(err, h.Finished.UnmarshalText([]byte(finished.String)))
	}
	return h, err
}

// resolve finds the run that a user means by a number or a name.
func resolve(headers []Header, ref string) (Header, error) {
	number, isNumber := runNumber(ref)
	var unfinished int64
	for _, h := range slices.Backward(headers) {
		switch {
		case isNumber && h.ID == number:
			return h, nil
		case h.Name == ref && !h.Finished.IsZero():
			return wholeOf(headers, h), nil
		case h.Name == ref && unfinished == 0:
			unfinished = h.ID
		}
	}
	if unfinished != 0 {
		return Header{}, fmt.Errorf("run %q did not finish: repeat its command to complete it, or call it by its number, %d", ref, unfinished)
	}
	return Header{}, fmt.Errorf("there is no run %q: `shaderstat runs` lists them", ref)
}

// wholeOf returns the run that a shard was merged into, or else h itself. Such a
// run starts with its first shard, so the others would count as later than it.
func wholeOf(headers []Header, h Header) Header {
	if h.Shard == (Shard{}) {
		return h
	}
	for _, w := range slices.Backward(headers) {
		if w.Name == h.Name && w.Shard == (Shard{}) && w.ID > h.ID && !w.Finished.Before(h.Finished) {
			return w
		}
	}
	return h
}

func runNumber(ref string) (int64, bool) {
	n, err := strconv.ParseInt(ref, 10, 64)
	return n, err == nil
}

// timestamp is NULL for the zero time.
func timestamp(t time.Time) sql.NullString {
	return sql.NullString{String: t.UTC().Format(time.RFC3339), Valid: !t.IsZero()}
}
