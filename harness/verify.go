package harness

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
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
	pool, isDriver, err := rc.verifiers(ctx, r)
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

	var wanted []batch.Wanted
	var names []db.Shader
	var verdicts []db.Verdict
	results := resultsOf(r, shaders)
	for _, s := range shaders {
		result, w := results[s], locate(c, s, isDriver)
		switch {
		case result.Shader != s, result.Failure != nil:
		case w.Shader == nil, batch.NameOf(w.Shader) == s && isEdited(result, w.Shader):
			verdicts = append(verdicts, db.Verdict{Shader: s, Verdict: verdict.Unchecked("the source has changed since the run")})
		default:
			wanted, names = append(wanted, w), append(names, s)
		}
	}
	var executed []db.Verdict
	if isDriver {
		executed, err = executeDriver(ctx, pool, r, wanted, names, seeds)
	} else {
		executed, err = pool.Verify(ctx, wanted, seeds)
	}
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

// executeDriver takes back the verdict on code that is not what the run measured, as it
// may not be when another kernel describes the device.
func executeDriver(ctx context.Context, pool batch.Pool, r *db.Run, wanted []batch.Wanted, names []db.Shader, seeds []uint64) ([]db.Verdict, error) {
	found, err := pool.VerifyDriver(ctx, wanted, seeds)
	results := resultsOf(r, names)
	verdicts := make([]db.Verdict, len(found))
	for i, v := range found {
		verdicts[i] = db.Verdict{Shader: names[i], Verdict: v.Verdict}
		if hasOtherHash(r, results[names[i]], v.Stats) {
			verdicts[i].Verdict = verdict.Unchecked("the driver made other code than in the run")
		}
	}
	return verdicts, err
}

func hasOtherHash(r *db.Run, result *db.Result, stats []db.Reading) bool {
	measured := result.Value(slices.IndexFunc(r.Statistics, func(s db.Statistic) bool { return s.Name == "Hash" }))
	return measured != db.Missing && slices.ContainsFunc(stats, func(s db.Reading) bool { return s.Name == "Hash" && s.Value != measured })
}

// verifiers returns workers of the very compiler that made a run.
func (rc *Recompiler) verifiers(ctx context.Context, r *db.Run) (pool batch.Pool, isDriver bool, err error) {
	c, err := rc.configOf(r)
	if err != nil {
		return pool, false, err
	}
	if c.CheckVerifiable() != nil {
		return pool, false, errors.New(config.OnlyStatistics)
	}
	pool, err = rc.originalPool(ctx, r, c)
	return pool, c.IsDriver(), err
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
