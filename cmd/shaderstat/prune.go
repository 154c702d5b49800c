package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports"
)

func pruneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Delete old runs",
		Long: `Delete the runs that neither --keep nor --keep-days keeps, and shrink the file.
What "nightly" needs to judge a series is always kept: its baseline, its last two
runs, and those that have a shader's first result or the last word on a
miscompile. So are unfinished runs of the last day, which may still be going.`,
		Example: `  shaderstat prune --keep 30 --dry-run
  shaderstat prune --keep-days 365 --keep 1`,
		Args: arguments(0),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	latest := flags.Uint16("keep", 0, "keep the latest `N` finished runs of each name")
	days := flags.Uint16("keep-days", 0, "keep the runs of the last `N` days")
	dry := flags.Bool("dry-run", false, "only list what would be deleted")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if *latest == 0 && *days == 0 {
			return usageError(cmd, errors.New("say what to keep: --keep or --keep-days, with at least 1"))
		}
		return nil
	}
	return runOnDB(cmd, func(d *db.DB, _ []string) error {
		expired, err := d.Expired(db.Retention{Latest: int(*latest), Age: time.Duration(*days) * 24 * time.Hour}, time.Now())
		if err != nil {
			return err
		}
		if len(expired) == 0 {
			_, err = fmt.Println("Nothing to delete.")
			return err
		}
		verb := "Would delete"
		if !*dry {
			verb = "Deleted"
			err = d.Prune(expired)
			if err != nil {
				return err
			}
		}
		fmt.Printf("%s %s:\n", verb, reports.Count(len(expired), "run"))
		return reports.ListRuns(os.Stdout, expired)
	})
}
