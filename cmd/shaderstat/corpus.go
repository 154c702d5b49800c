package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/reports"
)

func corpusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "corpus COMMAND",
		Short: "Count a corpus, list what a corpus file stands for, or make a corpus from programs",
		Example: `  shaderstat corpus harvest libgame.so -o shaders
  shaderstat corpus list shaders`,
		Args: arguments(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return usageError(cmd, errors.New("give list, expand or harvest"))
		},
	}
	cmd.AddCommand(corpusListCommand(), corpusExpandCommand(), corpusHarvestCommand())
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

func corpusExpandCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "expand PATH...",
		Short: "List the shaders that a front end would build, and build none",
		Long: `List each shader that a front end would build, with all its defines and
specialization constants. This checks a corpus file in a moment, since nothing is
built. The stage is * where slangc is left to find the entry points.

` + pathHelp,
		Example: `  shaderstat corpus expand engine/shaders/shaderstat.toml
  shaderstat corpus expand engine/shaders/forward/lit.frag`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return usageError(cmd, errors.New("give a PATH"))
			}
			plans, c, err := corpus.Expand(paths...)
			if err != nil {
				return err
			}
			notifyProblems(c, nil)
			if len(plans) == 0 {
				return fmt.Errorf("no sources for a front end in %s", strings.Join(paths, ", "))
			}
			w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			fmt.Fprintln(w, "Shader\tFront end\tDefines and constants")
			for _, p := range plans {
				settings := cmp.Or(strings.Join(slices.Concat(p.Defines, p.Constants), " "), "-")
				fmt.Fprintf(w, "%s\t%s\t%s\n", reports.Printable(p.ID), p.FrontEnd, reports.Printable(settings))
			}
			err = w.Flush()
			notify("%s.", reports.Count(len(plans), "shader"))
			return err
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
