package db

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
)

// slotSize is how many shaders share a chunk. Changing one result rewrites its
// chunk, and every run lists all of its chunks; when a few percent of the
// results change, the sum of the two costs is least near 16. The changes view
// relies on its being the same for all runs.
const slotSize = 16

// Store writes the results of runs that have begun, all or none, and counts
// their Shaders and Failed. A run is stored once. It is finished if its
// Finished time is set.
func (d *DB) Store(runs ...*Run) error {
	return d.explain(d.write(func(w *writer) {
		s := newStorer(w)
		for _, r := range runs {
			s.storeRun(r)
			if w.err != nil {
				w.err = fmt.Errorf("storing run %q: %w", r.Name, w.err)
				return
			}
		}
	}))
}

// A storer finds the rows that earlier runs left, and adds those they did not.
type storer struct {
	*writer
	apps     map[string]bool // those whose shaders have been read
	shaders  map[Shader]int64
	failures map[Failure]int64
}

func newStorer(w *writer) *storer {
	return &storer{writer: w, apps: map[string]bool{}, shaders: map[Shader]int64{}, failures: map[Failure]int64{}}
}

// A member is a result on its way into a chunk.
type member struct {
	*Result
	shader int64
}

func (s *storer) storeRun(r *Run) {
	s.storeResults(r)
	s.storeVerdicts(r)
	s.storeTimings(r)
	for i, st := range r.Statistics {
		s.exec("INSERT INTO statistic VALUES (?, ?, ?, ?, ?, ?)", r.ID, i, st.Name, st.Heading, st.Kind, st.Better)
	}
	for _, f := range r.Fired {
		s.exec("INSERT INTO fired VALUES (?, ?, ?, ?)", r.ID, f.Name, f.Times, f.Shaders)
	}
	for i, message := range r.Warnings {
		s.exec("INSERT INTO warning VALUES (?, ?, ?)", r.ID, i, message)
	}
	for i, c := range r.Counterexamples {
		s.exec("INSERT INTO counterexample VALUES (?, ?, ?, ?, ?, ?, ?)", r.ID, i, c.Rule, c.Place, c.Inputs, c.Want, c.Got)
	}
	for i, rule := range r.OwnRules {
		s.exec("INSERT INTO own_rule VALUES (?, ?, ?, ?)", r.ID, i, rule.Name, jsonColumn{rule.FiredIn})
	}
	seconds := sql.NullFloat64{Float64: r.CPUTime.Seconds(), Valid: r.CPUTime != 0}
	s.exec(query("run-end"), r.ID, timestamp(r.Finished), r.Shaders, r.Failed, seconds)
}

func (s *storer) storeResults(r *Run) {
	r.Shaders, r.Failed = len(r.Results), 0
	members := make([]member, len(r.Results))
	for i := range r.Results {
		result := &r.Results[i]
		members[i] = member{result, s.shaderID(result.Shader)}
		if result.Failure != nil {
			r.Failed++
		}
	}
	slices.SortFunc(members, func(a, b member) int { return cmp.Compare(a.shader, b.shader) })

	for len(members) > 0 {
		slot, n := members[0].shader/slotSize, 1
		for ; n < len(members) && members[n].shader/slotSize == slot; n++ {
			if members[n].shader == members[n-1].shader {
				s.fail(fmt.Errorf("it has two results for %s", members[n].Shader))
				return
			}
		}
		s.exec("INSERT INTO run_chunk VALUES (?, ?, ?)", r.ID, slot, s.chunkID(r.Statistics, members[:n]))
		members = members[n:]
	}
}

func (s *storer) shaderID(shader Shader) int64 {
	if !s.apps[shader.App] {
		s.apps[shader.App] = true
		s.each("SELECT id, name, stage FROM shader WHERE app = ?", func(row *sql.Rows) error {
			known := Shader{App: shader.App}
			var id int64
			err := row.Scan(&id, &known.Name, &known.Stage)
			s.shaders[known] = id
			return err
		}, shader.App)
	}
	id, ok := s.shaders[shader]
	if !ok {
		id = s.exec("INSERT INTO shader (app, name, stage) VALUES (?, ?, ?)", shader.App, shader.Name, shader.Stage)
		s.shaders[shader] = id
	}
	return id
}

