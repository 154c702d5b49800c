package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports"
)

func historyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history [SERIES]",
		Short: "Show the trends of a series of runs",
		Long: `Show how each statistic and the compile time moved along a series, and flag steps
and slow drifts with their revisions. A series is the finished runs that have one
name. Each run is compared with the one before over the shaders that both have, so
a corpus that grows moves nothing.`,
		Example: `  shaderstat history
  shaderstat history wave32 --last 90 --app forward
  shaderstat history --format html > dashboard.html`,
		Args: argumentRange(0, 1),
	}
	window := addWindowFlags(cmd)
	format := cmd.Flags().String("format", "table", "print as `F`: table, markdown, json or html")
	app := cmd.Flags().String("app", "", "show one `APP` in the table or the markdown")
	return runOnDB(cmd, func(d *db.DB, args []string) error {
		if len(args) > 0 {
			window.Series = args[0]
		}
		h, err := reports.Follow(d, *window)
		if err != nil {
			return err
		}
		h.App = *app
		return h.Write(os.Stdout, *format)
	})
}

func addWindowFlags(cmd *cobra.Command) *reports.Window {
	w, flags := new(reports.Window), cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&w.Series, "series", "nightly", "the `NAME` of the series")
	flags.IntVar(&w.Last, "last", 30, "follow the latest `N` runs")
	flags.Float64Var(&w.Threshold, "threshold", 0.5, "flag a total that moves by this `PERCENT`")
	return w
}
