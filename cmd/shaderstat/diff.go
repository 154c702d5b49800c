package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/reports"
)

const shaderHelp = `A SHADER is named as reports print it (app/name/stage), or by any unique part
of that.`

func diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff BEFORE AFTER SHADER",
		Short: "Show the code of a shader before and after",
		Long: `Show the assembly or the IR of a shader in two runs, of the embedded compiler or
of a driver. Lines that differ only in the numbers of registers and labels count
as the same.

` + shaderHelp + "\n\n" + runHelp + "\n\n" + codeHelp,
		Example: `  shaderstat diff before after 44517d93e149b398/fs
  shaderstat diff before after blur.frag --side-by-side
  shaderstat diff 3 7 blur.frag --emit ir -U 10`,
		Args: arguments(3),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	emit := flags.String("emit", "asm", "`WHAT` to compare: asm, ir, or for RADV nir or aco")
	columns := flags.BoolP("side-by-side", "y", false, "print two columns")
	width := flags.Uint16P("width", "W", 0, "the `N` characters that two columns take (default: the terminal's)")
	context := flags.UintP("context", "U", 3, "show `N` unchanged lines around each change")
	exact := flags.Bool("exact", false, "show other registers and labels as changes")
	code := addCodeFlags(cmd)
	code.addFirstResultsFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !slices.Contains([]string{"asm", "ir", "nir", "aco"}, *emit) {
			return fmt.Errorf("cannot emit %q: choose asm, ir, nir or aco", *emit)
		}
		style := reports.DiffStyle{Form: *emit, Exact: *exact, Context: int(min(*context, 1<<30)), Colour: wantsColour()}
		if *columns || *width > 0 {
			style.Width = cmp.Or(int(*width), terminalWidth())
		}
		c, err := code.compare(args[:2])
		if err != nil {
			return err
		}
		defer code.close()
		return c.Diff(os.Stdout, code.list(cmd), args[2], style)
	}
	return cmd
}
