package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/batch"
	"github.com/shaderstat/shaderstat/harness/internal/config"
)

// List returns a listing for each of some shaders that compiled in a run. One
// that cannot be had says why. With passes, the listings have more than the
// assembly, and are kept in the database.
func (rc *Recompiler) List(ctx context.Context, r *db.Run, shaders []db.Shader, passes bool) ([]db.Listing, error) {
	listings := make([]db.Listing, len(shaders))
	var unstored []db.Shader
	var places []int
	for i, s := range shaders {
		stored, found, err := rc.DB.Listing(r.ID, s)
		if err != nil {
			return nil, err
		}
		listings[i] = stored
		if !found {
			unstored, places = append(unstored, s), append(places, i)
		}
	}
	if len(unstored) == 0 {
		return listings, nil
	}
	made, err := rc.list(ctx, r, unstored, passes)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		made = slices.Repeat([]db.Listing{{Missing: err.Error()}}, len(unstored))
	}
	for n, i := range places {
		listings[i] = made[n]
		if made[n].Missing != "" {
			listings[i].Missing = fmt.Sprintf("run %d kept no listing (see --keep-listings), and %s", r.ID, made[n].Missing)
		}
	}
	if passes && !rc.DB.ReadOnly() {
		if err := rc.DB.StoreListings(r.ID, unstored, made); err != nil {
			rc.Notify.printf("warning: the listings were not kept: %v", err)
		}
	}
	return listings, nil
}

// Keep stores the listing of every shader that compiled in a run, and returns
// how many it has.
func (rc *Recompiler) Keep(ctx context.Context, r *db.Run) (kept int, err error) {
	const atOnce = 1000
	var shaders []db.Shader
	for i := range r.Results {
		if r.Results[i].Failure == nil {
			shaders = append(shaders, r.Results[i].Shader)
		}
	}
	for some := range slices.Chunk(shaders, atOnce) {
		listings, err := rc.list(ctx, r, some, true)
		if err == nil {
			err = rc.DB.StoreListings(r.ID, some, listings)
		}
		if err != nil {
			return kept, fmt.Errorf("keeping the listings of run %d: %w", r.ID, err)
		}
		kept += len(slices.DeleteFunc(listings, func(l db.Listing) bool { return l.Missing != "" }))
	}
	return kept, nil
}

func (rc *Recompiler) list(ctx context.Context, r *db.Run, shaders []db.Shader, passes bool) ([]db.Listing, error) {
	recorded, err := rc.configOf(r)
	if err != nil {
		return nil, err
	}
	if _, ok := recorded.Kind.(config.Command); ok {
		return nil, errors.New("a command gives only statistics")
	}
	pool, sameCompiler, err := rc.poolOf(ctx, r, recorded)
	if err != nil {
		return nil, fmt.Errorf("its compiler is gone: %w", err)
	}
	c, err := rc.corpusOf(r)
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
			listings[i] = db.Listing{Assembly: listed[n].Assembly, Profile: listed[n].Profile, Missing: compilerGone(r)}
		default:
			listings[i].Missing = compilerGone(r)
		}
	}
	return listings, nil
}

// sameCode compares the hash of some code with that of a result, if both are known.
func sameCode(r *db.Run, result *db.Result, stats []db.Reading) (same, known bool) {
	recorded := result.Value(db.Position(r.Statistics, "Hash"))
	i := slices.IndexFunc(stats, func(s db.Reading) bool { return s.Name == "Hash" })
	known = i >= 0 && recorded != db.Missing
	return known && stats[i].Value == recorded, known
}
