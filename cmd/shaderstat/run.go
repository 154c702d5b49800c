package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness"
	"github.com/shaderstat/shaderstat/reports"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [PATH...]",
		Short: "Compile a corpus once and store the run",
		Long: `Compile a corpus under one configuration and store the run. To measure a change
to the compiler's source, make one run before it and one after, then "report".

` + pathHelp + "\n\n" + configHelp,
		Example: `  shaderstat run --name main ~/fossils
  shaderstat run --config wave=32 --name narrow ~/fossils
  shaderstat report main narrow
  shaderstat run --slurm 16 --name main ~/fossils`,
	}
	cmd.Flags().SortFlags = false
	configText := cmd.Flags().String("config", "default", "the configuration `C`")
	name := cmd.Flags().String("name", "", "the `NAME` of the run (default: the configuration)")
	chips := addChipsFlag(cmd, "store a run NAME-CHIP for each chip of a `LIST`, such as navi21,navi31")
	shard := cmd.Flags().String("shard", "", "compile only shard `I/N`, counted from 1, into shard-I-of-N.db unless --db names a file")
	work := addCorpusFlags(cmd)
	work.addKeepFlag(cmd)
	cmd.Flags().Uint8Var(&work.repeats, "repeats", 0, "also measure compile time, `N` times over")
	work.addClusterFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("shard", "slurm")

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		config, err := harness.ParseConfig(*configText)
		if err != nil {
			return err
		}
		if !cmd.Flags().Changed("name") {
			*name = config.String()
		}
		if cmd.Flags().Changed("shard") {
			work.shard, err = harness.ParseShard(*shard)
			if err != nil {
				return err
			}
			if !cmd.Flags().Changed("db") {
				*work.db = fmt.Sprintf("shard-%d-of-%d.db", work.shard.Index, work.shard.Count)
			}
		}
		sides, err := harness.OnChips(chips.names, harness.Side{Name: *name, Config: config})
		if err != nil {
			return err
		}
		j, err := work.compile(cmd.Context(), paths, "", sides...)
		if err != nil {
			return err
		}
		defer j.close()
		return chips.each(func(i int, _ string) error { return announceRun(work, j.runs[i]) })
	}
	return cmd
}

func announceRun(work *corpusFlags, r *db.Run) error {
	err := reports.ListCounterexamples(os.Stdout, r)
	if err != nil {
		return err
	}
	line := fmt.Sprintf("Stored run %d (%s): %s, %d failed.", r.ID, reports.Printable(r.Name), reports.Count(r.Shaders, "shader"), r.Failed)
	if r.Failed > 0 {
		line += fmt.Sprintf(" `shaderstat failures %d` says why.", r.ID)
	}
	if r.Shard.Count > 0 {
		line += fmt.Sprintf(" It is shard %s, in %s.", r.Shard, reports.Printable(*work.db))
	}
	_, err = fmt.Println(line)
	return err
}
