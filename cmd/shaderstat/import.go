package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness"
	"github.com/shaderstat/shaderstat/reports"
)

func importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Store a result file of Mesa's tools as a run",
		Long:  "Store a result file as a run.\n\n" + fileHelp,
		Example: `  shaderstat import radv-main.csv --name main
  ./run shaders | shaderstat import - --name mine`,
		Args: arguments(1),
	}
	name := cmd.Flags().String("name", "", "the `NAME` of the run (default: that of the file)")
	path := addDBFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		r, err := harness.ReadResults(files[0])
		if err != nil {
			return err
		}
		notifyWarnings(r)
		r.Name = filepath.Base(r.Name)
		if cmd.Flags().Changed("name") {
			r.Name = *name
		}
		d, err := db.Create(*path)
		if err != nil {
			return err
		}
		defer d.Close()
		if err := harness.Import(d, r); err != nil {
			return err
		}
		_, err = fmt.Printf("Stored run %d (%s): %s.\n", r.ID, reports.Printable(r.Name), reports.Count(r.Shaders, "shader"))
		return err
	}
	return cmd
}
