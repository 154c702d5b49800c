package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/internal/survey"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/harness"
	"github.com/shaderstat/shaderstat/reports"
)

func sweepCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep (--option NAME | --passes | --rules) [PATH...]",
		Short: "Compare every value of an option, or find what each pass or rule is worth",
		Long: `Compile a corpus with every value of an option, and compare each with the default
in one table. The runs are stored under names such as gcm=aggressive, for report,
diff and explain.

With --passes or --rules, leave out each in turn, and list what that does to the
totals, and its share of the time. No runs are stored.

` + pathHelp,
		Example: `  shaderstat sweep --option phis
  shaderstat sweep --option gcm --format markdown ~/fossils
  shaderstat sweep --rules --config rules=mine.rules`,
	}
	cmd.Flags().SortFlags = false
	option := cmd.Flags().String("option", "", "the `NAME` of one that \"shaderstat options\" lists")
	passes := cmd.Flags().Bool("passes", false, "leave out each optional pass")
	rules := cmd.Flags().Bool("rules", false, "leave out each rule")
	configText := cmd.Flags().String("config", "default", "the `CONFIG` from which passes or rules are left out")
	formatName := cmd.Flags().String("format", "table", "print as `F`: table or markdown")
	work := addCorpusFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if ablates := *passes || *rules; ablates == (*option != "") || *passes && *rules || !ablates && cmd.Flags().Changed("config") {
			return usageError(cmd, errors.New("give one of --option, --passes and --rules; --config goes with the last two"))
		}
		format, err := reports.ParseFormat(*formatName)
		if err != nil || *formatName != "table" && *formatName != "markdown" {
			return fmt.Errorf("a sweep has no format %q: choose table or markdown", *formatName)
		}
		format.Colour = wantsColour()
		if *option == "" {
			part := map[bool]compiler.Part{true: compiler.PartPass, false: compiler.PartRule}[*passes]
			a, err := surveyCorpus(work, *configText, paths, func(w harness.Workers, shaders *corpus.Corpus, c *harness.Config) (*survey.Ablation, error) {
				return w.Ablate(cmd.Context(), shaders, c, part)
			})
			if err != nil {
				return err
			}
			return reports.Ablation(os.Stdout, a, format)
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
		return reports.Sweep(os.Stdout, j.runs[0], j.runs[1:], format)
	}
	return cmd
}

// surveyCorpus opens a corpus and a configuration for some work, and shows its progress.
func surveyCorpus[T any](f *corpusFlags, configText string, paths []string, work func(harness.Workers, *corpus.Corpus, *harness.Config) (*T, error)) (*T, error) {
	config, err := harness.ParseConfig(configText)
	if err != nil {
		return nil, err
	}
	shaders, err := openCorpus(corpus.Reader{NoCache: f.noCache}, paths...)
	if err != nil {
		return nil, err
	}
	workers, bar := f.workers(), &progress{label: "Compiling"}
	defer bar.clear()
	workers.Progress = bar.update
	return work(workers, shaders, config)
}
