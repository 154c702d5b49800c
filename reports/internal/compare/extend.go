package compare

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/db"
)

// Extend returns a baseline with the results of later runs for the shaders that
// did not compile in it, and the run that each of those came from. The later runs
// must have no shader in common.
func Extend(baseline *db.Run, later []*db.Run) (extended *db.Run, origins map[db.Shader]*db.Run) {
	if len(later) == 0 {
		return baseline, nil
	}
	origins = map[db.Shader]*db.Run{}
	for _, run := range later {
		for _, r := range run.Results {
			origins[r.Shader] = run
		}
	}
	baseline, newcomers := Align(baseline, db.Join(later...))
	settled, replaced := map[db.Shader]bool{}, map[db.Shader]bool{}
	for _, r := range baseline.Results {
		settled[r.Shader] = r.Failure == nil
	}
	newcomers = transform(newcomers, func(r *db.Result) bool {
		replaced[r.Shader] = !settled[r.Shader]
		return replaced[r.Shader]
	})
	rest := transform(baseline, func(r *db.Result) bool { return !replaced[r.Shader] })

	joined, c := db.Join(rest, newcomers), *baseline
	c.Statistics, c.Results = slices.Clone(joined.Statistics), joined.Results
	c.Shaders, c.Failed = joined.Shaders, joined.Failed
	return &c, origins
}

// RunBefore returns the run that has a shader's result before.
func (c *Comparison) RunBefore(s db.Shader) *db.Run { return cmp.Or(c.Newcomers[s], c.Before) }
