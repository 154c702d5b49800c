package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/corpus"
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
		Long: `Compile one shader and print its code or statistics. The embedded compiler runs in
this process, with no limits and no cache, so a debugger can follow it.

FILE is a .spv file, a .foz archive, a source or a folder; without it, the built-in
corpus is used. If there are several shaders, --shader chooses one by its name as
reports print it (app/name/stage), or by any unique part of that.

A configuration C is "default", a list of settings such as wave=32,dot=any (see
"shaderstat options"), a driver such as vulkan:radeon,chip=navi21, or a TOML
file. A driver prints every stage of the shader's pipeline, as asm or ir.`,
		Example: `  shaderstat compile blur.frag.spv
  shaderstat compile blur.frag.spv --config wave=32 --emit stats
  shaderstat compile bloom.foz --shader 44517d93e149b398/fs --emit ir
  shaderstat compile blur.frag.spv --print-after cse --emit stats`,
	}
	cmd.Flags().SortFlags = false
	emit := cmd.Flags().String("emit", "asm", "`WHAT` to print: ir, asm, bin or stats")
	name := cmd.Flags().String("shader", "", "the shader's `NAME`, or a unique part of it")
	printAfter := cmd.Flags().StringSlice("print-after", nil, "first print the IR after each run of a `PASS`, or of all")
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
		visit, err := passPrinter(*printAfter)
		if err != nil {
			return err
		}
		c, err := openCorpus(corpus.Reader{Shader: *name}, paths...)
		if err != nil {
			return err
		}
		if config.IsDriver() {
			if *emit != "asm" && *emit != "ir" || len(*printAfter) > 0 {
				return errors.New("a driver gives --emit asm or ir; `shaderstat run` gives its statistics")
			}
			listings, err := harness.Disassemble(cmd.Context(), c, *name, config)
			for _, l := range listings {
				if l.Assembly == (*emit == "asm") {
					fmt.Printf("; %s: %s\n%s\n", l.Stage, l.Name, l.Text)
				}
			}
			return err
		}
		program, err := harness.Compile(c, *name, config, visit)
		if err != nil {
			return err
		}
		_, err = os.Stdout.Write(emitters[*emit](program))
		return err
	}
	return cmd
}

// passPrinter returns a function that prints the IR after the named passes.
func passPrinter(passes []string) (func(*compiler.Step), error) {
	for _, name := range passes {
		known := slices.ContainsFunc(compiler.Passes(), func(p compiler.Pass) bool { return p.Name == name })
		if !known && name != "all" && name != "spirv" {
			return nil, fmt.Errorf("--print-after: there is no pass %q: give all, spirv, or one that `shaderstat options` lists", name)
		}
	}
	return func(s *compiler.Step) {
		switch {
		case !slices.Contains(passes, s.Pass) && !slices.Contains(passes, "all"):
		case s.Changed:
			fmt.Printf("; after %s\n%s\n", s.Pass, s.Code)
		default:
			fmt.Printf("; after %s: no change\n", s.Pass)
		}
	}, nil
}
