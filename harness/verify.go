package harness

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/batch"
	"github.com/shaderstat/shaderstat/harness/internal/config"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

// ErrUnverifiable is in the error of [Recompiler.Verify] for a run whose code cannot be
// executed, or cannot be made again.
var ErrUnverifiable = config.ErrUnverifiable

// Verify executes those of some shaders that compiled in one run, or in the two of a
// comparison. It gives the verdicts to the runs, in the database too unless that is
// read-only. The inputs are those of the seeds, or the compiler's own choice if there
// are none. Verdicts are not cached.
func (rc *Recompiler) Verify(ctx context.Context, runs []*db.Run, shaders []db.Shader, seeds ...uint64) (err error) {
	found := make([][]db.Verdict, len(runs))
	for i, r := range runs {
		found[i], err = rc.execute(ctx, r, shaders, seeds)
		if err != nil {
			return err
		}
	}
	if len(runs) == 2 {
		discountMissedChanges(found[0], found[1])
	}
	for i, r := range runs {
		r.Verdicts = append(r.Verdicts, found[i]...)
		if !rc.DB.ReadOnly() {
			err = errors.Join(err, rc.DB.StoreVerdicts(r))
		}
	}
	return err
}

// discountMissedChanges takes back the verdicts on shaders whose change never ran.
func discountMissedChanges(before, after []db.Verdict) {
	earlier := map[db.Shader]*verdict.Verdict{}
	for i := range before {
		earlier[before[i].Shader] = &before[i].Verdict
	}
	for i := range after {
		if b, a := earlier[after[i].Shader], &after[i].Verdict; b != nil && verdict.MissesChange(b, a) {
			*b = verdict.Unchecked("no input ran the instructions that changed")
			*a = *b
		}
	}
}

func (rc *Recompiler) execute(ctx context.Context, r *db.Run, shaders []db.Shader, seeds []uint64) ([]db.Verdict, error) {
	pool, err := rc.verifiers(ctx, r)
	var c *corpus.Corpus
	if err == nil {
		c, err = rc.corpusOf(r)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("run %d %w: %w", r.ID, ErrUnverifiable, err)
	}

	var sources []*corpus.Shader
	var verdicts []db.Verdict
	results := resultsOf(r, shaders)
	for _, s := range shaders {
		result, source := results[s], locate(c, s, false).Shader
		switch {
		case result.Shader != s, result.Failure != nil:
		case source == nil, isEdited(result, source):
			verdicts = append(verdicts, db.Verdict{Shader: s, Verdict: verdict.Unchecked("the source has changed since the run")})
		default:
			sources = append(sources, source)
		}
	}
	executed, err := pool.Verify(ctx, sources, seeds)
	if err != nil {
		return nil, err
	}
	for _, v := range executed {
		if v.Status == verdict.Miscompiled {
			v.Command = repeatCommand(r, &v)
		}
		verdicts = append(verdicts, v)
	}
	return verdicts, nil
}

// verifiers returns workers of the very compiler that made a run.
func (rc *Recompiler) verifiers(ctx context.Context, r *db.Run) (pool batch.Pool, err error) {
	c, err := rc.configOf(r)
	if err != nil {
		return pool, err
	}
	if _, ok := c.Embedded(); !ok {
		return pool, errors.New("only the embedded compiler's code can be executed")
	}
	return rc.originalPool(ctx, r, c)
}

// pinnedConfig returns a run's configuration with the commit in place of a name
// for it, which may move on.
func pinnedConfig(r *db.Run) string {
	if !config.NamesRevision(r.Config) || strings.HasSuffix(r.Revision, config.Dirty) {
		return r.Config
	}
	pinned := fmt.Sprintf("git:%.12s", r.Revision)
	_, settings, found := strings.Cut(r.Config, ",")
	if found {
		pinned += "," + settings
	}
	return pinned
}

func repeatCommand(r *db.Run, v *db.Verdict) string {
	words := []string{"shaderstat", "verify", "--config", pinnedConfig(r), "--shader", v.Shader.String(), "--seed", fmt.Sprint(v.Seed)}
	words = append(words, r.Corpus...)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// plainWord matches what a POSIX shell takes literally.
var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)
