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
	path := addDBFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		d, err := db.Open(*path)
		if err != nil {
			return err
		}
		defer d.Close()
		runs, err := d.Runs()
		if err != nil {
			return err
		}
		return reports.ListRuns(os.Stdout, runs)
	}
	return cmd
}
