package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/db"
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
		Args: argumentRange(1, 2),
	}
	return runOnRuns(cmd, func(runs []*db.Run) error {
		if len(runs) == 1 {
			return reports.ListTimes(os.Stdout, nil, runs[0])
		}
		return reports.ListTimes(os.Stdout, runs[0], runs[1])
	})
}
