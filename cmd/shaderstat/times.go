package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/reports"
)

func timesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "times [BEFORE] RUN",
		Short: "Show a run's compile time by app, pass and shader",
		Long: `Show where the compile time of a run went: by app, by pass, and its slowest
shaders. With two runs, say which changes are significant. The runs must have been
made with --repeats, as those of "nightly" are.

` + runHelp,
		Example: `  shaderstat run --name main --config git:main --repeats 5
  shaderstat run --name mine --repeats 5
  shaderstat times main mine`,
		Args: func(cmd *cobra.Command, args []string) error { return arguments(min(max(1, len(args)), 2))(cmd, args) },
	}
	path := addDBFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, refs []string) error {
		runs, err := loadRuns(*path, refs)
		if err != nil {
			return err
		}
		if len(runs) == 1 {
			return reports.ListTimes(os.Stdout, nil, runs[0])
		}
		return reports.ListTimes(os.Stdout, runs[0], runs[1])
	}
	return cmd
}
