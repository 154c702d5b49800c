package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/harness"
	"github.com/shaderstat/shaderstat/reports"
)

func sweepCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep --option NAME [PATH...]",
		Short: "Compare every value of an option with its default",
		Long: `Compile a corpus with every value of an option, and compare each with the default
in one table. The runs are stored under names such as gcm=aggressive, for report,
diff and explain.

` + pathHelp,
		Example: `  shaderstat sweep --option phis
  shaderstat sweep --option gcm --format markdown ~/fossils`,
	}
	cmd.Flags().SortFlags = false
	option := cmd.Flags().String("option", "", "the `NAME` of one that \"shaderstat options\" lists")
	formatName := cmd.Flags().String("format", "table", "print as `F`: table or markdown")
	work := addCorpusFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if *option == "" {
			return usageError(cmd, errors.New("--option is missing"))
		}
		format, err := reports.ParseFormat(*formatName)
		if err != nil || *formatName != "table" && *formatName != "markdown" {
			return fmt.Errorf("a sweep has no format %q: choose table or markdown", *formatName)
		}
		sides, err := harness.Sweep(*option)
		if err != nil {
			return err
		}
		j, err := work.compile(cmd.Context(), paths, "", sides...)
		if err != nil {
			return err
		}
		defer j.close()
		format.Colour = wantsColour()
		return reports.Sweep(os.Stdout, j.runs[0], j.runs[1:], format)
	}
	return cmd
}
