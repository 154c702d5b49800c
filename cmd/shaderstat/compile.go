package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/harness"
)

var emitters = map[string]func(*compiler.Program) []byte{
	"ir":  func(p *compiler.Program) []byte { return []byte(p.IR()) },
	"asm": func(p *compiler.Program) []byte { return []byte(p.Listing()) },
	"bin": func(p *compiler.Program) []byte { return p.Code },
	"stats": func(p *compiler.Program) (text []byte) {
		for _, s := range p.Stats {
			text = fmt.Appendf(text, "%s: %d\n", s.Name, s.Value)
		}
		return text
	},
}

func compileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compile [FILE]",
		Short: "Compile one shader and print its code or statistics",
		Long: `Compile one shader and print its code or statistics. This happens in one process,
with no limits and no cache, so a debugger can follow it.

FILE is a .spv file, a .foz archive or a folder; without it, the built-in corpus
is used. If there are several shaders, --shader chooses one by its name as
reports print it (app/name/stage), or by any unique part of that.

` + configHelp,
		Example: `  shaderstat compile blur.frag.spv
  shaderstat compile blur.frag.spv --config wave=32 --emit stats
  shaderstat compile bloom.foz --shader 44517d93e149b398/fs --emit ir`,
	}
	cmd.Flags().SortFlags = false
	emit := cmd.Flags().String("emit", "asm", "`WHAT` to print: ir, asm, bin or stats")
	name := cmd.Flags().String("shader", "", "the shader's `NAME`, or a unique part of it")
	configText := cmd.Flags().String("config", "default", "the configuration `C`")

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		switch {
		case len(paths) > 1:
			return usageError(cmd, fmt.Errorf("unexpected argument %q", paths[1]))
		case len(paths) == 0 && *name == "":
			return usageError(cmd, errors.New("give a FILE, or --shader for one of the built-in corpus"))
		case emitters[*emit] == nil:
			return fmt.Errorf("cannot emit %q: choose one of ir, asm, bin, stats", *emit)
		case *emit == "bin" && term.IsTerminal(int(os.Stdout.Fd())):
			return errors.New("--emit bin writes machine code: redirect it to a file")
		}
		config, err := harness.ParseConfig(*configText)
		if err != nil {
			return err
		}
		c, err := openCorpus(paths...)
		if err != nil {
			return err
		}
		program, err := harness.Compile(c, *name, config)
		if err != nil {
			return err
		}
		_, err = os.Stdout.Write(emitters[*emit](program))
		return err
	}
	return cmd
}
