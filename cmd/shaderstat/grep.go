package main

import (
	"errors"
	"os"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/harness"
	"github.com/shaderstat/shaderstat/internal/survey"
	"github.com/shaderstat/shaderstat/reports"
	"github.com/spf13/cobra"
)

func grepCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "grep (PATTERN | --top N) [PATH...]",
		Short: "Count where an expression occurs in the final IR",
		Long: `Count where the left side of a rule matches the IR that the embedded compiler
ends with, by app, and show examples. The PATTERN may be one of NIR's tuples.
With --top, list the commonest pairs of operations instead.

` + pathHelp,
		Example: `  shaderstat grep '(fmul (fsqrt a) b)' ~/fossils
  shaderstat grep "('bcsel', ('flt', a, b), a, b)"
  shaderstat grep --top 20`,
	}
	cmd.Flags().SortFlags = false
	top := cmd.Flags().Uint16("top", 0, "list the `N` commonest shapes")
	examples := cmd.Flags().Uint8("examples", 3, "show the `N` smallest shaders that match")
	configText := cmd.Flags().String("config", "default", "the `CONFIG` to compile with")
	work := addWorkerFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		var pattern string
		if *top == 0 {
			if len(paths) == 0 || paths[0] == "" {
				return usageError(cmd, errors.New("give a PATTERN, or --top N"))
			}
			pattern, paths = paths[0], paths[1:]
		}
		found, err := surveyCorpus(work, *configText, paths, func(w harness.Workers, shaders *corpus.Corpus, c *harness.Config) (*survey.Search, error) {
			return w.Grep(cmd.Context(), shaders, c, pattern, int(*examples))
		})
		switch {
		case err != nil:
			return err
		case pattern == "":
			return reports.Shapes(os.Stdout, found, int(*top))
		}
		return reports.Occurrences(os.Stdout, found, pattern)
	}
	return cmd
}
