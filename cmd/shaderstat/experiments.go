package main

import (
	"bufio"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/harness"
)

func experimentsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "experiments",
		Short: "List the pairs of configurations that ship with shaderstat",
		Example: `  shaderstat experiments
  shaderstat compare --experiment dot-reassociation`,
		Args: arguments(0),
		RunE: func(*cobra.Command, []string) error {
			all, err := harness.Experiments()
			if err != nil {
				return err
			}
			w := bufio.NewWriter(os.Stdout)
			for _, e := range all {
				fmt.Fprintf(w, "%s: %s -> %s\n    %s\n", e.Name, e.Before, e.After, e.Description)
			}
			return w.Flush()
		},
	}
}
