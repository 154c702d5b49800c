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

// loadRun prefers a file to a run of the same name.
func loadRun(path, ref string) (*db.Run, error) {
	if info, err := os.Stat(ref); ref == "-" || err == nil && !info.IsDir() {
		return harness.ReadResults(ref)
	}
	var r *db.Run
	d, err := db.Open(path)
	if err == nil {
		defer d.Close()
		r, err = d.Load(ref)
	}
	if err != nil && strings.ContainsAny(ref, "./") {
		err = fmt.Errorf("there is no file %s, and %w", ref, err)
	}
	return r, err
}

func notifyWarnings(r *db.Run) {
	for _, w := range r.Warnings {
		notify("warning: %s", w)
	}
}
