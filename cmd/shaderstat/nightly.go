package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/harness"
	"github.com/shaderstat/shaderstat/reports"
)

func nightlyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "nightly [PATH...]",
		Short: "Add a run to a series, gate it, and publish the reports",
		Long: `Compile a corpus, store the run in a series, and compare it with the previous run
and with the baseline, which is the first run until "pin" names another. Both
comparisons are gated, and written with a dashboard as markdown and HTML. A
shader that is newer than the baseline is judged against its first result.

The shaders that changed are executed, where the configuration allows it. A
miscompile fails every night until it is fixed.

` + pathHelp + "\n\n" + configHelp,
		Example: `  shaderstat nightly
  shaderstat nightly --config git:origin/main --fail-on 'Instrs>0.5%,lost' --out public ~/fossils
  shaderstat merge shard-*.db && shaderstat nightly --stored`,
	}
	window, flags := addWindowFlags(cmd), cmd.Flags()
	configText := flags.String("config", "default", "the configuration `C`")
	chips := addChipsFlag(cmd, "keep a series NAME-CHIP, and a folder of reports, for each chip of a `LIST`")
	limits := flags.StringArray("fail-on", nil, failOnHelp)
	timeGate := flags.Bool("fail-on-slowdown", false, "exit with status 1 if compile time rose significantly")
	verify := flags.Bool("verify", true, "execute the shaders that changed, if the configuration allows it")
	out := flags.String("out", "shaderstat-reports", "write the reports to this `FOLDER`")
	stored := flags.Bool("stored", false, "compile nothing, and report on the latest run of the series")
	work := addCorpusFlags(cmd)
	flags.Uint8Var(&work.repeats, "repeats", 5, "measure compile time `N` times over; 0 leaves it out")
	work.addClusterFlags(cmd)

	runNight := func(paths []string, side harness.Side, gate reports.Gate, out string) (err error) {
		window := *window
		window.Series = side.Name
		var j *job
		if *stored {
			j, err = work.reopen(cmd.Context())
		} else {
			j, err = work.start(cmd.Context(), paths, "", side)
		}
		if err != nil {
			return err
		}
		defer j.close()
		site := reports.Site(out)
		refresh := func() error { return site.Refresh(j.db, window, gate, *timeGate) }
		var run int64 // the latest
		if !*stored {
			err = compileNight(j, side, refresh)
			if err != nil {
				return err
			}
			run = j.runs[0].ID
		}
		night, err := reports.LoadNight(j.db, window.Series, run)
		if err != nil {
			return err
		}
		if *verify {
			err = verifyNight(j, night, flags.Changed("verify"))
		}
		if err != nil {
			return err
		}
		review, err := night.Review(gate, *timeGate)
		if err != nil {
			return cmp.Or(refresh(), err)
		}
		trends, err := reports.Follow(j.db, window)
		if err != nil {
			return err
		}
		// The other runs may be of other corpora than the job's.
		code := lister(j.ctx, &harness.Recompiler{DB: j.db, Workers: work.workers()})
		printErr := review.Write(os.Stdout, trends)
		err = cmp.Or(printErr, site.Publish(review, trends, code))
		if err != nil {
			return err
		}
		notify("The dashboard is %s.", filepath.Join(out, "index.html"))
		return reports.CheckLimits(review.Breaches)
	}

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		gate, err := reports.ParseGate(*limits...)
		if err := cmp.Or(err, window.Check()); err != nil {
			return err
		}
		if *stored && (len(paths) > 0 || flags.Changed("config") || flags.Changed("slurm")) {
			return errors.New("--stored compiles nothing: leave out the paths, --config and --slurm")
		}
		config, err := harness.ParseConfig(*configText)
		if err != nil {
			return err
		}
		sides, err := nightSides(chips.names, harness.Side{Name: window.Series, Config: config}, *stored)
		if err != nil {
			return err
		}
		if !chips.given() {
			return runNight(paths, sides[0], gate, *out)
		}
		return nightOnChips(chips, *out, func(i int, folder string) error { return runNight(paths, sides[i], gate, folder) })
	}
	return cmd
}

// nightOnChips runs a night in the folder of each chip, and writes their index. It goes
// on after an error, so that no chip keeps the verdict of an earlier night.
func nightOnChips(chips *chipsFlag, out string, night func(i int, folder string) error) error {
	var broken []error
	failed := chips.each(func(i int, chip string) error {
		err := night(i, filepath.Join(out, chip))
		_, isCheck := errors.AsType[reports.CheckError](err)
		if err == nil || isCheck || errors.Is(err, errInterrupted) {
			return err
		}
		broken = append(broken, fmt.Errorf("%s: %w", chip, err))
		return nil
	})
	err := reports.Site(out).WriteIndex()
	if err != nil {
		broken = append(broken, err)
	}
	if len(broken) == 0 {
		notify("The index of the chips is %s.", filepath.Join(out, "index.html"))
		return failed
	}
	if failed != nil && !errors.Is(failed, errInterrupted) {
		notify("%v", failed)
		failed = nil // an error decides the exit status
	}
	return errors.Join(append(broken, failed)...)
}

// nightSides returns a side for each chip. That of a stored run has only a name.
func nightSides(chips []string, side harness.Side, stored bool) (sides []harness.Side, err error) {
	if !stored {
		return harness.OnChips(chips, side)
	}
	for _, chip := range chips {
		sides = append(sides, harness.Side{Name: harness.NameOnChip(side.Name, chip)})
	}
	return sides, nil
}

// compileNight makes the job's run. If that fails, as when a revision does not build,
// it records the cause and has it published.
func compileNight(j *job, side harness.Side, publish func() error) error {
	started := time.Now()
	failure := j.compile()
	if failure == nil || errors.Is(failure, errInterrupted) {
		return failure
	}
	err := j.db.StoreMissedNight(side.Name, started, side.Config.Label, failure.Error())
	if err != nil {
		return errors.Join(failure, err)
	}
	return errors.Join(failure, publish())
}

// verifyNight passes over a run that cannot be verified, unless the user required it.
func verifyNight(j *job, night *reports.Night, required bool) error {
	wanted := night.Unverified()
	if len(wanted) == 0 {
		return nil
	}
	err := j.verifySince(night.Run, wanted, night.Previous())
	if errors.Is(err, harness.ErrUnverifiable) && !required {
		notify("The shaders are not executed, since %v.", err)
		return nil
	}
	return err
}
