package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports"
)

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export RUN",
		Short: "Print a run as fossilize-replay's CSV",
		Long: `Print a run as fossilize-replay's CSV, which Mesa's report-fossil.py reads. The
rows are sorted and have no timings, so equal runs give equal files. Failures and
verdicts come last, in rows that the script passes over.

` + runHelp,
		Example: `  shaderstat export before > before.csv
  shaderstat export after > after.csv
  report-fossil.py before.csv after.csv`,
		Args: arguments(1),
	}
	return runOnRuns(cmd, func(runs []*db.Run) error {
		return reports.Export(os.Stdout, runs[0])
	})
}
