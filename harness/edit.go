package harness

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
)

// Sources are a corpus, and the arguments that it was opened with.
type Sources struct {
	Corpus *corpus.Corpus
	Paths  []string
}

// runEdit runs a plan whose sides are in pairs, of which the first has the earlier
// sources. Those go first, and what has not been edited since is then in the cache.
func (j job) runEdit(ctx context.Context, d *db.DB, p Plan) (*Summary, error) {
	if p.Cluster != nil || p.Shard.Count > 0 {
		return nil, errors.New("two revisions of the sources are compared on this machine; for a cluster, make a run of git:REV:PATH and one of PATH")
	}
	all := &Summary{Runs: make([]*db.Run, len(j.Sides)), Sides: j.Sides}
	j.Comparison = rand.Text()
	for half, sources := range []Sources{*p.Earlier, {p.Corpus, j.Paths}} {
		j.Paths, j.Sides = sources.Paths, nil
		for pair := range slices.Chunk(all.Sides, 2) {
			j.Sides = append(j.Sides, pair[half])
		}
		s, err := j.run(ctx, d, sources.Corpus, db.Shard{}, p.Workers, p.Notify)
		if s == nil {
			return nil, err
		}
		for i, r := range s.Runs {
			all.Runs[2*i+half] = r
		}
		all.Shaders += s.Shaders
		all.Compiled += s.Compiled
		all.Cached += s.Cached
		all.Notices = append(all.Notices, s.Notices...)
		if err != nil {
			return all, err
		}
	}
	return all, nil
}
