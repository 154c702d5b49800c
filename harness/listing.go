package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/batch"
	"github.com/shaderstat/shaderstat/harness/internal/identity"
)

// A Lister gives the code of the shaders of stored runs. It takes a listing from
// the database, or else compiles the shader again, and never passes off other
// code as the run's.
type Lister struct {
	DB *db.DB
	// Plan gives the workers and their limits. Its Corpus, if set, stands in place
	// of the paths that runs record.
	Plan Plan

	opened map[string]*corpus.Corpus // by their paths
}

// List returns a listing for each of some shaders that compiled in a run. One
// that cannot be had says why. With passes, the listings have more than the
// assembly, and are kept in the database.
func (l *Lister) List(ctx context.Context, r *db.Run, shaders []db.Shader, passes bool) ([]db.Listing, error) {
	listings := make([]db.Listing, len(shaders))
	var unstored []db.Shader
	var places []int
	for i, s := range shaders {
		stored, found, err := l.DB.Listing(r.ID, s)
		if err != nil {
			return nil, err
		}
		if listings[i] = stored; !found {
			unstored, places = append(unstored, s), append(places, i)
		}
	}
	if len(unstored) == 0 {
		return listings, nil
	}
	made, err := l.compile(ctx, r, unstored, passes)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		made = slices.Repeat([]db.Listing{{Missing: err.Error()}}, len(unstored))
	}
	for n, i := range places {
		if listings[i] = made[n]; made[n].Missing != "" {
			listings[i].Missing = fmt.Sprintf("run %d kept no listing (see --keep-listings), and %s", r.ID, made[n].Missing)
		}
	}
	if passes && !l.DB.ReadOnly() {
		if err := l.DB.StoreListings(r.ID, unstored, made); err != nil {
			l.Plan.notify("warning: the listings were not kept: %v", err)
		}
	}
	return listings, nil
}

// Keep stores the listing of every shader that compiled in a run, and returns
// how many it has.
func (l *Lister) Keep(ctx context.Context, r *db.Run) (kept int, err error) {
	const atOnce = 1000
	var shaders []db.Shader
	for i := range r.Results {
		if r.Results[i].Failure == nil {
			shaders = append(shaders, r.Results[i].Shader)
		}
	}
	for some := range slices.Chunk(shaders, atOnce) {
		listings, err := l.compile(ctx, r, some, true)
		if err == nil {
			err = l.DB.StoreListings(r.ID, some, listings)
		}
		if err != nil {
			return kept, fmt.Errorf("keeping the listings of run %d: %w", r.ID, err)
		}
		kept += len(slices.DeleteFunc(listings, func(l db.Listing) bool { return l.Missing != "" }))
	}
	return kept, nil
}

func (l *Lister) compile(ctx context.Context, r *db.Run, shaders []db.Shader, passes bool) ([]db.Listing, error) {
	pool, sameCompiler, err := l.pool(ctx, r)
	if err != nil {
		return nil, err
	}
	c, err := l.corpus(r)
	if err != nil {
		return nil, fmt.Errorf("its sources are gone, unless --corpus finds them: %w", err)
	}
	listings, results := make([]db.Listing, len(shaders)), resultsOf(r, shaders)
	var wanted []batch.Wanted
	var places []int
	for i, s := range shaders {
		switch w := locate(c, s, pool.Setup.Driver != nil); {
		case w.Shader == nil:
			listings[i].Missing = "the source is gone from its corpus"
		case w.Shader.Stage == s.Stage && isEdited(results[s], w.Shader):
			listings[i].Missing = "the source has been edited since"
		default:
			wanted, places = append(wanted, w), append(places, i)
		}
	}
	listed, err := pool.List(ctx, wanted, passes && sameCompiler)
	if err != nil {
		return nil, err
	}
	for n, i := range places {
		// Another compiler may well give the same code, but by other steps.
		switch same, known := sameCode(r, results[shaders[i]], listed[n].Stats); {
		case listed[n].Missing != "", sameCompiler && (same || !known):
			listings[i] = listed[n].Listing
		case sameCompiler:
			listings[i].Missing = "its compiler now gives other code, perhaps for another environment or pipeline"
		case same:
			listings[i] = db.Listing{Assembly: listed[n].Assembly, Missing: compilerGone(r)}
		default:
			listings[i].Missing = compilerGone(r)
		}
	}
	return listings, nil
}

