package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/harness"
	"github.com/shaderstat/shaderstat/reports"
)

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare [PATH...]",
		Short: "Compile under two configurations, or two revisions of the sources, and report",
		Long: `Compile a corpus under two configurations, store both runs, and report the
difference. What the cache already has is not compiled again.

A side that is left out is "default". If the other is a revision such as git:HEAD,
it is the working tree, built, which can also be written "worktree" or "git:.".

With --sources, it is the shaders that differ: those of a git revision are compared
with the working tree, under one configuration. Only what an edit reaches is built.

` + pathHelp + "\n\n" + configHelp,
		Example: `  shaderstat compare --experiment dot-reassociation
  shaderstat compare --after wave=32 ~/fossils
  shaderstat compare --sources HEAD engine/shaders
  shaderstat compare --before git:HEAD,radv-build.toml --after worktree,radv-build.toml --chips navi21,navi31 ~/fossils
  shaderstat compare --before dot=any --after tuned.toml --format markdown game.foz`,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	before := flags.String("before", "", "the configuration `C` before")
	after := flags.String("after", "", "the configuration `C` after")
	experiment := flags.String("experiment", "", "take both from an experiment's `NAME` or file")
	sources := flags.String("sources", "", "compare the shaders at the git revision `REV` with the working tree")
	configText := flags.String("config", "default", "with --sources, the configuration `C` of both sides")
	chips := addChipsFlag(cmd, chipsHelp)
	verify := flags.Bool("verify", false, "execute the shaders that changed, on both sides, and check their results")
	identical := flags.Bool("expect-identical", false, "exit with status 1, and name the shaders, if any code changed")
	report := addReportFlags(cmd)
	beforeName := flags.String("before-name", "before", "the `NAME` of the first run")
	afterName := flags.String("after-name", "after", "the `NAME` of the second run")
	work := addCorpusFlags(cmd)
	work.addKeepFlag(cmd)
	work.addClusterFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("sources", "slurm")

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := report.check(); err != nil {
			return err
		}
		switch ofSources := flags.Changed("sources"); {
		case !ofSources && flags.Changed("config"):
			return errors.New("--config is for --sources: to compare configurations, give --before and --after")
		case ofSources && (flags.Changed("experiment") || flags.Changed("before") || flags.Changed("after")):
			return errors.New("--sources has one configuration for both sides: give it as --config")
		case ofSources && (*sources == "" || len(paths) == 0):
			return usageError(cmd, errors.New("--sources needs a revision, and the PATH of the shaders"))
		case ofSources:
			*before, *after, work.sources = *configText, *configText, *sources
		}
		if flags.Changed("experiment") && (flags.Changed("before") || flags.Changed("after")) {
			return errors.New("--experiment sets both configurations: leave out --before and --after")
		}
		if flags.Changed("before") && *before == "" || flags.Changed("after") && *after == "" || *configText == "" {
			return errors.New("a configuration cannot be empty: write default, or leave out the flag")
		}
		if *beforeName == *afterName {
			return errors.New("--before-name and --after-name must differ")
		}
		var e *harness.Experiment
		var err error
		if flags.Changed("experiment") {
			e, err = harness.LoadExperiment(*experiment)
		} else {
			e, err = harness.ParseSides(*before, *after)
		}
		if err == nil && *verify {
			err = cmp.Or(e.Before.CheckVerifiable(), e.After.CheckVerifiable())
		}
		if err != nil {
			return err
		}
		sides, err := harness.OnChips(chips.names, harness.Side{Name: *beforeName, Config: e.Before}, harness.Side{Name: *afterName, Config: e.After})
		if err != nil {
			return err
		}
		j, err := work.compile(cmd.Context(), paths, "", sides...)
		if err != nil {
			return err
		}
		defer j.close()
		// The report has a comparison of its own: of a selection, and with the verdicts.
		var unverified, changed error
		for i := 0; *verify && i < len(j.runs); i += 2 {
			err = j.verify(j.runs[i:i+2], reports.Compare(j.runs[i], j.runs[i+1]).Changed())
			if err != nil {
				return err
			}
		}
		if *verify {
			unverified = chips.each(func(i int, _ string) error { return reports.Compare(j.runs[2*i], j.runs[2*i+1]).CheckVerified() })
		}
		if *identical {
			changed = chips.each(func(i int, _ string) error { return reports.Compare(j.runs[2*i], j.runs[2*i+1]).CheckIdentical() })
		}
		return errors.Join(report.printOn(chips, lister(j.ctx, j.recompiler()), j.runs), unverified, changed)
	}
	return cmd
}
