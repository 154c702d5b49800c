package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness"
	"github.com/shaderstat/shaderstat/reports"
)

func nightlyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "nightly [PATH...]",
		Short: "Add a run to a series, gate it, and publish the reports",
		Long: `Compile a corpus, store the run in a series, and compare it with the previous run
and with the baseline, which is the first run until "pin" names another. Both
comparisons are gated, and written with a dashboard as markdown and HTML.

` + pathHelp + "\n\n" + configHelp,
		Example: `  shaderstat nightly
  shaderstat nightly --config git:origin/main --fail-on 'Instrs>0.5%,lost' --out public ~/fossils
  shaderstat merge shard-*.db && shaderstat nightly --stored`,
	}
	window, flags := addWindowFlags(cmd), cmd.Flags()
	configText := flags.String("config", "default", "the configuration `C`")
	limits := flags.StringArray("fail-on", nil, failOnHelp)
	timeGate := flags.Bool("fail-on-slowdown", false, "exit with status 1 if compile time rose significantly")
	out := flags.String("out", "shaderstat-reports", "write the reports to this `FOLDER`")
	stored := flags.Bool("stored", false, "compile nothing, and report on the latest run of the series")
	work := addCorpusFlags(cmd)
	flags.Uint8Var(&work.repeats, "repeats", 5, "measure compile time `N` times over; 0 leaves it out")
	work.addClusterFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		gate, err := reports.ParseGate(*limits...)
		if err := cmp.Or(err, window.Check(), work.check()); err != nil {
			return err
		}
		var run int64
		if !*stored {
			run, err = addToSeries(cmd.Context(), work, window.Series, *configText, paths)
		} else if len(paths) > 0 || flags.Changed("config") || flags.Changed("slurm") {
			err = errors.New("--stored compiles nothing: leave out the paths, --config and --slurm")
		}
		if err != nil {
			return err
		}
		d, err := db.Open(*work.db)
		if err != nil {
			return err
		}
		defer d.Close()
		night, err := reports.ReviewNight(d, *window, run, gate, *timeGate)
		if err != nil {
			return err
		}
		code := codeFlags{lister: harness.Lister{DB: d, Plan: harness.Plan{Workers: work.jobs}}}
		night.Code = code.list(cmd)
		if err := cmp.Or(night.Write(os.Stdout), night.Publish(*out)); err != nil {
			return err
		}
		notify("The dashboard is %s.", filepath.Join(*out, "index.html"))
		return limitGate(night.Breaches)
	}
	return cmd
}

func addToSeries(ctx context.Context, work *corpusFlags, series, configText string, paths []string) (run int64, err error) {
	config, err := harness.ParseConfig(configText)
	if err != nil {
		return 0, err
	}
	j, err := work.start(ctx, paths, "", harness.Side{Name: series, Config: config})
	if err != nil {
		return 0, err
	}
	defer j.close()
	runs, err := j.compile()
	if err != nil {
		return 0, err
	}
	return runs[0].ID, nil
}
