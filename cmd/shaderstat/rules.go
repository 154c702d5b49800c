package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/reports"
	"github.com/spf13/cobra"
)

func rulesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules FILE",
		Short: "Say which rules of a file load, and test them",
		Long: `Load each rule of a file by itself, and try it on random and edge values. The
file may be in the tuple syntax of Mesa's nir_opt_algebraic.py, or be that very
file. Print the rules that do not load or are wrong, and the share that load.`,
		Example: `  shaderstat rules mine.rules
  shaderstat rules mesa/src/compiler/nir/nir_opt_algebraic.py --translate`,
		Args: arguments(1),
	}
	translate := cmd.Flags().Bool("translate", false, "also print NIR's rules in our syntax")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		text, err := os.ReadFile(args[0])
		if err != nil {
			return err
		}
		var literal, loaded, wrong, computed int
		for _, e := range (compiler.RuleFile{Name: args[0], Text: text}).Survey() {
			say := func(message string) {
				fmt.Println(reports.Printable(fmt.Sprintf("%s:%d: %s", args[0], e.Line, message)))
			}
			if e.Computed {
				computed++
			} else {
				literal++
			}
			if e.Mistake != "" {
				say(e.Mistake)
				continue
			}
			loaded++
			if *translate {
				say(cmp.Or(e.Translation, e.Name))
			}
			if c := e.Wrong; c != nil {
				wrong++
				say(fmt.Sprintf("wrong: with %s it gives %s, not %s", c.Inputs, c.Got, c.Want))
			}
		}
		if literal+computed == 0 {
			return fmt.Errorf("%s has no rule", args[0])
		}
		fmt.Printf("%d of %d literal rules load (%.1f%%), and %d of those have a counterexample.\n", loaded, literal, 100*float64(loaded)/float64(max(literal, 1)), wrong)
		if computed > 0 {
			fmt.Printf("%d more are computed by Python.\n", computed)
		}
		if loaded < literal+computed || wrong > 0 {
			return reports.CheckError("not all the rules can be used")
		}
		return nil
	}
	return cmd
}
