package main

import (
	"os"

	"github.com/spf13/cobra"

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
	path := addDBFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, refs []string) error {
		runs, err := loadRuns(*path, refs)
		if err != nil {
			return err
		}
		return reports.Export(os.Stdout, runs[0])
	}
	return cmd
}
