package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/build"
	"github.com/shaderstat/shaderstat/harness/internal/config"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
	"github.com/shaderstat/shaderstat/internal/git"
)

// A Search asks for the first commit whose results are bad.
type Search struct {
	Good, Bad string // revisions, the first an ancestor of the second
	Config    string // as it would follow "git:REV,"
	// IsBad judges a commit's run against the good one's.
	IsBad func(good, r *db.Run) (bool, error)
	// Changed lists the shaders that are affected, lost or gained.
	Changed func(good, bad *db.Run) []db.Shader
}

// A Commit is a revision as a log shows it.
type Commit = git.Commit

// A Culprit is what [Bisect] found.
type Culprit struct {
	Commit Commit // the first that is known to be bad
	// Untested are the commits just before it that could not be tried. If there
	// are any, the fault may lie with one of them.
	Untested []Commit
	// The runs of the good end, of the last good commit, and of the culprit. Shaders
	// that are the same at both ends are taken to be so in between.
	Good, Before, After *db.Run
}

// Bisect finds the commit at which the results turn bad. It stores the runs of
// the ends as "good" and "bad", and between them compiles only the shaders in
// which those differ. A commit that does not build or start is skipped. A branch
// that forks from a bad commit before the good end is judged only where it
// merges. The plan's sides are ignored.
func Bisect(ctx context.Context, d *db.DB, p Plan, s Search) (*Culprit, error) {
	b := &bisection{Search: s, db: d, builder: builder{noCache: p.Recompile, notify: p.Notify}, workers: p.Workers}
	if err := b.runEnds(ctx, p); err != nil {
		return nil, err
	}
	b.differing = map[pipeline]bool{}
	for _, changed := range s.Changed(b.good, b.bad) {
		b.differing[pipelineOf(changed.App, changed.Name)] = true
	}
	b.corpus = &corpus.Corpus{Shaders: slices.DeleteFunc(slices.Clone(p.Corpus.Shaders), func(s corpus.Shader) bool {
		return !b.differing[pipelineOf(s.App, s.Name)]
	})}
	p.Notify.printf("%d of %d shaders differ between the ends; only those are compiled from here on.", len(b.corpus.Shaders), len(p.Corpus.Shaders))

	good, bad := []string{b.good.Revision}, b.bad.Revision
	runs := map[string]*db.Run{b.good.Revision: b.good, bad: b.bad}
	var skipped, badForks []string
	for {
		suspects, err := b.repository.Suspects(ctx, bad, slices.Concat(good, badForks))
		if err != nil {
			return nil, err
		}
		next := slices.IndexFunc(suspects, func(c string) bool { return c != bad && !slices.Contains(skipped, c) })
		if next < 0 {
			return b.culprit(ctx, bad, suspects, good[len(good)-1], runs)
		}
		commit := suspects[next]
		r, err := b.try(ctx, commit)
		if isUntestable(err) {
			_, cause, _ := strings.Cut(err.Error(), ": ")
			p.Notify.printf("%.12s is skipped: %s", commit, cause)
			skipped = append(skipped, commit)
			continue
		} else if err != nil {
			return nil, err
		}
		isBad, err := s.IsBad(b.good, r)
		if err != nil {
			return nil, err
		}
		if isBad {
			if inherited, err := b.forksFromBad(ctx, commit, runs); err != nil {
				return nil, err
			} else if inherited {
				badForks = append(badForks, commit)
				p.Notify.printf("%.12s is passed over: its branch was already bad where it forked, before %s.", commit, s.Good)
				continue
			}
		}
		runs[commit] = r
		if isBad {
			bad = commit
			p.Notify.printf("%.12s is bad.", commit)
		} else {
			good = append(good, commit)
			p.Notify.printf("%.12s is good.", commit)
		}
	}
}

func isUntestable(err error) bool {
	return errors.Is(err, build.ErrBroken) || errors.Is(err, worker.ErrNoStart)
}

// forksFromBad reports whether a commit left the good end's history at a commit
// that is bad itself. It then lacks some gain that the good end has, and would
// look like a regression though it changed nothing. The fork's run joins runs.
func (b *bisection) forksFromBad(ctx context.Context, commit string, runs map[string]*db.Run) (bool, error) {
	fork := b.repository.MergeBase(ctx, b.good.Revision, commit)
	if fork == "" || fork == b.good.Revision {
		return false, ctx.Err()
	}
	if runs[fork] == nil {
		r, err := b.try(ctx, fork)
		if isUntestable(err) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		runs[fork] = r
	}
	return b.IsBad(b.good, runs[fork])
}

