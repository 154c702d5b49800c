package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/harness"
)

// clusterFlags are those of the commands that can compile on Slurm.
type clusterFlags struct {
	cmd     *cobra.Command
	shards  int
	options []string
	dir     string
}

func (f *corpusFlags) addClusterFlags(cmd *cobra.Command) {
	f.cluster = &clusterFlags{cmd: cmd}
	cmd.Flags().IntVar(&f.cluster.shards, "slurm", 0, "compile as a Slurm job array of `N` shards; -j is then the CPUs of each")
	cmd.Flags().StringArrayVar(&f.cluster.options, "sbatch", nil, "pass an `OPTION` to sbatch, as in --sbatch=--partition=long")
	cmd.Flags().StringVar(&f.cluster.dir, "slurm-dir", ".", "keep the shards in this `FOLDER`, which every node must see")
}

// apply puts a plan on the cluster if the flags ask for that.
func (f *clusterFlags) apply(p *harness.Plan) error {
	switch flags := f.cmd.Flags(); {
	case flags.Changed("slurm"):
		p.Cluster = &harness.Cluster{Shards: f.shards, Options: f.options, Dir: f.dir}
		if !flags.Changed("jobs") {
			p.Workers.Count = 0 // this machine's CPUs say nothing of the nodes'
		}
	case flags.Changed("sbatch"):
		return errors.New("--sbatch needs --slurm")
	case flags.Changed("slurm-dir"):
		return errors.New("--slurm-dir needs --slurm")
	}
	return nil
}

func taskCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "task FOLDER NUMBER",
		Short:  "Compile a shard for another shaderstat process",
		Hidden: true,
		Args:   arguments(2),
		RunE:   func(cmd *cobra.Command, args []string) error { return harness.RunTask(cmd.Context(), args[0], args[1]) },
	}
}
