package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/harness"
	"github.com/shaderstat/shaderstat/reports"
)

func annotateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "annotate [FILE]",
		Short: "Show what each source line of a shader costs",
		Long: `Print the source of a shader with each line's instructions, modelled cycles and
most live VGPRs. "In calls" has the instructions and cycles of the functions that
a line calls. Then come the values that are live where the pressure peaks, and
how many VGPRs must go to gain a wave.

FILE is a source, a .spv file with debug information, a .foz archive or a folder;
without it, the built-in corpus is used. If there are several shaders, --shader
chooses one by its name as reports print it, or by any unique part of that.

A configuration C is "default", a list of settings such as wave=32,chip=navi31
(see "shaderstat options"), a revision such as git:HEAD, or a TOML file.`,
		Example: `  shaderstat annotate blur.frag
  shaderstat annotate blur.frag.spv --config chip=navi31 -U 2
  shaderstat annotate blur.frag --format html > blur.html`,
		Args: argumentRange(0, 1),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	style := reports.AnnotationStyle{Context: -1}
	annotator := harness.Annotator{Notify: func(message string) { notify("%s", message) }}
	name := flags.String("shader", "", "the shader's `NAME`, or a unique part of it")
	configText := flags.String("config", "default", "the configuration `C`")
	flags.StringVar(&style.Format, "format", "text", "print as `F`: text, html or json")
	context := flags.Uint16P("context", "U", 0, "show only `N` lines around those that have code")
	flags.StringVar(&annotator.SourceDir, "source-dir", "", "read the files whose text the module lacks from `DIR`")

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if len(paths) == 0 && *name == "" {
			return usageError(cmd, errors.New("give a FILE, or --shader for one of the built-in corpus"))
		}
		if flags.Changed("context") {
			style.Context = int(*context)
		}
		style.Colour = wantsColour()
		err := style.Check()
		if err != nil {
			return err
		}
		annotator.Config, err = harness.ParseConfig(*configText)
		if err != nil {
			return err
		}
		c, err := openCorpus(corpus.Reader{}, paths...)
		if err != nil {
			return err
		}
		shader, listing, err := annotator.Annotate(cmd.Context(), c, *name)
		if err != nil {
			return err
		}
		return reports.Annotate(os.Stdout, shader, annotator.Config.String(), listing, style)
	}
	return cmd
}
