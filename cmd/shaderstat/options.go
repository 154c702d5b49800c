package main

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/compiler"
)

func optionsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "options",
		Short: "List the compiler's options and passes",
		Example: `  shaderstat options
  shaderstat compare --after wave=32,disable=cse`,
		Args: arguments(0),
		RunE: func(*cobra.Command, []string) error {
			w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			fmt.Fprintln(w, "Options (set with NAME=VALUE):")
			for _, o := range compiler.Options() {
				fmt.Fprintf(w, "  %s=%s (default %s)\n      %s\n", o.Name, strings.Join(o.Values, "|"), o.Default, o.Doc)
			}
			fmt.Fprintln(w, "\nPasses, in order (switch off with disable=NAME+NAME):")
			for _, p := range compiler.Passes() {
				if !p.Optional {
					p.Doc += " (always runs)"
				}
				fmt.Fprintf(w, "  %s\t%s\n", p.Name, p.Doc)
			}
			fmt.Fprintln(w, "\nAdd a file of algebraic rules with rules=FILE.")
			return w.Flush()
		},
	}
}
