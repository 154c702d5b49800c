package harness

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/results"
)

// ErrNotResults is in the error of [ReadResults] for a file of another kind.
var ErrNotResults = results.ErrForeign

// ReadResults reads a CSV of fossilize-replay or a log of shader-db as a run,
// which is in no database. The path "-" is the standard input. The run's Warnings
// say what was left out.
func ReadResults(path string) (r *db.Run, err error) {
	f := os.Stdin
	if path == "-" {
		path = "standard input"
	} else {
		f, err = os.Open(path)
		if err != nil {
			return nil, err
		}
		defer f.Close()
	}
	info, err := f.Stat()
	if err == nil {
		r, err = results.Read(f, info.Size())
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r.Name, r.Config, r.Corpus = path, path, []string{path}
	r.File = true
	for i, w := range r.Warnings {
		r.Warnings[i] = path + ": " + w
	}
	return r, nil
}

// Import stores a run that [ReadResults] returned.
func Import(d *db.DB, r *db.Run) error {
	r.File = false
	if err := d.Begin(r); err != nil {
		return err
	}
	return d.Store(r)
}
