package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/db"
)

func pinCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pin RUN",
		Short: "Make a run the baseline of a series",
		Long: `Make a run the baseline that "nightly" compares with, and that "prune" spares. Until
one is pinned, a series has its first run as the baseline.

` + runHelp,
		Example: `  shaderstat pin nightly
  shaderstat pin release-24.1 --series nightly`,
		Args: arguments(1),
	}
	series := cmd.Flags().String("series", "", "the `NAME` of the series (default: the run's own)")
	return runOnDB(cmd, func(d *db.DB, refs []string) error {
		h, err := d.Pin(*series, refs[0])
		if err == nil {
			_, err = fmt.Printf("Run %d is the baseline of %q.\n", h.ID, cmp.Or(*series, h.Name))
		}
		return err
	})
}
