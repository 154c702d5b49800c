package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/harness"
	"github.com/shaderstat/shaderstat/reports"
)

func seriesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "series BASE..TIP [PATH...]",
		Short: "Measure each commit of a merge request against its parent",
		Long: `Measure each commit of a range against its parent, and print a table of commits by
statistics, each commit's block for its message, and the total. A commit that does
not build is named and skipped. One whose files have been measured before is not
built or compiled again. --fail-on judges each commit and the total.

The commits are those of the checkout that you are in, or with a driver's --config,
of the repository that its [build] table names. TIP is HEAD if it is left out, and
"worktree" adds the uncommitted changes to that. The checkout is left as it is.

Chips with similar results share a block: docs/series.md has the rule.

` + pathHelp,
		Example: `  shaderstat series origin/main..HEAD
  shaderstat series main..my-branch --config radv-build.toml --chips navi21,navi31 ~/fossils
  shaderstat series main.. --write my-branch-with-stats`,
		Args: argumentRange(1, math.MaxInt),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	config := flags.String("config", "default", "the configuration `C` of every commit")
	chips := addChipsFlag(cmd, chipsHelp)
	branch := flags.String("write", "", "make a new `BRANCH` whose messages have the blocks")
	verify := flags.Bool("verify", false, "execute the shaders that each commit changed, and check their results")
	report := addReportFlags(cmd)
	work := addCorpusFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := report.check()
		if err != nil {
			return err
		}
		if flags.Changed("write") && report.selection.Narrows() {
			return errors.New("a commit's message would not say what --apps, --stage or --stats left out: drop them or --write")
		}
		series, err := harness.OpenSeries(cmd.Context(), args[0], *config, chips.names)
		if err == nil && *verify {
			err = series.Base.Sides[0].Config.CheckVerifiable()
		}
		if err == nil && flags.Changed("write") {
			err = series.CheckBranch(cmd.Context(), *branch)
		}
		if err != nil {
			return err
		}
		j, err := work.start(cmd.Context(), args[1:], "")
		if err != nil {
			return err
		}
		defer j.close()
		s := seriesJob{j, series, chips.names}
		err = s.measure()
		if err != nil {
			return err
		}
		var unverified error
		// Wrong code must not get its statistics into a message.
		implied := flags.Changed("write") && !flags.Changed("verify") && series.Base.Sides[0].Config.CheckVerifiable() == nil
		if *verify || implied {
			unverified = s.verifyChanges()
		}
		_, isCheck := errors.AsType[reports.CheckError](unverified)
		if unverified != nil && !isCheck {
			return unverified
		}
		if implied {
			unverified = nil
		}
		return s.conclude(report, *branch, unverified)
	}
	return cmd
}

// A seriesJob is the work of the command series.
type seriesJob struct {
	*job
	series *harness.Series
	chips  []string
}

func (s seriesJob) measure() (err error) {
	bar := &progress{label: "Compiling"}
	bar.follow(&s.plan)
	s.plan.Sides, err = s.series.Measure(s.ctx, s.db, s.plan)
	bar.clear()
	if errors.Is(err, context.Canceled) {
		return fmt.Errorf("%w; builds and results are cached, so the same command soon gets back here", errInterrupted)
	}
	return err
}

func (s seriesJob) compare(selection reports.Selection) (*reports.Series, error) {
	var commits []reports.Commit
	for _, step := range s.series.Commits {
		c := reports.Commit{Hash: step.Hash, Subject: step.Subject, Runs: step.Runs}
		if step.Failure != nil {
			c.Failure = step.Failure.Error()
		}
		commits = append(commits, c)
	}
	return reports.CompareCommits(s.chips, s.series.Base.Runs, commits, selection)
}

// verifyChanges executes in each run the shaders that differ from its neighbours'.
func (s seriesJob) verifyChanges() error {
	unverified, err := s.compare(reports.Selection{})
	if err != nil {
		return err
	}
	runs := slices.Clone(s.series.Base.Runs)
	for _, step := range s.series.Commits {
		runs = append(runs, step.Runs...)
	}
	for _, r := range runs {
		changed := unverified.Changed(r)
		if len(changed) == 0 {
			continue
		}
		err = s.verifySince(r, changed, unverified.Before(r)...)
		if err != nil {
			return err
		}
	}
	verified, err := s.compare(reports.Selection{})
	if err != nil {
		return err
	}
	return verified.Check((*reports.Comparison).CheckVerified)
}

// conclude prints the report, writes the branch if there is one, and returns the checks that failed.
func (s seriesJob) conclude(report *reportFlags, branch string, unverified error) error {
	compared, err := s.compare(report.selection)
	if err != nil {
		return err
	}
	base := s.series.Base.Runs[0]
	format, err := report.format(base, base)
	if err != nil {
		return err
	}
	breaches, err := report.printSeries(compared, format, lister(s.ctx, s.recompiler()))
	if err != nil {
		return err
	}
	miscompiled := compared.CheckMiscompiles()
	switch {
	case branch == "":
	case miscompiled != nil:
		notify("The branch %s is not made, since the statistics of wrong code mean nothing.", branch)
	case compared.SharesNothing():
		return reports.CheckError("the branch " + branch + " is not made: no shader compiled both before and after some commit")
	default:
		err = s.series.Write(s.ctx, branch, compared.Message)
		if err != nil {
			return err
		}
		notify("Made the branch %s, whose messages have the blocks.", branch)
	}
	return errors.Join(miscompiled, reports.CheckLimits(breaches), unverified)
}
