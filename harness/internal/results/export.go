package results

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/db"
)

// This file reads what our export has beyond fossilize-replay's CSV.

// annotation returns the cell of the current row that holds a failure or a verdict,
// or nil. Such a row has headings in place of its shader.
func (t *table) annotation() []byte {
	h := t.header
	if h.wave < 0 || len(t.fields) <= max(h.database, h.wave) || string(t.fields[h.database]) != "Database" {
		return nil
	}
	cell := t.fields[h.wave]
	if !bytes.HasPrefix(bytes.TrimLeft(cell, `"`), []byte("{")) { // one that is cut short keeps its quotation mark
		return nil
	}
	return cell
}

func (t *table) annotate(cell []byte) error {
	failure, err := t.run.Annotate(cell)
	switch {
	case err != nil:
		return fmt.Errorf("a failure or a verdict is damaged, so export the run again: %w", err)
	case failure != nil:
		t.failures = append(t.failures, *failure)
	}
	return nil
}

// addFailures makes results of the failures. In files that were appended, a shader
// may be there twice.
func (t *table) addFailures() {
	if len(t.failures) == 0 {
		return
	}
	failed := map[db.Shader]bool{}
	var distinct []db.Result
	for _, f := range t.failures {
		if !failed[f.Shader] {
			distinct = append(distinct, f)
		}
		failed[f.Shader] = true
	}
	compiled := slices.DeleteFunc(t.run.Results, func(r db.Result) bool { return failed[r.Shader] })
	if len(compiled) < len(t.run.Results) {
		t.run.Warnings = append(t.run.Warnings, "a shader has both statistics and a failure, as in runs that are appended; the failure counts")
	}
	t.run.Results, t.run.Failed = append(compiled, distinct...), len(distinct)
}

// readSource reads a cell of [db.SourceColumn], which may be empty.
func readSource(source *db.Digest, cell []byte) error {
	if len(cell) == 0 {
		return nil
	}
	kind, bits, ok := db.ParseValue(string(cell))
	if !ok || kind != db.Bits {
		return fmt.Errorf("%s is %.40q, which is not a hash", db.SourceColumn, cell)
	}
	binary.BigEndian.PutUint64(source[:], uint64(bits))
	return nil
}

// takeEscapedApps removes the cells of the column Database that hold an app's
// exact name, and returns those names by their cells.
func takeEscapedApps(cells map[string]string) map[string]string {
	names := map[string]string{}
	for cell := range cells {
		name, escaped := db.UnescapeName(cell)
		if escaped && !db.IsArchivePath(cell) {
			names[cell] = name
			delete(cells, cell)
		}
	}
	return names
}
