package harness

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/batch"
	"github.com/shaderstat/shaderstat/harness/internal/identity"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
)

// Verify executes shaders under each side of a plan, and gives the verdicts to
// the runs that [Run] made of it, in the database too. It checks those shaders
// that compiled and that wanted accepts, on the inputs that the seeds give, or
// on the compiler's own choice if there are none. Verdicts are not cached.
func Verify(ctx context.Context, d *db.DB, p Plan, runs []*db.Run, wanted func(db.Shader) bool, seeds ...uint64) error {
	self, err := identity.Self()
	if err != nil {
		return fmt.Errorf("identifying the compiler: %w", err)
	}
	shaders := make(map[db.Shader]*corpus.Shader, len(p.Corpus.Shaders))
	for i := range p.Corpus.Shaders {
		shaders[batch.NameOf(&p.Corpus.Shaders[i])] = &p.Corpus.Shaders[i]
	}
	var setup worker.Setup
	var checks []batch.Check
	for i, side := range p.Sides {
		if err := side.Config.CheckEmbedded(); err != nil {
			return err
		}
		setup.Configs = append(setup.Configs, side.Config.c.Settings)
		for _, r := range runs[i].Results {
			if r.Failure == nil && wanted(r.Shader) {
				checks = append(checks, batch.Check{Shader: shaders[r.Shader], Config: i})
			}
		}
	}
	verdicts, err := p.pool(self, setup, nil).Verify(ctx, checks, seeds)
	if err != nil {
		return err
	}
	for i, v := range verdicts {
		r := runs[checks[i].Config]
		if v.Status == db.Miscompiled {
			v.Command = repeatCommand(r, &v)
		}
		r.Verdicts = append(r.Verdicts, v)
	}
	return d.StoreVerdicts(runs...)
}

func repeatCommand(r *db.Run, v *db.Verdict) string {
	words := slices.Concat([]string{"shaderstat", "verify", "--config", r.Config, "--shader", v.Shader.String(), "--seed", fmt.Sprint(v.Seed)}, r.Corpus)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// plainWord matches what a POSIX shell takes literally.
var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)
