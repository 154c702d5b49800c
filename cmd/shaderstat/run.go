package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness"
	"github.com/shaderstat/shaderstat/reports"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [PATH...]",
		Short: "Compile a corpus once and store the run",
		Long: `Compile a corpus under one configuration and store the run. To measure a change
to the compiler's source, make one run before it and one after, then "report".

` + pathHelp + "\n\n" + configHelp,
		Example: `  shaderstat run --name main ~/fossils
  shaderstat run --config wave=32 --name narrow ~/fossils
  shaderstat report main narrow`,
	}
	cmd.Flags().SortFlags = false
	configText := cmd.Flags().String("config", "default", "the configuration `C`")
	name := cmd.Flags().String("name", "", "the `NAME` of the run (default: the configuration)")
	work := addCorpusFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := work.check(); err != nil {
			return err
		}
		config, err := harness.ParseConfig(*configText)
		if err != nil {
			return err
		}
		if !cmd.Flags().Changed("name") {
			*name = config.String()
		}
		runs, err := work.run(cmd.Context(), paths, harness.Side{Name: *name, Config: config})
		if err != nil {
			return err
		}
		r := runs[0]
		line := fmt.Sprintf("Stored run %d (%s): %s, %d failed.", r.ID, reports.Printable(r.Name), shaders(r.Shaders), r.Failed)
		if r.Failed > 0 {
			line += fmt.Sprintf(" `shaderstat failures %d` says why.", r.ID)
		}
		_, err = fmt.Println(line)
		return err
	}
	return cmd
}

// run compiles a corpus, and keeps the user informed.
func (f *corpusFlags) run(ctx context.Context, paths []string, sides ...harness.Side) ([]*db.Run, error) {
	c, err := openCorpus(paths...)
	if err != nil {
		return nil, err
	}
	d, err := db.Create(*f.db)
	if err != nil {
		return nil, err
	}
	defer d.Close()

	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once

	start, bar := time.Now(), new(progress)
	s, err := harness.Run(ctx, d, harness.Plan{
		Corpus: c, Paths: paths, Sides: sides,
		Workers: f.jobs, Timeout: f.timeout, Memory: f.memoryMiB << 20, Recompile: f.noCache,
		Progress: bar.update,
	})
	bar.clear()
	if errors.Is(err, context.Canceled) {
		return nil, fmt.Errorf("%w with %d of %s done; they are kept, and the same command carries on from there",
			errInterrupted, s.Compiled+s.Cached, shaders(len(c.Shaders)))
	}
	if err != nil {
		return nil, err
	}
	for _, notice := range s.Notices {
		notify("warning: %s", notice)
	}
	switch seconds := time.Since(start).Seconds(); {
	case s.Compiled == 0:
		notify("Compiled nothing: all results for %s came from the cache.", shaders(s.Cached))
	case s.Cached > 0:
		notify("Compiled %s in %.1f s; %d more came from the cache.", shaders(s.Compiled), seconds, s.Cached)
	default:
		notify("Compiled %s in %.1f s.", shaders(s.Compiled), seconds)
	}
	return s.Runs, nil
}

// openCorpus names the files that could not be read.
func openCorpus(paths ...string) (*corpus.Corpus, error) {
	c, err := corpus.Open(paths...)
	if err != nil {
		return nil, err
	}
	for _, p := range c.Problems {
		notify("warning: %s", reports.Printable(p.String()))
	}
	return c, nil
}

func shaders(n int) string {
	if n == 1 {
		return "1 shader"
	}
	return fmt.Sprintf("%d shaders", n)
}
