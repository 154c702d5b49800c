package main

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness"
	"github.com/shaderstat/shaderstat/reports"
)

// addCompletions tells a shell what the flags and arguments of commands may be.
// What cannot be read has no completions, and is no error.
func addCompletions(root *cobra.Command) {
	for _, cmd := range root.Commands() {
		flags := map[string]func() []string{"experiment": experimentNames, "option": optionNames, "config": settings, "before": settings, "after": settings}
		if cmd.Flag("fail-on") != nil {
			flags["format"] = reports.FormatNames
		}
		for name, words := range flags {
			// This fails only for a flag that the command lacks.
			_ = cmd.RegisterFlagCompletionFunc(name, func(_ *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
				return starting(prefix, words()), cobra.ShellCompDirectiveDefault
			})
		}
		cmd.ValidArgsFunction = completeArgument
	}
}

// completeArgument goes by the argument's name in the command's usage line.
func completeArgument(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	usage := strings.Fields(cmd.Use)[1:]
	if len(args) >= len(usage) || cmd.Flag("db") == nil {
		return nil, cobra.ShellCompDirectiveDefault
	}
	var words []string
	switch path := cmd.Flag("db").Value.String(); strings.Trim(usage[len(args)], "[].") {
	case "RUN", "BEFORE", "AFTER":
		words = runNames(path)
	case "SHADER":
		words = changedShaders(path, args[0], args[1])
	}
	return starting(prefix, words), cobra.ShellCompDirectiveDefault
}

func starting(prefix string, words []string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, prefix) || word != reports.Printable(word) })
}

func runNames(path string) (names []string) {
	d, err := db.Open(path)
	if err != nil {
		return nil
	}
	defer d.Close()
	headers, _ := d.Runs()
	for _, h := range headers {
		names = append(names, h.Name, strconv.FormatInt(h.ID, 10))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func changedShaders(path, before, after string) (names []string) {
	runs, err := loadStored(path, before, after)
	if err != nil {
		return nil
	}
	for _, s := range reports.Compare(runs[0], runs[1]).Changed() {
		names = append(names, s.String())
	}
	return names
}

func experimentNames() (names []string) {
	all, _ := harness.Experiments()
	for _, e := range all {
		names = append(names, e.Name)
	}
	return names
}

func optionNames() (names []string) {
	for _, o := range compiler.Options() {
		names = append(names, o.Name)
	}
	return names
}

func settings() []string {
	words := []string{"default", "vulkan", "git:HEAD", "worktree"}
	for _, o := range compiler.Options() {
		for _, value := range o.Values {
			words = append(words, o.Name+"="+value)
		}
	}
	return words
}
