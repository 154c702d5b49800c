package main

import "github.com/spf13/cobra"

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report BEFORE AFTER",
		Short: "Report the difference between two stored runs",
		Long: `Report the difference between two stored runs. The formats are:

  table      helped and hurt by statistic, the apps that changed, then "commit"
  commit     the fossil-db block of a Mesa commit message
  shader-db  what shader-db's report.py prints
  markdown   for a merge request

` + runHelp,
		Example: `  shaderstat report before after
  shaderstat report 3 7 --format commit`,
		Args: arguments(2),
	}
	report, path := addReportFlags(cmd), addDBFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, refs []string) error {
		if err := report.check(); err != nil {
			return err
		}
		runs, err := loadRuns(*path, refs)
		if err != nil {
			return err
		}
		return report.print(runs[0], runs[1])
	}
	return cmd
}