// failureID is NULL for a nil failure.
func (s *storer) failureID(f *Failure) sql.NullInt64 {
	if f == nil {
		return sql.NullInt64{}
	}
	id, ok := s.failures[*f]
	if !ok {
		digest := digestOf(appendTexts(nil, f.Kind, f.Detail, f.Trace))
		id = s.find("SELECT id FROM failure WHERE digest = ?", digest)
		if id == 0 {
			id = s.exec("INSERT INTO failure (digest, kind, detail, trace) VALUES (?, ?, ?, ?)", digest, f.Kind, f.Detail, f.Trace)
		}
		s.failures[*f] = id
	}
	return sql.NullInt64{Int64: id, Valid: true}
}

// A resultRow is a row of the result table.
type resultRow struct {
	digest  []byte
	shader  int64
	source  []byte
	wave    int
	vals    []byte
	failure sql.NullInt64
}

func (s *storer) resultRow(statistics []Statistic, m member) resultRow {
	if len(m.Values) > len(statistics) {
		s.fail(fmt.Errorf("%s has %d values for %d statistics", m.Shader, len(m.Values), len(statistics)))
		return resultRow{}
	}
	failure := s.failureID(m.Failure)
	row := resultRow{shader: m.shader, wave: m.Wave, failure: failure}
	if m.Source != (Digest{}) {
		row.source = m.Source[:]
	}
	content := append(make([]byte, 0, 160), m.Source[:]...)
	for _, n := range [...]int64{m.shader, int64(m.Wave), failure.Int64} {
		content = binary.AppendVarint(content, n)
	}
	content = appendTexts(content, m.Schedule)
	start := len(content)
	content = appendValues(content, statistics, m.Values)
	row.vals = content[start:]
	row.digest = digestOf(append(content, m.Executable...))
	return row
}

// chunkID returns the chunk that holds the results of one slot. Its digest is
// made from theirs, so a slot in which nothing changed costs one look-up.
func (s *storer) chunkID(statistics []Statistic, members []member) int64 {
	rows := make([]resultRow, len(members))
	var digests []byte
	for i, m := range members {
		rows[i] = s.resultRow(statistics, m)
		digests = append(digests, rows[i].digest...)
	}
	digest := digestOf(digests)
	id := s.find("SELECT id FROM chunk WHERE digest = ?", digest)
	if id != 0 {
		return id
	}
	ids := s.knownResults(rows)
	for i, r := range rows {
		if ids[i] == 0 {
			ids[i] = s.exec("INSERT INTO result (digest, shader, source, wave, vals, failure, schedule, executable) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
				r.digest, r.shader, r.source, r.wave, string(r.vals), r.failure, members[i].Schedule, members[i].Executable)
		}
	}
	return s.exec("INSERT INTO chunk (digest, results) VALUES (?, ?)", digest, jsonColumn{ids})
}

var resultsByDigest = "SELECT id, digest FROM result WHERE digest IN (?" + strings.Repeat(", ?", slotSize-1) + ")"

// knownResults returns the ids of a slot's rows, with 0 for each that is new. A
// query costs several times what a look-up does, so it makes one for them all.
func (s *storer) knownResults(rows []resultRow) []int64 {
	digests := make([]any, slotSize) // the rest are NULL
	for i, r := range rows {
		digests[i] = r.digest
	}
	ids := make([]int64, len(rows))
	s.each(resultsByDigest, func(row *sql.Rows) error {
		var id int64
		var digest sql.RawBytes
		err := row.Scan(&id, &digest)
		if err == nil {
			ids[slices.IndexFunc(rows, func(r resultRow) bool { return bytes.Equal(r.digest, digest) })] = id
		}
		return err
	}, digests...)
	return ids
}

func digestOf(content []byte) []byte {
	sum := sha256.Sum256(content)
	return sum[:len(Digest{})]
}

// appendTexts appends each with its length, so that no other texts give the same bytes.
func appendTexts(b []byte, texts ...string) []byte {
	for _, s := range texts {
		b = append(binary.AppendUvarint(b, uint64(len(s))), s...)
	}
	return b
}
