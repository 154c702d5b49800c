// Package batch fills in runs that share a corpus, from the cache and from a pool
// of workers. Each distinct source is compiled once under each distinct
// configuration, and nothing in a run depends on the order that they finish in.
package batch

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/config"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
)

// A Batch is a corpus and the runs to be made of it.
type Batch struct {
	corpus     *corpus.Corpus
	executable []byte // its hash
	sources    []source
	sourceOf   map[db.Digest]int
	tallies    []*tally // one for each distinct configuration
	notices    []string
}

// A source is an input that one or more shaders have.
type source struct {
	digest  db.Digest
	first   *corpus.Shader
	shaders int
}

// NameOf returns the name that a shader has in runs.
func NameOf(s *corpus.Shader) db.Shader { return db.Shader{App: s.App, Name: s.Name, Stage: s.Stage} }

// New returns a batch without runs, for the executable that has a hash.
func New(c *corpus.Corpus, executable []byte) *Batch {
	b := &Batch{corpus: c, executable: executable, sourceOf: make(map[db.Digest]int, len(c.Shaders))}
	for i := range c.Shaders {
		s := &c.Shaders[i]
		digest := db.Digest(s.Digest[:])
		if _, seen := b.sourceOf[digest]; !seen {
			b.sourceOf[digest] = len(b.sources)
			b.sources = append(b.sources, source{digest: digest, first: s})
		}
		b.sources[b.sourceOf[digest]].shaders++
	}
	return b
}

// Add adds a run, which has its results after [Batch.Finish].
func (b *Batch) Add(h db.Header, c *config.Config) *db.Run {
	identity := sha256.New()
	identity.Write(b.executable)
	for _, f := range c.Settings.Rules {
		fmt.Fprintf(identity, "%d %s", len(f.Text), f.Text)
	}
	h.Config, h.Definition, h.Chip = c.Label, c.Definition(), compiler.Chip
	h.Compiler = hex.EncodeToString(identity.Sum(nil))
	run := &db.Run{Header: h}
	for _, p := range b.corpus.Problems {
		run.Warnings = append(run.Warnings, p.String())
	}

	sum := sha256.Sum256([]byte(h.Compiler + h.Definition))
	key := db.Digest(sum[:])
	t := b.tally(key)
	if t == nil {
		t = newTally(key, c.Settings, len(b.sources))
		b.tallies = append(b.tallies, t)
	}
	t.runs = append(t.runs, run)
	return run
}

func (b *Batch) tally(key db.Digest) *tally {
	if i := slices.IndexFunc(b.tallies, func(t *tally) bool { return t.key == key }); i >= 0 {
		return b.tallies[i]
	}
	return nil
}

// Recall takes what it can from the cache, and returns how many shaders need no
// compiling as a result.
func (b *Batch) Recall(d *db.DB) (int, error) {
	var keys []db.Digest
	for _, t := range b.tallies {
		keys = append(keys, t.key)
	}
	err := d.Cached(keys, func(o *db.Outcome) {
		if i, ok := b.sourceOf[o.Source]; ok {
			t := b.tally(o.Compiler)
			t.add(i, b.sources[i].shaders, worker.Outcome{Wave: o.Wave, Stats: o.Stats, Fired: o.Fired, Failure: o.Failure})
			t.untimed = true
		}
	})
	_, pending := b.pending()
	return len(b.corpus.Shaders) - pending, err
}

// Finish gives the runs the results that there are, and marks those that have
// them all as finished. It returns notices of crashes that are in no run.
func (b *Batch) Finish(now time.Time) []string {
	for _, t := range b.tallies {
		statistics, fired := t.statistics(), t.firings()
		results := make([]db.Result, 0, len(b.corpus.Shaders))
		for i := range b.corpus.Shaders {
			s := &b.corpus.Shaders[i]
			digest := db.Digest(s.Digest[:])
			if e := &t.entries[b.sourceOf[digest]]; e.done {
				results = append(results, db.Result{
					Shader: NameOf(s),
					Source: digest, Wave: e.wave, Values: e.values, Failure: e.failure,
				})
			}
		}
		for _, run := range t.runs {
			run.Statistics, run.Fired, run.Results = statistics, fired, results
			if len(results) == len(b.corpus.Shaders) {
				run.Finished = now
			}
			if !t.untimed {
				run.CPUTime = t.time
			}
		}
	}
	slices.Sort(b.notices)
	return b.notices
}
