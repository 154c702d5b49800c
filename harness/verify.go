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
	"github.com/shaderstat/shaderstat/harness/internal/identity"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

// ErrUnverifiable is in the error of [Verify] for a run whose code cannot be
// executed, or cannot be made again.
var ErrUnverifiable = errors.New("cannot be verified")

// CheckVerifiable fails unless the configuration's code can be executed.
func (c *Config) CheckVerifiable() error {
	if c.c.External != nil {
		return fmt.Errorf("configuration %q %w: only the embedded compiler's code can be executed", c, ErrUnverifiable)
	}
	return nil
}

// Verify executes those of some shaders that compiled in a run, and gives the
// verdicts to the run, in the database too unless that is read-only. The inputs
// are those of the seeds, or the compiler's own choice if there are none.
//
// The plan gives the workers. If it is the one that made the run, with the sides
// of its [Summary], it gives the compiler and the corpus too. Otherwise they are
// found from the run's record. Verdicts are not cached.
func Verify(ctx context.Context, d *db.DB, p Plan, r *db.Run, shaders []db.Shader, seeds ...uint64) error {
	pool, err := p.verifiers(ctx, r)
	if err == nil && p.Corpus == nil {
		p.Corpus, err = corpus.Open(r.Corpus...)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		return fmt.Errorf("run %d %w: %w", r.ID, ErrUnverifiable, err)
	}

	var sources []*corpus.Shader
	var verdicts []db.Verdict
	results := resultsOf(r, shaders)
	for _, s := range shaders {
		result, source := results[s], locate(p.Corpus, s, false).Shader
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
		return err
	}
	for _, v := range executed {
		if v.Status == verdict.Miscompiled {
			v.Command = repeatCommand(r, &v)
		}
		verdicts = append(verdicts, v)
	}
	r.Verdicts = append(r.Verdicts, verdicts...)
	if d.ReadOnly() {
		return nil
	}
	return d.StoreVerdicts(r)
}

// verifiers returns workers of the very compiler that made a run.
func (p *Plan) verifiers(ctx context.Context, r *db.Run) (pool batch.Pool, err error) {
	c, err := p.configOf(ctx, r)
	if err != nil {
		return pool, err
	}
	build, err := identity.Self()
	if c.Executable != "" {
		build, err = identity.At(c.Executable)
	}
	if err != nil {
		return pool, err
	}
	if batch.Identity(build.Hash[:], c) != r.Compiler {
		return pool, errors.New(compilerGone(r))
	}
	setup := worker.Setup{}
	setup.Configs = append(setup.Configs, c.Settings)
	return p.pool(build, setup, nil), nil
}

// configOf returns a run's configuration, built.
func (p *Plan) configOf(ctx context.Context, r *db.Run) (c *config.Config, err error) {
	side := slices.IndexFunc(p.Sides, func(s Side) bool { return s.Name == r.Name })
	switch {
	case r.Origin != db.Compiled:
		return nil, errors.New("it was read from a result file")
	case side >= 0:
		c = p.Sides[side].Config.c
	default:
		c, err = recorded(r)
	}
	switch {
	case err != nil:
		return nil, err
	case c.External != nil:
		return nil, errors.New("only the embedded compiler's code can be executed")
	case c.Source != nil:
		return p.buildConfig(ctx, *c)
	}
	return c, nil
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
