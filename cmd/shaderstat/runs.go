package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports"
)

func runsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "runs",
		Short: "List the stored runs",
		Example: `  shaderstat runs
  shaderstat runs --db nightly.db`,
		Args: arguments(0),
	}
	return runOnDB(cmd, func(d *db.DB, _ []string) error {
		runs, err := d.Runs()
		if err != nil {
			return err
		}
		return reports.ListRuns(os.Stdout, runs)
	})
}
