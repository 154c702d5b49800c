package db

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"encoding/json"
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
	return d.explain(d.write(func(w *writer) error {
		s := newStorer(w)
		for _, r := range runs {
			if err := s.storeRun(r); err != nil {
				return fmt.Errorf("storing run %q: %w", r.Name, err)
			}
		}
		return nil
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

func (s *storer) storeRun(r *Run) error {
	if err := s.storeResults(r); err != nil {
		return err
	}
	err := s.storeVerdicts(r)
	if err != nil {
		return err
	}
	return s.storeSummary(r)
}

func (s *storer) storeResults(r *Run) error {
	r.Shaders, r.Failed = len(r.Results), 0
	members := make([]member, len(r.Results))
	for i := range r.Results {
		result := &r.Results[i]
		id, err := s.shaderID(result.Shader)
		if err != nil {
			return err
		}
		members[i] = member{result, id}
		if result.Failure != nil {
			r.Failed++
		}
	}
	slices.SortFunc(members, func(a, b member) int { return cmp.Compare(a.shader, b.shader) })

	for len(members) > 0 {
		slot, n := members[0].shader/slotSize, 1
		for ; n < len(members) && members[n].shader/slotSize == slot; n++ {
			if members[n].shader == members[n-1].shader {
				return fmt.Errorf("it has two results for %s", members[n].Shader)
			}
		}
		chunk, err := s.chunkID(r.Statistics, members[:n])
		if err != nil {
			return err
		}
		if _, err := s.insert("INSERT INTO run_chunk VALUES (?, ?, ?)", r.ID, slot, chunk); err != nil {
			return err
		}
		members = members[n:]
	}
	return nil
}

// storeSummary writes what belongs to the run and not to one of its shaders.
func (s *storer) storeSummary(r *Run) error {
	for i, st := range r.Statistics {
		if _, err := s.insert("INSERT INTO statistic VALUES (?, ?, ?, ?, ?, ?)", r.ID, i, st.Name, st.Heading, st.Kind, st.Better); err != nil {
			return err
		}
	}
	for _, f := range r.Fired {
		if _, err := s.insert("INSERT INTO fired VALUES (?, ?, ?, ?)", r.ID, f.Name, f.Times, f.Shaders); err != nil {
			return err
		}
	}
	for i, message := range r.Warnings {
		if _, err := s.insert("INSERT INTO warning VALUES (?, ?, ?)", r.ID, i, message); err != nil {
			return err
		}
	}
	err := cmp.Or(s.storeCounterexamples(r), s.storeTimings(r))
	if err != nil {
		return err
	}
	seconds := sql.NullFloat64{Float64: r.CPUTime.Seconds(), Valid: r.CPUTime != 0}
	_, err = s.tx.Exec(query("run-end"), r.ID, timestamp(r.Finished), r.Shaders, r.Failed, seconds)
	return err
}

func (s *storer) shaderID(shader Shader) (int64, error) {
	if !s.apps[shader.App] {
		s.apps[shader.App] = true
		err := eachRow(s.tx, "SELECT id, name, stage FROM shader WHERE app = ?", func(row *sql.Rows) error {
			known := Shader{App: shader.App}
			var id int64
			err := row.Scan(&id, &known.Name, &known.Stage)
			s.shaders[known] = id
			return err
		}, shader.App)
		if err != nil {
			return 0, err
		}
	}
	if id, ok := s.shaders[shader]; ok {
		return id, nil
	}
	id, err := s.insert("INSERT INTO shader (app, name, stage) VALUES (?, ?, ?)", shader.App, shader.Name, shader.Stage)
	s.shaders[shader] = id
	return id, err
}

// failureID is NULL for a nil failure.
func (s *storer) failureID(f *Failure) (sql.NullInt64, error) {
	if f == nil {
		return sql.NullInt64{}, nil
	}
	id, ok := s.failures[*f]
	var err error
	if !ok {
		digest := digestOf(appendFailure(nil, f))
		id, err = s.find("SELECT id FROM failure WHERE digest = ?", digest)
		if err == nil && id == 0 {
			id, err = s.insert("INSERT INTO failure (digest, kind, detail, trace) VALUES (?, ?, ?, ?)", digest, f.Kind, f.Detail, f.Trace)
		}
		s.failures[*f] = id
	}
	return sql.NullInt64{Int64: id, Valid: true}, err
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

func (s *storer) resultRow(statistics []Statistic, m member) (resultRow, error) {
	if len(m.Values) > len(statistics) {
		return resultRow{}, fmt.Errorf("%s has %d values for %d statistics", m.Shader, len(m.Values), len(statistics))
	}
	failure, err := s.failureID(m.Failure)
	row := resultRow{shader: m.shader, wave: m.Wave, failure: failure}
	if m.Source != (Digest{}) {
		row.source = m.Source[:]
	}
	content := append(make([]byte, 0, 160), m.Source[:]...)
	for _, n := range [...]int64{m.shader, int64(m.Wave), failure.Int64} {
		content = binary.AppendVarint(content, n)
	}
	content = appendText(content, m.Schedule)
	start := len(content)
	content = appendValues(content, statistics, m.Values)
	row.vals = content[start:]
	row.digest = digestOf(append(content, m.Executable...))
	return row, err
}

// chunkID returns the chunk that holds the results of one slot. Its digest is
// made from theirs, so a slot in which nothing changed costs one look-up.
func (s *storer) chunkID(statistics []Statistic, members []member) (int64, error) {
	rows := make([]resultRow, len(members))
	var digests []byte
	for i, m := range members {
		var err error
		rows[i], err = s.resultRow(statistics, m)
		if err != nil {
			return 0, err
		}
		digests = append(digests, rows[i].digest...)
	}
	digest := digestOf(digests)
	if id, err := s.find("SELECT id FROM chunk WHERE digest = ?", digest); err != nil || id != 0 {
		return id, err
	}

	ids, err := s.knownResults(rows)
	if err != nil {
		return 0, err
	}
	for i, r := range rows {
		if ids[i] != 0 {
			continue
		}
		ids[i], err = s.insert("INSERT INTO result (digest, shader, source, wave, vals, failure, schedule, executable) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
			r.digest, r.shader, r.source, r.wave, string(r.vals), r.failure, members[i].Schedule, members[i].Executable)
		if err != nil {
			return 0, err
		}
	}
	list, err := json.Marshal(ids)
	if err != nil {
		return 0, err
	}
	return s.insert("INSERT INTO chunk (digest, results) VALUES (?, ?)", digest, string(list))
}

var resultsByDigest = "SELECT id, digest FROM result WHERE digest IN (?" + strings.Repeat(", ?", slotSize-1) + ")"

// knownResults returns the ids of a slot's rows, with 0 for each that is new. A
// query costs several times what a look-up does, so it makes one for them all.
func (s *storer) knownResults(rows []resultRow) ([]int64, error) {
	statement, err := s.prepare(resultsByDigest)
	if err != nil {
		return nil, err
	}
	digests := make([]any, slotSize) // the rest are NULL
	for i, r := range rows {
		digests[i] = r.digest
	}
	found, err := statement.Query(digests...)
	if err != nil {
		return nil, err
	}
	defer found.Close()
	ids := make([]int64, len(rows))
	for found.Next() {
		var id int64
		var digest sql.RawBytes
		if err := found.Scan(&id, &digest); err != nil {
			return nil, err
		}
		ids[slices.IndexFunc(rows, func(r resultRow) bool { return bytes.Equal(r.digest, digest) })] = id
	}
	return ids, found.Err()
}

func digestOf(content []byte) []byte {
	sum := sha256.Sum256(content)
	return sum[:len(Digest{})]
}

func appendFailure(b []byte, f *Failure) []byte {
	for _, s := range [...]string{f.Kind, f.Detail, f.Trace} {
		b = appendText(b, s)
	}
	return b
}

func appendText(b []byte, s string) []byte {
	return append(binary.AppendUvarint(b, uint64(len(s))), s...)
}
