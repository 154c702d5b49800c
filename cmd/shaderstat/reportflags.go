package main

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports"
)

// reportFlags are those of the commands that print a comparison.
type reportFlags struct {
	formatName string
	limits     []string
	gate       reports.Gate
	selection  reports.Selection
	details    reports.Details
	firsts     []*db.Run // what --first-results adds to the run before
}

func addReportFlags(cmd *cobra.Command) *reportFlags {
	f, flags := new(reportFlags), cmd.Flags()
	s, d := &f.selection, &f.details
	flags.SortFlags = false
	flags.StringVar(&f.formatName, "format", "", "print as `F`: table, commit, fossil, shader-db, markdown, html or json")
	flags.StringArrayVar(&f.limits, "fail-on", nil, failOnHelp)
	flags.StringSliceVar(&s.Apps, "apps", nil, "consider only each `APP`")
	flags.StringSliceVar(&s.Statistics, "stats", nil, "consider only each `STAT`")
	flags.StringVarP(&s.Stage, "stage", "S", "", "consider only shaders of the `STAGE`")
	flags.StringSliceVar(&s.MoreIsBetter, "more-is-better", nil, "count a rise in each `STAT` as helped")
	flags.StringSliceVar(&s.LessIsBetter, "less-is-better", nil, "count a fall in each `STAT` as helped")
	flags.StringSliceVar(&d.RelChanges, "rel-changes", nil, "list the largest relative changes in each `STAT`, or in all")
	flags.StringSliceVar(&d.AbsChanges, "abs-changes", nil, "list the largest absolute changes in each `STAT`, or in all")
	flags.StringSliceVar(&d.RelSmallChanges, "rel-small-changes", nil, "list relative changes in each `STAT`, favouring small shaders")
	flags.StringSliceVar(&d.Worst, "worst", nil, "list the first run's worst shaders in each `STAT`, or in all")
	flags.StringSliceVar(&d.Best, "best", nil, "list the first run's best shaders in each `STAT`, or in all")
	flags.BoolVar(&d.Affected, "affected", false, "list the smallest affected shaders")
	flags.BoolVar(&d.AffectedApps, "affected-apps", false, "list the apps whose totals changed")
	flags.BoolVar(&d.HideTable, "hide-table", false, "leave out the table of apps")
	flags.StringSliceVarP(&d.Measurements, "measurements", "m", nil, "shader-db: report only a `LIST` with commas")
	flags.BoolVarP(&d.SummaryOnly, "summary-only", "s", false, "shader-db: list no shaders")
	flags.BoolVarP(&d.ChangesOnly, "changes-only", "c", false, "shader-db: leave out measurements that did not change")
	flags.BoolVar(&d.IgnoreLoops, "ignore-loops", false, "shader-db: count shaders whose number of loops changed")
	return f
}

// listFlags take the words that follow them, as they do in report-fossil.py.
// Each has what it means if there are none.
var listFlags = map[string][]string{
	"--apps": {"--apps"}, "--stats": nil,
	"--rel-changes": {"--rel-changes=all"}, "--abs-changes": {"--abs-changes=all"}, "--rel-small-changes": {"--rel-small-changes=all"},
	"--worst": {"--worst=all"}, "--best": {"--best=all"},
}

// spreadLists rewrites "--stats A B" as "--stats=A --stats=B". A list ends at the
// next flag, or at the name of a file.
func spreadLists(args []string) (spread []string) {
	for len(args) > 0 && args[0] != "--" {
		flag := args[0]
		args = args[1:]
		alone, isList := listFlags[flag]
		if !isList {
			spread = append(spread, flag)
			continue
		}
		for ; len(args) > 0 && !endsList(flag, args[0]); args = args[1:] {
			spread, alone = append(spread, flag+"="+args[0]), nil
		}
		spread = append(spread, alone...)
	}
	return append(spread, args...)
}

func endsList(flag, word string) bool {
	info, err := os.Stat(word)
	// An app may well be a folder here.
	return strings.HasPrefix(word, "-") || err == nil && (!info.IsDir() || flag != "--apps")
}

// check finds the mistakes that do not depend on the runs.
func (f *reportFlags) check() (err error) {
	f.gate, err = reports.ParseGate(f.limits...)
	if err != nil || f.formatName == "" {
		return err
	}
	_, err = f.format(nil, nil)
	return err
}

func (f *reportFlags) format(before, after *db.Run) (format reports.Format, err error) {
	if f.formatName == "" {
		format = reports.DefaultFormat(before, after, f.details)
	} else {
		format, err = reports.ParseFormat(f.formatName)
	}
	format.Details = f.details
	return format, cmp.Or(err, format.Check())
}

// print reports on two runs, or on the extremes of one.
func (f *reportFlags) print(code reports.Lister, runs ...*db.Run) error {
	selected, err := f.selection.Apply(slices.Concat(runs, f.firsts)...)
	if err != nil {
		return err
	}
	runs, firsts := selected[:len(runs)], selected[len(runs):]
	if len(runs) == 1 {
		return cmp.Or(reports.ListExtremes(os.Stdout, runs[0], f.details), reports.CheckMiscompiles(runs...))
	}
	format, err := f.format(runs[0], runs[1])
	if err != nil {
		return err
	}
	format.Code, format.Colour = code, wantsColour()
	c := reports.CompareWithFirsts(runs[0], runs[1], firsts)
	c.Narrowed(f.selection)
	breaches, err := c.Judge(f.gate)
	if err != nil {
		return err
	}
	notices, err := c.Write(os.Stdout, format)
	for _, notice := range notices {
		notify("%s", notice)
	}
	if err != nil {
		return err
	}
	return errors.Join(reports.CheckMiscompiles(runs...), reports.CheckLimits(breaches))
}

func (f *reportFlags) wantsExtremes() bool {
	return len(slices.Concat(f.details.Worst, f.details.Best)) > 0
}
