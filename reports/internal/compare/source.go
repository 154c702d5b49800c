package compare

import (
	"encoding/binary"

	"github.com/shaderstat/shaderstat/db"
)

// SourceHash is the column in which an export has the start of each result's
// Source, so that a file can show which shaders were edited since.
const SourceHash = "Source hash"

// source returns 64 bits that identify a result's input, or zero if it is
// unknown. The column is that of [SourceHash] in its run, or -1.
func source(r *db.Result, column int) uint64 {
	if v := r.Value(column); v != db.Missing {
		return uint64(v)
	}
	return binary.BigEndian.Uint64(r.Source[:])
}

// WasEdited reports whether a shared shader is known to have had two inputs.
func (c *Comparison) WasEdited(p Pair) bool {
	b, a := source(p.Before, c.sources[0]), source(p.After, c.sources[1])
	return b != a && b != 0 && a != 0
}
