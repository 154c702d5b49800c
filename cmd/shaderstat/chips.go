package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness"
	"github.com/shaderstat/shaderstat/reports"
)

// chipsFlag is the value of --chips. Without the flag it has one empty chip, which
// is a configuration's own.
type chipsFlag struct {
	names []string
}

func addChipsFlag(cmd *cobra.Command, usage string) *chipsFlag {
	f := &chipsFlag{names: []string{""}}
	cmd.Flags().Var(f, "chips", usage)
	return f
}

const chipsHelp = "compile for each chip of a `LIST`, such as navi21,navi31"

func (f *chipsFlag) String() string { return strings.Join(f.names, ",") }
func (f *chipsFlag) Type() string   { return "list" }
func (f *chipsFlag) given() bool    { return f.names[0] != "" }

func (f *chipsFlag) Set(list string) error {
	if f.given() {
		list = f.String() + "," + list
	}
	names, err := harness.ParseChips(list)
	if err == nil {
		f.names = names
	}
	return err
}

// each does some work for every chip, even after a check has failed on one.
func (f *chipsFlag) each(work func(i int, chip string) error) error {
	var failed []error
	for i, chip := range f.names {
		err := work(i, chip)
		_, isCheck := errors.AsType[reports.CheckError](err)
		switch {
		case err == nil:
		case !isCheck || chip == "":
			return err
		default:
			failed = append(failed, reports.CheckError(chip+": "+err.Error()))
		}
	}
	return errors.Join(failed...)
}

// load returns some runs or files on the first chip, then on the second, and so on.
func (f *chipsFlag) load(path string, refs []string) (all []*db.Run, err error) {
	if !f.given() {
		return loadRuns(path, refs)
	}
	for _, chip := range f.names {
		runs, err := loadRuns(path, []string{refOnChip(refs[0], chip), refOnChip(refs[1], chip)})
		if err != nil {
			return nil, err
		}
		all = append(all, runs...)
	}
	return all, nil
}

// refOnChip puts the chip before the extensions of a file, or else at the end of a run's name.
func refOnChip(ref, chip string) string {
	for stem := ref; filepath.Ext(stem) != ""; {
		stem = strings.TrimSuffix(stem, filepath.Ext(stem))
		file := harness.NameOnChip(stem, chip) + strings.TrimPrefix(ref, stem)
		_, absent := os.Stat(file)
		if absent == nil {
			return file
		}
	}
	return harness.NameOnChip(ref, chip)
}

// compare takes a pair of runs for each chip.
func (f *chipsFlag) compare(runs []*db.Run, selection reports.Selection) (*reports.Series, error) {
	var before, after []*db.Run
	for i := range f.names {
		before, after = append(before, runs[2*i]), append(after, runs[2*i+1])
	}
	return reports.CompareChips(f.names, before, after, selection)
}

// printOn is like print, for a pair of runs on each chip.
func (f *reportFlags) printOn(chips *chipsFlag, code reports.Lister, runs []*db.Run) error {
	if !chips.given() {
		return f.print(code, runs...)
	}
	s, err := chips.compare(runs, f.selection)
	if err != nil {
		return err
	}
	format, err := f.format(runs[0], runs[1])
	if err != nil {
		return err
	}
	breaches, err := f.printSeries(s, format, code)
	if err != nil {
		return err
	}
	return errors.Join(s.CheckMiscompiles(), reports.CheckLimits(breaches))
}

// printSeries returns the limits that the series passes.
func (f *reportFlags) printSeries(s *reports.Series, format reports.Format, code reports.Lister) (breaches []string, err error) {
	format.Code, format.Colour = code, wantsColour()
	breaches, err = s.Judge(f.gate)
	if err != nil {
		return nil, err
	}
	notices, err := s.Write(os.Stdout, format)
	for _, notice := range notices {
		notify("%s", notice)
	}
	return breaches, err
}
