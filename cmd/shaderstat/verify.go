package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/harness"
	"github.com/shaderstat/shaderstat/reports"
)

func verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify [PATH...]",
		Short: "Execute the compiled shaders and check their results",
		Long: `Compile a corpus, execute each shader's code on seeded inputs, and compare the
results with those of its unoptimised form. No GPU is needed. The verdicts are
stored with a run, and the exit status is 1 if a shader is miscompiled, or if none
could be checked.

` + pathHelp + `

A configuration C is "default", a list of settings such as wave=32,dot=any (see
"shaderstat options"), a TOML file of them, a revision such as git:HEAD, or a driver.
RADV's code for a chip is run in the emulator. Any other driver runs compute shaders
on its own device.`,
		Example: `  shaderstat verify
  shaderstat verify --config rules=my.rules ~/fossils
  shaderstat verify --config vulkan:radeon,chip=navi21 ~/fossils
  shaderstat verify --shader bloom/44517d93e149b398/fs --seed 2 ~/fossils`,
	}
	cmd.Flags().SortFlags = false
	configText := cmd.Flags().String("config", "default", "the configuration `C`")
	shader := cmd.Flags().String("shader", "", "check only the shader with this `NAME`, or a unique part of it")
	seed := cmd.Flags().Uint64("seed", 0, "use only the inputs of the seed `N`")
	name := cmd.Flags().String("name", "verify", "the `NAME` of the run")
	work := addCorpusFlags(cmd)
	work.unmeasured = true

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		config, err := harness.ParseConfig(*configText)
		if err != nil {
			return err
		}
		if err := config.CheckVerifiable(); err != nil {
			return err
		}
		var seeds []uint64
		if cmd.Flags().Changed("seed") {
			seeds = append(seeds, *seed)
		}
		j, err := work.compile(cmd.Context(), paths, *shader, harness.Side{Name: *name, Config: config})
		if err != nil {
			return err
		}
		defer j.close()
		if err := j.verify(j.runs, j.runs[0].Names(), seeds...); err != nil {
			return err
		}
		if err := reports.ListVerdicts(os.Stdout, j.runs[0]); err != nil {
			return err
		}
		return cmp.Or(reports.CheckMiscompiles(j.runs...), reports.CheckVerified(j.runs[0]))
	}
	return cmd
}
