// Shaderstat compiles a corpus of shaders under two configurations of a compiler,
// and reports which shaders were helped and which were hurt.
//
// Run "shaderstat --help" for its commands.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/harness"
	"github.com/shaderstat/shaderstat/reports"
)

// Exit statuses, other than 0.
const (
	exitGate        = 1 // a gate failed or a miscompile was found
	exitBadInput    = 2 // wrong usage or unreadable input
	exitInterrupted = 130
)

var errInterrupted = errors.New("interrupted")

func main() {
	root := rootCommand()
	root.SetArgs(spreadLists(os.Args[1:]))
	err := root.Execute()
	if err == nil {
		return
	}
	notify("shaderstat: %v", err)
	if errors.Is(err, errInterrupted) {
		os.Exit(exitInterrupted)
	}
	if _, ok := errors.AsType[reports.CheckError](err); ok {
		os.Exit(exitGate)
	}
	os.Exit(exitBadInput)
}

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "shaderstat",
		Short: "Measure what a compiler change does to a corpus of shaders",
		Long: `Shaderstat compiles a corpus of shaders under two configurations of a compiler,
and reports which shaders were helped and which were hurt.

Reports go to standard output, and progress and notices to standard error. The
exit status is 0 even if some shaders fail to compile, 1 for a miscompile or a
failed gate, and 2 for wrong usage or unreadable input.`,
		Example: `  shaderstat compare --experiment dot-reassociation
  shaderstat compare --after wave=32 ~/fossils
  shaderstat report before after --format commit`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(
		compareCommand(), seriesCommand(), runCommand(), reportCommand(), diffCommand(), explainCommand(), annotateCommand(),
		sweepCommand(), reduceCommand(), grepCommand(), rulesCommand(),
		verifyCommand(), runsCommand(), failuresCommand(),
		importCommand(), exportCommand(), compileCommand(), corpusCommand(), experimentsCommand(), optionsCommand(),
		nightlyCommand(), historyCommand(), timesCommand(), pinCommand(), bisectCommand(),
		mergeCommand(), pruneCommand(), versionCommand(), taskCommand(),
		&cobra.Command{
			Use:    "worker",
			Short:  "Compile shaders for another shaderstat process",
			Hidden: true,
			Args:   arguments(0),
			RunE:   func(*cobra.Command, []string) error { return harness.Serve() },
		},
	)
	addCompletions(root)
	return root
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nUsage: %s\nSee `%s --help`.", err, cmd.UseLine(), cmd.CommandPath()) //nolint:staticcheck // it ends in a sentence for the user
}

// arguments requires exactly n arguments.
func arguments(n int) cobra.PositionalArgs { return argumentRange(n, n) }

func argumentRange(fewest, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < fewest:
			return usageError(cmd, errors.New("too few arguments"))
		case len(args) > most:
			return usageError(cmd, fmt.Errorf("unexpected argument %q", args[most]))
		}
		return nil
	}
}

// notify writes a message on standard error. It may quote users' files.
func notify(format string, args ...any) {
	message := strings.ReplaceAll(strings.TrimSpace(fmt.Sprintf(format, args...)), "\t", "    ")
	for line := range strings.SplitSeq(message, "\n") {
		fmt.Fprintln(os.Stderr, reports.Printable(line))
	}
}
