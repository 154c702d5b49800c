package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/reports"
)

func corpusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "corpus COMMAND",
		Short: "Count a corpus, or make one from programs",
		Example: `  shaderstat corpus harvest libgame.so -o shaders
  shaderstat corpus list shaders`,
		Args: arguments(0),
		RunE: func(cmd *cobra.Command, _ []string) error { return usageError(cmd, errors.New("give list or harvest")) },
	}
	cmd.AddCommand(corpusListCommand(), corpusHarvestCommand())
	return cmd
}

func corpusListCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list [PATH...]",
		Short: "Count apps, stages and duplicates",
		Long: `Count the shaders of each app by stage. A duplicate has the same code and state as
another shader, and is compiled only once.

` + pathHelp,
		Example: `  shaderstat corpus list ~/fossils`,
		RunE: func(_ *cobra.Command, paths []string) error {
			c, err := openCorpus(corpus.Reader{}, paths...)
			if err != nil {
				return err
			}
			apps, total := c.Census()
			total.App = fmt.Sprintf("All apps (%d)", len(apps))
			stages := slices.Sorted(maps.Keys(total.Stages))
			w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			fmt.Fprint(w, "App\tShaders\tDuplicates")
			for _, stage := range stages {
				fmt.Fprintf(w, "\t%s", stage)
			}
			for _, app := range append(apps, total) {
				fmt.Fprintf(w, "\n%s\t%d\t%d", reports.Printable(app.App), app.Shaders, app.Duplicates)
				for _, stage := range stages {
					fmt.Fprintf(w, "\t%d", app.Stages[stage])
				}
			}
			fmt.Fprintln(w)
			return w.Flush()
		},
	}
}

func corpusHarvestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "harvest BINARY... -o DIR",
		Short: "Extract the SPIR-V that programs and libraries embed",
		Long: `Extract the SPIR-V that programs and libraries embed uncompressed. Each BINARY
gets a folder in DIR, which makes it an app. APP=BINARY names that folder.`,
		Example: `  shaderstat corpus harvest libggml-vulkan.so -o shaders`,
	}
	dir := cmd.Flags().StringP("output", "o", "", "write the modules below `DIR`")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		if len(files) == 0 || *dir == "" {
			return usageError(cmd, errors.New("give at least one BINARY, and -o"))
		}
		counts, err := corpus.Harvest(files, *dir)
		if err != nil {
			return err
		}
		for i, file := range files {
			fmt.Printf("%s: %d distinct SPIR-V modules\n", reports.Printable(file), counts[i])
		}
		if slices.Max(counts) == 0 {
			return errors.New("found no SPIR-V; modules that are compressed cannot be found")
		}
		return nil
	}
	return cmd
}
