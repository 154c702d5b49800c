package compare

import (
	"encoding/binary"

	"github.com/shaderstat/shaderstat/db"
)

// SourceHash is the column in which an export has the start of each result's
// Source, so that a file can show which shaders were edited since. ANV has a hash
// of its own under the same heading.
const SourceHash = "Source hash"

// sourceColumns are the positions of [SourceHash] and [InputHash] in a run, or -1.
type sourceColumns struct{ source, input int }

func sourceColumnsOf(r *db.Run) sourceColumns {
	return sourceColumns{db.Position(r.Statistics, SourceHash), db.Position(r.Statistics, InputHash)}
}

// hashes returns ours and the driver's of a result's input, or zero for one that
// is unknown. An export has ours in both columns.
func (c sourceColumns) hashes(r *db.Result) (ours, drivers uint64) {
	ours = binary.BigEndian.Uint64(r.Source[:])
	switch v := r.Value(c.source); v {
	case db.Missing:
		return ours, 0
	case r.Value(c.input):
		return uint64(v), 0
	default:
		return ours, uint64(v)
	}
}

// WasEdited reports whether a shared shader is known to have had two inputs.
func (c *Comparison) WasEdited(p Pair) bool {
	edited, _ := c.compareSources(p)
	return edited
}

func (c *Comparison) compareSources(p Pair) (edited, known bool) {
	before, driverBefore := c.sources[0].hashes(p.Before)
	after, driverAfter := c.sources[1].hashes(p.After)
	if before == 0 || after == 0 {
		before, after = driverBefore, driverAfter
	}
	known = before != 0 && after != 0
	return known && before != after, known
}