// isEdited reports whether a result is known to be of another source.
func isEdited(r *db.Result, s *corpus.Shader) bool {
	return r.Source != db.Digest{} && r.Source != db.Digest(s.Source[:])
}

func compilerGone(r *db.Run) string {
	text := fmt.Sprintf("the build of the compiler that made it (%.10s) is gone", r.Compiler)
	if r.Revision != "" && !strings.Contains(r.Revision, "-") {
		text += fmt.Sprintf("; a run of git:%.12s can stand in for it", r.Revision)
	}
	return text
}

// pool returns workers for a run's configuration, and whether their compiler is
// the very one that made the run.
func (l *Lister) pool(ctx context.Context, r *db.Run) (pool batch.Pool, same bool, err error) {
	if r.Origin != db.Compiled {
		return pool, false, errors.New("it was read from a result file, which has only statistics")
	}
	c, err := recorded(r)
	if err != nil {
		return pool, false, err
	}
	if c.External != nil && c.External.Command != nil {
		return pool, false, errors.New("a command gives only statistics")
	}
	self, err := identity.Self()
	if err != nil {
		return pool, false, err
	}
	p := l.Plan
	p.Corpus, p.Sides, p.Progress = new(corpus.Corpus), []Side{{Config: &Config{c}}}, nil
	var s Summary
	var phases []*phase
	if err = p.build(ctx); err == nil {
		phases, err = p.phases(ctx, self, &s)
	}
	if err != nil {
		return pool, false, fmt.Errorf("its compiler is gone: %w", err)
	}
	pool = phases[0].pool
	pool.Setup.Configs = append(pool.Setup.Configs, c.Settings)
	return pool, s.Runs[0].Compiler == r.Compiler, nil
}

func (l *Lister) corpus(r *db.Run) (c *corpus.Corpus, err error) {
	if l.Plan.Corpus != nil {
		return l.Plan.Corpus, nil
	}
	key := strings.Join(r.Corpus, "\x00")
	if l.opened == nil {
		l.opened = map[string]*corpus.Corpus{}
	}
	if l.opened[key] == nil {
		l.opened[key], err = corpus.Open(r.Corpus...)
	}
	return l.opened[key], err
}

// resultsOf finds some shaders in a run. One that it lacks has an empty result.
func resultsOf(r *db.Run, shaders []db.Shader) map[db.Shader]*db.Result {
	results := make(map[db.Shader]*db.Result, len(shaders))
	for _, s := range shaders {
		results[s] = new(db.Result)
	}
	for i := range r.Results {
		if result := &r.Results[i]; results[result.Shader] != nil {
			results[result.Shader] = result
		}
	}
	return results
}

// locate finds the input of an executable. A driver may have merged stages, or
// made several executables of one, whose names are then numbered.
func locate(c *corpus.Corpus, s db.Shader, driver bool) batch.Wanted {
	w := batch.Wanted{Stage: s.Stage, Ordinal: 1}
	find := func(name, stage string) bool {
		i, exact := slices.BinarySearchFunc(c.Shaders, db.Shader{App: s.App, Name: name, Stage: stage}, func(a corpus.Shader, b db.Shader) int {
			return batch.NameOf(&a).Compare(b)
		})
		if exact || stage == "" && i < len(c.Shaders) && c.Shaders[i].App == s.App && cmp.Or(c.Shaders[i].Pipeline(), c.Shaders[i].Name) == name {
			w.Shader = &c.Shaders[i]
		}
		return w.Shader != nil
	}
	if find(s.Name, s.Stage) || !driver || find(s.Name, "") {
		return w
	}
	first, ordinal := s.Unnumbered()
	w.Ordinal = ordinal
	find(first.Name, "")
	return w
}

// sameCode compares the hash of some code with that of a result, if both are known.
func sameCode(r *db.Run, result *db.Result, stats []db.Reading) (same, known bool) {
	recorded := result.Value(slices.IndexFunc(r.Statistics, func(s db.Statistic) bool { return s.Name == "Hash" }))
	i := slices.IndexFunc(stats, func(s db.Reading) bool { return s.Name == "Hash" })
	known = i >= 0 && recorded != db.Missing
	return known && stats[i].Value == recorded, known
}
