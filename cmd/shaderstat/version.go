package main

import (
	"cmp"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/harness"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version and the git revision",
		Example: "  shaderstat version",
		Args:    arguments(0),
		RunE: func(*cobra.Command, []string) error {
			release, revision := harness.Version()
			_, err := fmt.Printf("shaderstat %s, revision %s, %s %s/%s\n",
				cmp.Or(release, "(devel)"), cmp.Or(revision, "unknown"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
			return err
		},
	}
}
