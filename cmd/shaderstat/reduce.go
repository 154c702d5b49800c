package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/shaderstat/shaderstat/harness"
	"github.com/shaderstat/shaderstat/reports"
	"github.com/spf13/cobra"
)

func reduceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reduce BEFORE AFTER SHADER",
		Short: "Shrink a shader while it stays hurt or miscompiled",
		Long: `Shrink a shader while it stays worse in a statistic, or miscompiled, for the same
cause. Write the result to a file, and print its diff and the command that
shows it again. The embedded compiler's shaders are reduced as IR. Others are
reduced as SPIR-V, without their pipeline, which needs SPIRV-Tools.

` + shaderHelp + "\n\n" + runHelp,
		Example: `  shaderstat reduce before after 44517d93e149b398/fs --hurt VGPRs
  shaderstat reduce before after blur.frag --miscompiled -o bug.ir`,
		Args: arguments(3),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	statistic := flags.String("hurt", "", "the `STATISTIC` that stays worse (default: the most telling one that is)")
	miscompiled := flags.Bool("miscompiled", false, "keep it miscompiled instead")
	output := flags.StringP("output", "o", "", "write to `FILE` (default: a new reduced.ir or reduced.spv)")
	limit := flags.Duration("time", 50*time.Second, "stop after this `TIME`")
	code := addCodeFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("hurt", "miscompiled")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if _, err := os.Stat(filepath.Dir(*output) + "/"); err != nil {
			return fmt.Errorf("--output: %w", err)
		}
		c, err := code.compare(args[:2])
		if err != nil {
			return err
		}
		shader, hurt, err := c.Hurt(args[2], *statistic)
		switch {
		case err != nil:
			return err
		case *miscompiled:
			hurt = nil
		case hurt == nil:
			return fmt.Errorf("%s is hurt in nothing; swap the runs to reduce one that is helped, or give --miscompiled", shader)
		}
		runs := c.Runs()
		rc, err := code.recompiler(runs[:]...)
		defer code.close()
		if err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		r, err := rc.Reduce(ctx, runs, shader, harness.Goal{Hurt: hurt, Cause: reports.Cause, Limit: *limit})
		if errors.Is(err, context.Canceled) {
			return errInterrupted
		} else if err != nil {
			return err
		}
		file := reducedName(*output, r.Extension)
		if err := os.WriteFile(file, r.File, 0o666); err != nil {
			return err
		}
		return c.Reduction(os.Stdout, r, hurt, file, wantsColour())
	}
	return cmd
}

// reducedName gives a name its extension, by which a corpus knows the file. Unless
// the user gave it in full, it is one that no file has.
func reducedName(chosen, extension string) string {
	if filepath.Ext(chosen) == extension {
		return chosen
	}
	base := cmp.Or(chosen, "reduced")
	name := base + extension
	for n := 2; ; n++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprintf("%s-%d%s", base, n, extension)
	}
}
