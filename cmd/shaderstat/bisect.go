package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness"
	"github.com/shaderstat/shaderstat/reports"
)

func bisectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bisect GOOD BAD --fail-on LIMITS [PATH...]",
		Short: "Find the first commit that passes a limit",
		Long: `Find the first commit between two revisions that passes a limit against GOOD, and
print it with what it changed. Between the ends, only the shaders in which they
differ are compiled. Commits that do not build are skipped. The checkout is left
as it is.

The revisions are those of the checkout that you are in, or with a driver's
--config, of the repository that its [build] table names.

` + pathHelp,
		Example: `  shaderstat bisect v1.0 HEAD --fail-on 'Instrs>0.5%'
  shaderstat bisect mesa-24.0.0 main --config radv-build.toml --fail-on 'SpillVGPRs>0' ~/fossils`,
		Args: argumentRange(2, math.MaxInt),
	}
	cmd.Flags().SortFlags = false
	limits := cmd.Flags().StringArray("fail-on", nil, "a commit is bad past any of the `LIMITS`, such as 'Instrs>0.5%,lost' or @FILE")
	config := cmd.Flags().String("config", "default", "the configuration `C` of every commit")
	work := addCorpusFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(*limits) == 0 {
			return usageError(cmd, errors.New("--fail-on must say what is bad"))
		}
		gate, err := reports.ParseGate(*limits...)
		if err != nil {
			return err
		}
		j, err := work.start(cmd.Context(), args[2:], "")
		if err != nil {
			return err
		}
		defer j.close()
		bar := &progress{label: "Compiling"}
		bar.follow(&j.plan)
		culprit, err := harness.Bisect(j.ctx, j.db, j.plan, harness.Search{
			Good: args[0], Bad: args[1], Config: *config,
			Changed: func(good, bad *db.Run) []db.Shader { return reports.Compare(good, bad).Changed() },
			IsBad: func(good, r *db.Run) (bool, error) {
				breaches, err := reports.Compare(good, r).Judge(gate)
				return len(breaches) > 0, err
			},
		})
		bar.clear()
		if errors.Is(err, context.Canceled) {
			return fmt.Errorf("%w; builds and results are cached, so the same command soon gets back here", errInterrupted)
		} else if err != nil {
			return err
		}
		return printCulprit(culprit, gate)
	}
	return cmd
}

func printCulprit(c *harness.Culprit, gate reports.Gate) error {
	breaches, err := reports.Compare(c.Good, c.After).Judge(gate)
	if err != nil {
		return err
	}
	if len(c.Untested) == 0 {
		fmt.Printf("The first bad commit is %s\n", c.Commit.Hash)
	} else {
		fmt.Println("The first bad commit is one of these, of which only the last could be tried:")
	}
	for _, commit := range append(c.Untested, c.Commit) {
		fmt.Println(reports.Printable(fmt.Sprintf("  %.12s %s (%s, %s)", commit.Hash, commit.Subject, commit.Author, commit.Date)))
	}
	fmt.Printf("\nAgainst the good end, %.12s:\n", c.Good.Revision)
	for _, breach := range breaches {
		fmt.Println("  " + breach)
	}
	fmt.Printf("\nAgainst the last good commit, %.12s:\n", c.Before.Revision)
	_, err = reports.Compare(c.Before, c.After).Write(os.Stdout, reports.Format{})
	return err
}
