package batch

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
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
	// own has the names of the rules in the configuration's files.
	own []string

	time time.Duration
	// untimed is set once an outcome comes from the cache or from work shared
	// with another configuration, whose time is not known.
	untimed bool
}

// An entry is the outcome of a source.
type entry struct {
	ownRules []string // that fired
	done     bool
	rows     []row
	failure  *db.Failure
}

// A row is one executable.
type row struct {
	executable string // the driver's name for it
	ordinal    int
	stage      string // empty if it is the shader's own
	wave       int
	values     []db.Value
}

// appendResults appends the results of shaders that are compiled together.
func (e *entry) appendResults(results []db.Result, shaders []corpus.Shader) []db.Result {
	if e.failure != nil {
		for i := range shaders {
			results = append(results, db.Result{Shader: NameOf(&shaders[i]), Source: db.Digest(shaders[i].Source[:]), Failure: e.failure})
		}
	}
	for _, r := range e.rows {
		name := NameOf(&shaders[0])
		if r.stage != "" { // a driver names and numbers its executables itself
			name.Name, name.Stage = cmp.Or(shaders[0].Pipeline(), name.Name), r.stage
		}
		results = append(results, db.Result{
			Shader: name.Numbered(r.ordinal), Source: sourceOf(shaders, name.Stage),
			Wave: r.wave, Values: r.values, Executable: r.executable,
		})
	}
	return results
}

// sourceOf returns the source of the shader that has a stage. It is unknown where
// a driver merges stages, or where a pipeline has several shaders of one.
func sourceOf(shaders []corpus.Shader, stage string) db.Digest {
	stage = db.AnyWidth(stage)
	hasStage := func(s corpus.Shader) bool { return s.Stage == stage }
	i := slices.IndexFunc(shaders, hasStage)
	if i < 0 || slices.ContainsFunc(shaders[i+1:], hasStage) {
		return db.Digest{}
	}
	return db.Digest(shaders[i].Source[:])
}

func newTally(key db.Digest, settings compiler.Config, sources int) *tally {
	var own []string
	for _, file := range settings.Rules {
		own = append(own, file.Names()...)
	}
	return &tally{own: own, key: key, settings: settings, entries: make([]entry, sources), column: map[string]int{}, fired: map[string]*db.Firing{}}
}

// add records the outcome of a source that some number of shaders have.
func (t *tally) add(source, shaders int, o *db.Outcome) {
	e := entry{done: true, failure: o.Failure}
	var stages []string
	for _, x := range o.Executables {
		stages = append(stages, x.Stage)
	}
	for i, ordinal := range db.Ordinals(stages) {
		x := &o.Executables[i]
		e.rows = append(e.rows, row{executable: x.Name, ordinal: ordinal, stage: x.Stage, wave: x.Wave, values: t.values(x.Stats)})
	}
	if e.failure == nil && e.rows == nil {
		e.rows = []row{{wave: o.Wave, values: t.values(o.Stats)}}
	}
	for _, r := range o.Fired {
		if name, isRule := strings.CutPrefix(r.Name, "rule "); isRule && slices.Contains(t.own, name) {
			e.ownRules = append(e.ownRules, name)
		}
		f := t.fired[r.Name]
		if f == nil {
			f = &db.Firing{Name: r.Name}
			t.fired[r.Name] = f
		}
		f.Times += int64(r.Value.Float()) * int64(shaders)
		f.Shaders += shaders
	}
	t.entries[source] = e
}

// values puts readings in their columns, which it adds as needed.
func (t *tally) values(readings []db.Reading) []db.Value {
	values := make([]db.Value, 0, len(readings))
	for _, r := range readings {
		i, ok := t.column[r.Name]
		if !ok {
			s, _ := db.Describe(r.Name)
			s.Kind = r.Kind
			if s.Kind == db.Bits {
				s.Better = db.Neither
			}
			// A statistic may go by its name and by its heading.
			i = db.Position(t.columns, s.Name)
			if i < 0 {
				i, t.columns = len(t.columns), append(t.columns, s)
			}
			t.column[r.Name] = i
		}
		for len(values) <= i {
			values = append(values, db.Missing)
		}
		values[i] = r.Value
	}
	return values
}

func (t *tally) firings() []db.Firing {
	var all []db.Firing
	for _, name := range slices.Sorted(maps.Keys(t.fired)) {
		all = append(all, *t.fired[name])
	}
	return all
}

// ownRules says in which shaders each rule of the configuration's files fired.
func (t *tally) ownRules(units []unit) (rules []db.OwnRule) {
	for _, name := range t.own {
		if slices.ContainsFunc(rules, func(r db.OwnRule) bool { return r.Name == name }) {
			continue
		}
		r := db.OwnRule{Name: name}
		for _, u := range units {
			if slices.Contains(t.entries[u.source].ownRules, name) {
				r.FiredIn = append(r.FiredIn, NameOf(&u.shaders[0]))
			}
		}
		rules = append(rules, r)
	}
	return rules
}
