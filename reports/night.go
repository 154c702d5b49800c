package reports

import (
	"github.com/shaderstat/shaderstat/db"
)

// A Night is a run of a series, and what it is judged against.
type Night struct {
	// Run may be given verdicts before [Night.Review].
	Run *db.Run

	reference          *db.Reference
	previous, baseline *db.Run
	firsts             []*db.Run // of the shaders that are newer than the baseline
}

// LoadNight reads a run of a series, or with the number 0 its latest.
func LoadNight(d *db.DB, series string, run int64) (*Night, error) {
	ref, err := d.Reference(series, run)
	if err != nil {
		return nil, err
	}
	runs := make([]*db.Run, 3)
	for i, h := range []db.Header{ref.Latest, ref.Previous, ref.Baseline} {
		runs[i], err = d.Read(h)
		if err != nil {
			return nil, err
		}
	}
	firsts, err := d.FirstResults(ref)
	if err != nil {
		return nil, err
	}
	return &Night{Run: runs[0], reference: ref, previous: runs[1], baseline: runs[2], firsts: firsts}, nil
}

// Previous returns the run before the night's, which for the first is itself.
func (n *Night) Previous() *db.Run { return n.previous }

// Unverified lists the shaders that the run has yet to verify, in order: those
// that differ from the previous run or the baseline, and those whose last check
// found a miscompile. Until the series has verdicts, that is all of them.
func (n *Night) Unverified() []db.Shader {
	wanted := map[db.Shader]bool{}
	for _, other := range []*db.Run{n.previous, n.baseline} {
		// The run comes first, so that the shaders keep its names.
		for _, s := range Compare(n.Run, other).Changed() {
			wanted[s] = true
		}
	}
	for _, m := range n.reference.Miscompiles {
		wanted[m.Shader] = true
	}
	for _, v := range n.Run.Verdicts {
		delete(wanted, v.Shader)
	}
	var shaders []db.Shader
	for _, r := range n.Run.Results {
		if r.Failure == nil && (wanted[r.Shader] || !n.reference.Verified) {
			shaders = append(shaders, r.Shader)
		}
	}
	return shaders
}