type bisection struct {
	Search
	builder    builder
	workers    Workers
	db         *db.DB
	repository *git.Repository
	good, bad  *db.Run
	differing  map[pipeline]bool
	corpus     *corpus.Corpus // of those pipelines
}

// A pipeline is a shader's name without the stage, which a driver may choose.
type pipeline struct{ app, name string }

// pipelineOf drops the number that tells apart a driver's executables for a stage.
func pipelineOf(app, name string) pipeline {
	name, _, _ = strings.Cut(name, ":")
	return pipeline{app, name}
}

func (b *bisection) side(name, revision string) (Side, error) {
	text := "git:" + revision
	if b.Config != "" && b.Config != "default" {
		text += "," + b.Config
	}
	c, err := ParseConfig(text)
	return Side{name, c}, err
}

// runEnds stores the runs of the ends, and checks that there is something to find.
func (b *bisection) runEnds(ctx context.Context, p Plan) error {
	good, err := b.side("good", b.Good)
	if err != nil {
		return err
	}
	bad, err := b.side("bad", b.Bad)
	if err != nil {
		return err
	}
	dir := "."
	if driver, ok := good.Config.Kind.(config.DriverRevision); ok {
		dir = driver.Source.Repository
	}
	if err := b.checkOrder(ctx, dir); err != nil {
		return err
	}
	p.Sides = []Side{good, bad}
	s, err := Run(ctx, b.db, p)
	if err != nil {
		return err
	}
	b.good, b.bad = s.Runs[0], s.Runs[1]
	unjudged, err := b.IsBad(b.good, b.good)
	if err != nil {
		return err
	}
	if unjudged {
		return errors.New("a limit cannot be judged on these shaders: `shaderstat report good good` with the same --fail-on says why")
	}
	if isBad, err := b.IsBad(b.good, b.bad); err != nil {
		return err
	} else if !isBad {
		return fmt.Errorf("%s passes no limit against %s, so there is nothing to find: `shaderstat report good bad` shows what changed", b.Bad, b.Good)
	}
	return nil
}

func (b *bisection) checkOrder(ctx context.Context, dir string) (err error) {
	b.repository, err = git.Open(ctx, dir)
	if err != nil {
		return err
	}
	good, err := git.Resolve(ctx, dir, b.Good)
	if err != nil {
		return err
	}
	bad, err := git.Resolve(ctx, dir, b.Bad)
	if err == nil && (good == bad || !b.repository.IsAncestor(ctx, good, bad)) {
		err = fmt.Errorf("%s is not an ancestor of %s: give the older, good revision first", b.Good, b.Bad)
	}
	return err
}

// try returns a commit's run of the whole corpus, so that a limit on a total
// means what it does at the ends. The run is not stored, being partly assumed.
func (b *bisection) try(ctx context.Context, commit string) (*db.Run, error) {
	side, err := b.side(fmt.Sprintf("%.12s", commit), commit)
	if err != nil {
		return nil, err
	}
	sides, err := b.builder.buildSides(ctx, []Side{side})
	if err != nil {
		return nil, err
	}
	batches, runs, err := assign(ctx, b.corpus, sides, db.Header{Started: time.Now(), Corpus: b.good.Corpus}, b.workers)
	if err != nil {
		return nil, err
	}
	_, _, err = batches.compile(ctx, b.db, b.builder.noCache)
	if err != nil {
		return nil, err
	}
	batches.finish(time.Now())
	rest := *b.good
	rest.Results = slices.DeleteFunc(slices.Clone(rest.Results), func(r db.Result) bool { return b.differing[pipelineOf(r.Shader.App, r.Shader.Name)] })
	r := db.Join(runs[0], &rest)
	r.Config, r.Fired, r.CPUTime = strings.Replace(r.Config, commit, side.Name, 1), nil, 0
	return r, nil
}

func (b *bisection) culprit(ctx context.Context, bad string, suspects []string, lastGood string, runs map[string]*db.Run) (*Culprit, error) {
	commit, parents, err := b.repository.Describe(ctx, bad)
	if err != nil {
		return nil, err
	}
	if len(parents) > 0 && runs[parents[0]] != nil {
		lastGood = parents[0]
	}
	// Firings are known only at the ends.
	before, after := *runs[lastGood], *runs[bad]
	before.Fired, after.Fired = nil, nil
	c := &Culprit{Commit: commit, Good: b.good, Before: &before, After: &after}
	for _, hash := range suspects {
		if hash == bad {
			continue
		}
		commit, _, err = b.repository.Describe(ctx, hash)
		if err != nil {
			return nil, err
		}
		c.Untested = append(c.Untested, commit)
	}
	return c, nil
}
