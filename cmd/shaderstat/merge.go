package main

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports"
)

func mergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge DATABASE...",
		Short: "Join shards, or copy the runs of other databases",
		Long: `Copy the finished runs of other databases into the one that --db names. The
shards that "run --shard" made become one run. A missing shard is refused, and so
is one from another compiler, configuration or corpus. Merging twice changes
nothing.`,
		Example: `  shaderstat merge shard-*.db
  shaderstat merge --db team.db laptop.db`,
		Args: argumentRange(1, math.MaxInt),
	}
	path := addDBFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		var others []*db.DB
		for _, path := range paths {
			other, err := db.Open(path)
			if err != nil {
				return err
			}
			defer other.Close()
			others = append(others, other)
		}
		d, err := db.Create(*path)
		if err != nil {
			return err
		}
		defer d.Close()
		m, err := d.Merge(others...)
		if err != nil {
			return err
		}
		if m.Unfinished > 0 {
			notify("Left out %s that did not finish.", reports.Count(m.Unfinished, "run"))
		}
		_, err = fmt.Printf("Added %s; %d already there.\n", reports.Count(m.Added, "run"), len(m.Runs)-m.Added)
		return err
	}
	return cmd
}
