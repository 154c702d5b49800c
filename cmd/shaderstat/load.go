package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness"
)

// loadRuns reads result files, and runs from a database, which is opened only
// if it is needed and must then exist. A result file wins over a run of the same
// name. Other files are no rivals: a run is often named after that of its
// configuration.
func loadRuns(path string, refs []string) ([]*db.Run, error) {
	if len(refs) == 2 && refs[0] == "-" && refs[1] == "-" {
		return nil, errors.New("only one side can be the standard input")
	}
	runs, fileErrs := make([]*db.Run, len(refs)), make([]error, len(refs))
	var reads sync.WaitGroup
	for i, ref := range refs {
		info, err := os.Stat(ref)
		if ref == "-" || err == nil && !info.IsDir() {
			reads.Go(func() { runs[i], fileErrs[i] = harness.ReadResults(ref) })
		}
	}
	reads.Wait()

	var names []string
	for i, ref := range refs {
		switch {
		case runs[i] != nil:
			notifyWarnings(runs[i])
		case fileErrs[i] == nil, errors.Is(fileErrs[i], harness.ErrNotResults):
			names = append(names, ref)
		default:
			return nil, fileErrs[i]
		}
	}
	if len(names) == 0 {
		return runs, nil
	}
	stored, err := loadStored(path, names...)
	if err != nil {
		return nil, explainMissing(err, refs, runs, fileErrs)
	}
	for i := range runs {
		if runs[i] == nil {
			runs[i], stored = stored[0], stored[1:]
		}
	}
	return runs, nil
}

// explainMissing speaks of a file, if a name that is no run's seems to be meant as one.
func explainMissing(err error, refs []string, files []*db.Run, fileErrs []error) error {
	missing := slices.Index(files, nil)
	if e, ok := errors.AsType[*db.NameError](err); ok {
		missing = slices.Index(refs, e.Name)
	}
	switch {
	case errors.Is(err, db.ErrUnfinished):
	case fileErrs[missing] != nil:
		return fileErrs[missing]
	case strings.ContainsAny(refs[missing], "./"):
		return fmt.Errorf("there is no file %s, and %w", refs[missing], err)
	}
	return err
}

func loadStored(path string, refs ...string) ([]*db.Run, error) {
	d, err := db.Open(path)
	if err != nil {
		return nil, err
	}
	defer d.Close()
	headers, err := d.Find(refs...)
	if err != nil {
		return nil, err
	}
	runs := make([]*db.Run, len(refs))
	var reads errgroup.Group
	for i, h := range headers {
		reads.Go(func() (err error) {
			runs[i], err = d.Read(h)
			return err
		})
	}
	return runs, reads.Wait()
}

const firstResultsHelp = "as nightly does, compare a shader that BEFORE lacks with its first result in AFTER's series"

// loadFirstResults reads those of the shaders that are newer than a baseline.
func loadFirstResults(path string, baseline, latest *db.Run) ([]*db.Run, error) {
	if !baseline.Stored() || !latest.Stored() {
		return nil, errors.New("--first-results needs two runs of the database: a result file is in no series")
	}
	d, err := db.Open(path)
	if err != nil {
		return nil, err
	}
	defer d.Close()
	return d.FirstResultsBetween(baseline.Header, latest.Header)
}

func notifyWarnings(r *db.Run) {
	for _, w := range r.Warnings {
		notify("warning: %s", w)
	}
}
