package batch

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
)

// A tally gathers the outcomes of one configuration.
type tally struct {
	key      db.Digest // in the cache
	settings compiler.Config
	runs     []*db.Run

	entries []entry        // by source
	columns []db.Statistic // what the entries' values are, in order of arrival
	column  map[string]int
	fired   map[string]*db.Firing

	time time.Duration
	// untimed is set once an outcome comes from the cache or from work shared
	// with another configuration, whose time is not known.
	untimed bool
}

type entry struct {
	done    bool
	wave    int
	values  []db.Value
	failure *db.Failure
}

func newTally(key db.Digest, settings compiler.Config, sources int) *tally {
	return &tally{key: key, settings: settings, entries: make([]entry, sources), column: map[string]int{}, fired: map[string]*db.Firing{}}
}

// add records the outcome of a source that some number of shaders have.
func (t *tally) add(source, shaders int, o worker.Outcome) {
	e := entry{done: true, wave: o.Wave, failure: o.Failure}
	e.values = slices.Grow(e.values, len(o.Stats))
	for _, r := range o.Stats {
		i, ok := t.column[r.Name]
		if !ok {
			s, _ := db.Describe(r.Name)
			if s.Kind = r.Kind; s.Kind == db.Bits {
				s.Better = db.Neither
			}
			i, t.columns = len(t.columns), append(t.columns, s)
			t.column[r.Name] = i
		}
		e.values = put(e.values, i, r.Value)
	}
	t.entries[source] = e

	for _, r := range o.Fired {
		f := t.fired[r.Name]
		if f == nil {
			f = &db.Firing{Name: r.Name}
			t.fired[r.Name] = f
		}
		f.Times += int64(r.Value.Float()) * int64(shaders)
		f.Shaders += shaders
	}
}

func put(values []db.Value, i int, v db.Value) []db.Value {
	for len(values) <= i {
		values = append(values, db.Missing)
	}
	values[i] = v
	return values
}

// statistics puts the columns in an order that does not depend on which shader
// came first, and returns them. Nothing can be added afterwards.
func (t *tally) statistics() []db.Statistic {
	sorted := slices.SortedFunc(slices.Values(t.columns), func(a, b db.Statistic) int {
		_, i := db.Describe(a.Name)
		_, j := db.Describe(b.Name)
		return cmp.Or(cmp.Compare(uint(i), uint(j)), cmp.Compare(a.Name, b.Name)) // unknown ones, at -1, go last
	})
	if slices.Equal(sorted, t.columns) {
		return sorted
	}
	moved := make([]int, len(sorted))
	for from, s := range t.columns {
		moved[from] = slices.Index(sorted, s)
	}
	for i := range t.entries {
		var values []db.Value
		for from, v := range t.entries[i].values {
			if v != db.Missing {
				values = put(values, moved[from], v)
			}
		}
		t.entries[i].values = values
	}
	return sorted
}

func (t *tally) firings() []db.Firing {
	var all []db.Firing
	for _, name := range slices.Sorted(maps.Keys(t.fired)) {
		all = append(all, *t.fired[name])
	}
	return all
}
