package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness"
	"github.com/shaderstat/shaderstat/reports"
)

const codeHelp = `Code is taken from the database if it was kept, and is otherwise compiled again
with the run's sources and configuration. What diff and explain show is kept;
--keep-listings of run and compare keeps everything.`

// codeFlags are those of the commands that show the code of stored runs.
type codeFlags struct {
	db     *string
	corpus []string
	jobs   uint16
	opened harness.Recompiler

	firstResults bool // set only by the commands that have that flag
}

func addCodeFlags(cmd *cobra.Command) *codeFlags {
	f := &codeFlags{db: addDBFlag(cmd)}
	cmd.Flags().StringArrayVar(&f.corpus, "corpus", nil, "the `PATH` of the runs' shaders, if they have moved")
	cmd.Flags().Uint16VarP(&f.jobs, "jobs", "j", 0, "compile in `N` worker processes (default: one for each CPU)")
	return f
}

// list returns a lister that opens nothing until it is called. Call close afterwards.
func (f *codeFlags) list(cmd *cobra.Command) reports.Lister {
	return func(r *db.Run, shaders []db.Shader, passes bool) ([]db.Listing, error) {
		rc, err := f.recompiler(r)
		if err != nil {
			return nil, err
		}
		return rc.List(cmd.Context(), r, shaders, passes)
	}
}

// recompiler opens what it takes to compile some runs again. Call close afterwards.
func (f *codeFlags) recompiler(runs ...*db.Run) (rc *harness.Recompiler, err error) {
	for _, r := range runs {
		if r.File {
			return nil, fmt.Errorf("%s is a result file, which has no code: give a run that shaderstat compiled", r.Name)
		}
	}
	rc = &f.opened
	if rc.DB != nil {
		return rc, nil
	}
	rc.Workers.Count, rc.Notify = int(f.jobs), func(message string) { notify("%s", message) }
	if len(f.corpus) > 0 {
		rc.Paths = f.corpus
		rc.Corpus, err = openCorpus(corpus.Reader{}, f.corpus...)
	}
	if err == nil {
		rc.DB, err = db.Open(*f.db)
	}
	return rc, err
}

func (f *codeFlags) close() {
	if f.opened.DB != nil {
		f.opened.DB.Close()
	}
}

// compare loads two runs and compares them.
func (f *codeFlags) compare(refs []string) (*reports.Comparison, error) {
	runs, err := loadRuns(*f.db, refs)
	if err != nil {
		return nil, err
	}
	firsts, err := f.firsts(runs)
	if err != nil {
		return nil, err
	}
	c := reports.CompareWithFirsts(runs[0], runs[1], firsts)
	return c, c.CheckPaired()
}

func (f *codeFlags) addFirstResultsFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.firstResults, "first-results", false, firstResultsHelp)
}

// firsts returns the first results between two runs, if the user asked for them.
func (f *codeFlags) firsts(runs []*db.Run) ([]*db.Run, error) {
	if !f.firstResults {
		return nil, nil
	}
	return loadFirstResults(*f.db, runs[0], runs[1])
}

// lister returns what reports take to fetch code.
func lister(ctx context.Context, rc *harness.Recompiler) reports.Lister {
	return func(r *db.Run, shaders []db.Shader, passes bool) ([]db.Listing, error) {
		listings, err := rc.List(ctx, r, shaders, passes)
		if errors.Is(err, context.Canceled) {
			err = errInterrupted
		}
		return listings, err
	}
}

func (f *corpusFlags) addKeepFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.keep, "keep-listings", false, "store all code, for diff and explain after the sources or the compiler change")
}

func (j *job) keepListings() error {
	for _, r := range j.runs {
		kept, err := j.recompiler().Keep(j.ctx, r)
		if errors.Is(err, context.Canceled) {
			return fmt.Errorf("%w while keeping listings; the runs are stored", errInterrupted)
		}
		if err != nil {
			return err
		}
		notify("Kept the listings of %s of run %d.", reports.Count(kept, "shader"), r.ID)
	}
	return nil
}
