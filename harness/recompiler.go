package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/batch"
	"github.com/shaderstat/shaderstat/harness/internal/config"
)

// A Recompiler compiles shaders of stored runs again, for their code or for verdicts.
// It never passes off another compiler's work as a run's.
type Recompiler struct {
	DB      *db.DB
	Workers Workers
	Notify  Notifier
	// Corpus, if set, stands in place of the paths that runs record. Sides, those of
	// a [Summary], stand in place of the configurations of the runs that they name.
	Corpus *corpus.Corpus
	Sides  []Side
	// Paths are those of Corpus. A run of sources at some revision has them at that
	// revision, which Earlier may have read already.
	Paths   []string
	Earlier *Sources

	opened map[string]*corpus.Corpus // by their paths
}

func (rc *Recompiler) configOf(r *db.Run) (*Config, error) {
	if r.Origin != db.Compiled {
		return nil, errors.New("it was read from a result file, which has only statistics")
	}
	if i := slices.IndexFunc(rc.Sides, func(s Side) bool { return s.Name == r.Name }); i >= 0 {
		return rc.Sides[i].Config, nil
	}
	return config.Recorded(&r.Header)
}

// poolOf returns workers for a run's configuration, and whether their compiler is
// the very one that made the run.
func (rc *Recompiler) poolOf(ctx context.Context, r *db.Run, c *Config) (pool batch.Pool, same bool, err error) {
	c, err = builder{notify: rc.Notify}.build(ctx, c)
	if err != nil {
		return pool, false, err
	}
	opened, err := rc.Workers.open(ctx, c)
	embedded, _ := c.Embedded()
	opened.Pool.Setup.Configs = []compiler.Config{embedded.Settings}
	return opened.Pool, opened.Identity(embedded.Settings) == r.Compiler, err
}

// originalPool is poolOf for work that only the compiler that made the run can do.
func (rc *Recompiler) originalPool(ctx context.Context, r *db.Run, c *Config) (batch.Pool, error) {
	pool, same, err := rc.poolOf(ctx, r, c)
	if err == nil && !same {
		err = errors.New(compilerGone(r))
	}
	return pool, err
}

func (rc *Recompiler) corpusOf(r *db.Run) (c *corpus.Corpus, err error) {
	paths, revision := r.Corpus, corpus.RevisionOf(r.Corpus)
	switch {
	case rc.Earlier != nil && slices.Equal(rc.Earlier.Paths, paths):
		return rc.Earlier.Corpus, nil
	case rc.Corpus == nil:
	case revision == "" || len(rc.Paths) == 0 || corpus.RevisionOf(rc.Paths) != "":
		return rc.Corpus, nil
	default:
		paths, err = corpus.At(revision, rc.Paths)
		if err != nil {
			return nil, err
		}
	}
	key := strings.Join(paths, "\x00")
	if rc.opened == nil {
		rc.opened = map[string]*corpus.Corpus{}
	}
	if rc.opened[key] == nil {
		rc.opened[key], err = corpus.Open(paths...)
	}
	return rc.opened[key], err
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
	if !driver && strings.Contains(s.Stage, "_") {
		for half := range strings.SplitSeq(s.Stage, "_") {
			if find(s.Name, half) && w.Shader.Merged().Stage == s.Stage {
				w.Shader = new(w.Shader.Merged())
				return w
			}
			w.Shader = nil
		}
	}
	if find(s.Name, s.Stage) || !driver || find(s.Name, "") {
		return w
	}
	first, ordinal := s.Unnumbered()
	w.Ordinal = ordinal
	find(first.Name, "")
	return w
}
