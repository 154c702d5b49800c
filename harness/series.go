package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/config"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
	"github.com/shaderstat/shaderstat/internal/git"
)

// A Series is a range of commits to measure, each on some chips.
type Series struct {
	Base    Step   // the parent of the first commit
	Commits []Step // the oldest first

	repository *git.Repository
}

// A Step is a commit of a series, or the uncommitted changes that end one.
type Step struct {
	Commit           // with no hash, for uncommitted changes
	Sides  []Side    // one for each chip
	Runs   []*db.Run // likewise, once it is measured
	// Failure says why it has no runs: it does not build, or does not start.
	Failure error
}

// OpenSeries finds the commits of "BASE..TIP". The configuration is written as it
// would follow "git:REV,". An empty chip is the configuration's own.
func OpenSeries(ctx context.Context, commitRange, configText string, chips []string) (*Series, error) {
	base, tip, found := strings.Cut(commitRange, "..")
	if !found || base == "" || strings.HasPrefix(tip, ".") {
		return nil, fmt.Errorf("%q is no range of commits: write BASE..TIP, such as origin/main..HEAD", commitRange)
	}
	if config.NamesRevision(configText) {
		return nil, fmt.Errorf("configuration %q names a revision, but the range does that", configText)
	}
	c, err := config.ParseRevisions(configText)
	if err != nil {
		return nil, err
	}
	s := new(Series)
	err = s.findCommits(ctx, c.Checkout(), base, cmp.Or(tip, "HEAD"))
	if err != nil {
		return nil, err
	}
	for _, step := range s.steps() {
		side := Side{"worktree", c.At(config.WorkingTree)}
		if step.Hash != "" {
			side = Side{fmt.Sprintf("commit-%.12s", step.Hash), c.At(step.Hash)}
		}
		step.Sides, err = OnChips(chips, side)
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *Series) findCommits(ctx context.Context, dir, baseName, tipName string) (err error) {
	s.repository, err = git.Open(ctx, dir)
	if err != nil {
		return err
	}
	withEdits, lastName := tipName == "worktree", tipName
	if withEdits {
		lastName = "HEAD"
	}
	base, err := git.Resolve(ctx, dir, baseName)
	if err != nil {
		return err
	}
	tip, err := git.Resolve(ctx, dir, lastName)
	if err != nil {
		return err
	}
	hashes, err := s.repository.Range(ctx, base, tip)
	if err != nil {
		return err
	}
	if len(hashes) == 0 && !withEdits {
		return fmt.Errorf("%s has no commit that %s lacks: give the older revision first", tipName, baseName)
	}
	s.Base.Hash = tip
	for i, hash := range hashes {
		commit, parents, err := s.repository.Describe(ctx, hash)
		if err != nil {
			return err
		}
		if len(parents) == 0 {
			return fmt.Errorf("%s and %s have no commit in common", baseName, tipName)
		}
		if i == 0 {
			s.Base.Hash = parents[0]
		}
		s.Commits = append(s.Commits, Step{Commit: commit})
	}
	if withEdits {
		s.Commits = append(s.Commits, Step{Commit: Commit{Subject: "uncommitted changes"}})
	}
	return nil
}

func (s *Series) steps() []*Step {
	all := []*Step{&s.Base}
	for i := range s.Commits {
		all = append(all, &s.Commits[i])
	}
	return all
}

// Measure builds each step and stores its runs. A commit that does not build or
// start is skipped, unless it is the base. The plan's sides are ignored, and those
// of all the runs are returned, built.
func (s *Series) Measure(ctx context.Context, d *db.DB, p Plan) (built []Side, err error) {
	for i, step := range s.steps() {
		p.Sides = step.Sides
		summary, err := Run(ctx, d, p)
		place := fmt.Sprintf("[%d/%d] %.12s", i, len(s.Commits), cmp.Or(step.Hash, "worktree"))
		switch {
		case isUntestable(err) && i == 0:
			return nil, fmt.Errorf("the base cannot be measured: %w", err)
		case isUntestable(err):
			step.Failure = failureOf(err)
			p.Notify.printf("%s is skipped: it %v", place, step.Failure)
			continue
		case err != nil:
			return nil, err
		}
		for _, notice := range summary.Notices {
			p.Notify.printf("warning: %s", notice)
		}
		if summary.Compiled == 0 {
			p.Notify.printf("%s: all results came from the cache.", place)
		} else {
			p.Notify.printf("%s: compiled %d of %d shaders.", place, summary.Compiled, summary.Shaders)
		}
		step.Runs = summary.Runs
		built = append(built, summary.Sides...)
	}
	return built, nil
}

// failureOf says of a commit that cannot be tried what is wrong, in its first line, and then why.
func failureOf(err error) error {
	if errors.Is(err, worker.ErrNoStart) {
		return fmt.Errorf("does not start:\n%w", err)
	}
	_, output, _ := strings.Cut(err.Error(), "\n")
	return errors.New("does not build:\n" + output)
}

// CheckBranch fails if [Series.Write] could not make a branch.
func (s *Series) CheckBranch(ctx context.Context, branch string) error {
	if s.Commits[len(s.Commits)-1].Hash == "" {
		return errors.New("uncommitted changes have no message: end the range at HEAD")
	}
	return s.repository.CheckNewBranch(ctx, branch)
}

// Write makes a new branch of the commits, with the messages that edit makes of theirs.
func (s *Series) Write(ctx context.Context, branch string, edit func(i int, message string) string) error {
	var hashes []string
	for _, step := range s.Commits {
		hashes = append(hashes, step.Hash)
	}
	return s.repository.Reword(ctx, branch, hashes, edit)
}
