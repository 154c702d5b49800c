// Package batch fills in runs that share a corpus, from the cache and from a pool
// of workers. Each distinct source is compiled once under each distinct
// configuration, and nothing in a run depends on the order that they finish in.
//
// The largest shaders go first. Past the first 2,000 that order is rough, so that
// the cache is written in sweeps.
package batch

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/config"
)

// A Batch is a corpus and the runs that one compiler is to make of it.
type Batch struct {
	corpus   *corpus.Corpus
	compiler Compiler
	units    []unit
	sources  []source
	sourceOf map[db.Digest]int
	tallies  []*tally // one for each distinct configuration
	tallyOf  map[db.Digest]*tally
	notices  []string
}

// A Compiler is some workers, and what identifies the results that they give.
type Compiler struct {
	Build         []byte // a hash of its files
	Chip          string // if it is a driver
	DriverVersion string // if it is a driver
	// Environment is whatever else its results may depend on. Only a hash of it
	// is stored.
	Environment string
	Pool        Pool
}

// New returns a batch without runs.
func New(c *corpus.Corpus, with Compiler) *Batch {
	b := &Batch{corpus: c, compiler: with, sourceOf: make(map[db.Digest]int, len(c.Shaders)), tallyOf: map[db.Digest]*tally{}}
	b.divide(with.Pool.Setup.Driver != nil)
	return b
}

// Shaders returns how many the batch has.
func (b *Batch) Shaders() int { return len(b.corpus.Shaders) }

// Identity returns the [db.Header.Compiler] of its runs under some settings.
func (c Compiler) Identity(settings compiler.Config) string {
	identity := sha256.New()
	identity.Write(c.Build)
	for _, f := range settings.Rules {
		fmt.Fprintf(identity, "%d %s", len(f.Text), f.Text)
	}
	return hex.EncodeToString(identity.Sum(nil))
}

// Add adds a run, which has its results after [Batch.Finish].
func (b *Batch) Add(h db.Header, c *config.Config) *db.Run {
	embedded, isEmbedded := c.Embedded()
	b.notices = append(b.notices, embedded.Notices...)
	h.Config, h.Definition, h.Chip = c.Label, c.Definition(), b.compiler.Chip
	if isEmbedded {
		h.Chip = embedded.Settings.Chip()
	}
	h.Driver = b.compiler.DriverVersion
	h.Compiler = b.compiler.Identity(embedded.Settings)
	run := &db.Run{Header: h, Counterexamples: embedded.Counterexamples}
	for _, p := range b.corpus.Problems {
		run.Warnings = append(run.Warnings, p.String())
	}

	sum := sha256.Sum256([]byte(h.Compiler + h.Definition + b.compiler.Environment))
	key := db.Digest(sum[:])
	t := b.tallyOf[key]
	if t == nil {
		t = newTally(key, embedded.Settings, len(b.sources))
		b.tallies = append(b.tallies, t)
		b.tallyOf[key] = t
	}
	t.runs = append(t.runs, run)
	return run
}

// Recall takes what it can from the cache, and returns how many shaders need no
// compiling as a result.
func (b *Batch) Recall(d *db.DB) (int, error) {
	err := d.Cached(slices.Collect(maps.Keys(b.tallyOf)), func(o *db.Outcome) {
		if i, ok := b.sourceOf[o.Source]; ok {
			t := b.tallyOf[o.Compiler]
			t.add(i, b.sources[i].shaders, o)
			t.untimed = true
		}
	})
	_, pending := b.pending()
	return len(b.corpus.Shaders) - pending, err
}

// Finish gives the runs the results that there are, and marks those that have
// them all as finished. It returns notices of what no run shows.
func (b *Batch) Finish(now time.Time) []string {
	for _, t := range b.tallies {
		all := db.Run{Statistics: t.columns, Results: make([]db.Result, 0, len(b.corpus.Shaders))}
		whole := true
		for _, u := range b.units {
			e := &t.entries[u.source]
			whole = whole && e.done
			all.Results = e.appendResults(all.Results, u.shaders)
		}
		// The order of columns must not depend on which shader came first.
		all.Rearrange(slices.SortedFunc(slices.Values(t.columns), db.Statistic.Compare))
		fired, own := t.firings(), t.ownRules(b.units)
		for _, run := range t.runs {
			run.Statistics, run.Results = all.Statistics, all.Results
			run.Fired, run.OwnRules = fired, own
			if whole {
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
