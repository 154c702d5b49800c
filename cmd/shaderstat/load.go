package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness"
)

// loadRuns reads result files, and runs from a database, which is opened only
// if it is needed and must then exist.
func loadRuns(path string, refs []string) ([]*db.Run, error) {
	if len(refs) == 2 && refs[0] == "-" && refs[1] == "-" {
		return nil, errors.New("only one side can be the standard input")
	}
	runs, errs := make([]*db.Run, len(refs)), make([]error, len(refs))
	var loads errgroup.Group
	for i, ref := range refs {
		loads.Go(func() error {
			runs[i], errs[i] = loadRun(path, ref)
			return nil
		})
	}
	_ = loads.Wait() // errs has them in order
	for i, r := range runs {
		if errs[i] != nil {
			return nil, errs[i]
		}
		if r.ID == 0 {
			notifyWarnings(r)
		}
	}
	return runs, nil
}

// loadRun prefers a result file to a run of the same name. Other files are no
// rivals: a run is often named after that of its configuration.
func loadRun(path, ref string) (*db.Run, error) {
	var fileErr error
	if info, err := os.Stat(ref); ref == "-" || err == nil && !info.IsDir() {
		var r *db.Run
		if r, fileErr = harness.ReadResults(ref); !errors.Is(fileErr, harness.ErrNotResults) {
			return r, fileErr
		}
	}
	r, err := loadStored(path, ref)
	switch {
	case err == nil:
		return r, nil
	case fileErr != nil:
		return nil, fileErr
	case strings.ContainsAny(ref, "./"):
		return nil, fmt.Errorf("there is no file %s, and %w", ref, err)
	}
	return nil, err
}

func loadStored(path, ref string) (*db.Run, error) {
	d, err := db.Open(path)
	if err != nil {
		return nil, err
	}
	defer d.Close()
	return d.Load(ref)
}

func notifyWarnings(r *db.Run) {
	for _, w := range r.Warnings {
		notify("warning: %s", w)
	}
}
