package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports"
)

func failuresCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "failures RUN",
		Short: "Say which shaders of a run failed, and why",
		Long: `List the shaders of a run that failed, grouped by cause, with the end of what the
compiler or driver printed for them, and the embedded compiler's stack after a crash.
Then list the input that could not be read.

` + runHelp,
		Example: `  shaderstat failures after
  shaderstat failures 7`,
		Args: arguments(1),
	}
	return runOnRuns(cmd, func(runs []*db.Run) error {
		return reports.ListFailures(os.Stdout, runs[0])
	})
}
