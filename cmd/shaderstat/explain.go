package main

import (
	"os"

	"github.com/spf13/cobra"
)

func explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain BEFORE AFTER [SHADER]",
		Short: "Find the pass that changed a shader, or group all changes by cause",
		Long: `For one shader, show the first pass whose output differs, the rules that fired
differently, and the instructions and register pressure along the pipeline. Where
the shader has source lines, show which gained or lost instructions and registers.

With no shader, group the affected ones by how their instructions changed, each
group with its smallest example, and sum the change per opcode and per line.

` + shaderHelp + "\n\n" + runHelp + "\n\n" + codeHelp,
		Example: `  shaderstat explain before after
  shaderstat explain before after 44517d93e149b398/fs`,
		Args: argumentRange(2, 3),
	}
	cmd.Flags().SortFlags = false
	causes := cmd.Flags().Uint16("causes", 5, "show the `N` largest groups")
	code := addCodeFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, err := code.compare(args[:2])
		if err != nil {
			return err
		}
		defer code.close()
		if len(args) == 3 {
			return c.Explain(os.Stdout, code.list(cmd), args[2])
		}
		return c.Causes(os.Stdout, code.list(cmd), int(*causes), wantsColour())
	}
	return cmd
}
