package main

import (
	"errors"

	"github.com/spf13/cobra"
)

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report BEFORE AFTER",
		Short: "Report the difference between two runs or result files",
		Long: `Report the difference between two runs or result files. With --worst or --best,
one is enough. The formats are:

  table      helped and hurt by statistic, the apps that changed, then "commit";
             the default for runs
  commit     the fossil-db block of a Mesa commit message
  fossil     what report-fossil.py prints; the default for CSV files
  shader-db  what shader-db's report.py prints; the default for logs
  markdown   for a merge request
  html       one page with plots, a table that sorts and filters, and diffs
  json       for programs

` + runHelp + "\n\n" + fileHelp,
		Example: `  shaderstat report before after
  shaderstat report 3 7 --format commit
  shaderstat report old.csv new.csv --apps bloom ssao --rel-changes Instrs
  shaderstat report old.log new.log -s -m inst,cycles
  shaderstat report baseline.csv after --fail-on 'Instrs>0.5%,SpillVGPRs>0,lost'
  shaderstat report after --worst Latency`,
	}
	report, code := addReportFlags(cmd), addCodeFlags(cmd)
	chips := addChipsFlag(cmd, "compare BEFORE-CHIP with AFTER-CHIP for each chip of a `LIST`")
	code.addFirstResultsFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("chips", "first-results")
	cmd.Args = func(cmd *cobra.Command, refs []string) error {
		if len(refs) == 1 && len(report.limits) > 0 {
			return usageError(cmd, errors.New("--fail-on limits a change, so it needs two runs"))
		}
		if len(refs) == 1 && report.wantsExtremes() && !chips.given() && !code.firstResults {
			return nil
		}
		return arguments(2)(cmd, refs)
	}
	cmd.RunE = func(cmd *cobra.Command, refs []string) error {
		if err := report.check(); err != nil {
			return err
		}
		runs, err := chips.load(*code.db, refs)
		if err != nil {
			return err
		}
		report.firsts, err = code.firsts(runs)
		if err != nil {
			return err
		}
		defer code.close()
		return report.printOn(chips, code.list(cmd), runs)
	}
	return cmd
}
