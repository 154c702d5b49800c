package db

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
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
	// OwnRules are those of its configuration's files.
	OwnRules []OwnRule
	// Counterexamples show rules of its configuration to be wrong.
	Counterexamples []Counterexample
}

// Names returns the shader of each result.
func (r *Run) Names() []Shader {
	shaders := make([]Shader, len(r.Results))
	for i := range r.Results {
		shaders[i] = r.Results[i].Shader
	}
	return shaders
}

// A Header says what a run is, without its results.
type Header struct {
	ID       int64  // its number, once it is stored
	Database string // the path that its database was opened with
	Name     string
	Started  time.Time
	Finished time.Time // zero unless every shader has its result

	Config     string   // as the user wrote it
	Definition string   // what Config stood for, in full
	Compiler   string   // the compiler's identity
	Revision   string   // its git revision, if known
	Subject    string   // of that commit, if it was built from one
	Driver     string   // its name and version, if a driver compiled it
	Chip       string   // what it compiled for, if known
	Corpus     []string // paths; none for the built-in corpus
	Origin     Origin
	// File is set if the run stands for a result file, whose path is its Name.
	// A run that was imported from one does not.
	File  bool
	Shard Shard // zero for a whole run
	// Comparison is the same in the runs that one command made to be compared,
	// and empty in a run that was made alone.
	Comparison string

	Shaders int           // how many results there are
	Failed  int           // how many of them are failures
	CPUTime time.Duration // zero if it was not measured
}

// Stored reports whether the run is in a database. A file is not, nor is a step
// of a bisection.
func (h *Header) Stored() bool { return h.ID > 0 }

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
	return d.explain(d.write(func(w *writer) {
		for _, r := range runs {
			r.Database = d.path
			w.begin(r)
		}
	}))
}

func (w *writer) begin(r *Run) {
	r.ID = w.find(query("run-begin"), w.release(r.Name), r.Name, timestamp(r.Started), r.Config, r.Definition, r.Compiler, r.Revision,
		r.Chip, jsonColumn{append([]string{}, r.Corpus...)}, r.Origin, r.Shard.Index, r.Shard.Count, r.Shard.Corpus, r.Comparison, r.Subject, r.Driver)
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
		e.Database = d.path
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
		seconds  sql.NullFloat64
	)
	err := row.Scan(&h.ID, &h.Name, &started, &finished, &h.Config, &h.Definition,
		&h.Compiler, &h.Revision, &h.Chip, jsonColumn{&h.Corpus}, &h.Origin, &h.Shaders, &h.Failed, &seconds,
		&h.uid, &h.Shard.Index, &h.Shard.Count, &h.Shard.Corpus, &h.Comparison, &h.Subject, &h.Driver)
	if err != nil {
		return h, err
	}
	h.CPUTime = time.Duration(seconds.Float64 * float64(time.Second))
	err = h.Started.UnmarshalText([]byte(started))
	if finished.Valid {
		err = errors.Join(err, h.Finished.UnmarshalText([]byte(finished.String)))
	}
	return h, err
}

// timestamp is NULL for the zero time.
func timestamp(t time.Time) sql.NullString {
	return sql.NullString{String: t.UTC().Format(time.RFC3339), Valid: !t.IsZero()}
}
