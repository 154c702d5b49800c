package db

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"
)

// A Retention says which runs to keep. A run stays if either rule keeps it.
type Retention struct {
	Latest int           // so many finished runs of each name
	Age    time.Duration // the runs that started no longer ago
}

// abandoned is the age at which an unfinished run is taken to be dead.
const abandoned = 24 * time.Hour

// Expired lists the runs that a retention does not keep, oldest first. It always
// keeps what a series is judged against, the other sides of a comparison that it
// keeps, and unfinished runs that may still be going or are the latest of a name.
func (d *DB) Expired(keep Retention, now time.Time) ([]Header, error) {
	headers, err := d.Runs()
	if err != nil {
		return nil, err
	}
	kept, err := reader{d.sql}.needed(headers)
	if err != nil {
		return nil, d.explain(err)
	}
	newer, seen := map[string]int{}, map[string]bool{}
	comparisons := map[string]bool{}
	for _, h := range slices.Backward(headers) {
		age := now.Sub(h.Started)
		retained := newer[h.Name] < keep.Latest
		if h.Finished.IsZero() {
			// Without the latest, its name would go back to an older run.
			retained = age < abandoned || !seen[h.Name]
		} else {
			newer[h.Name]++
		}
		seen[h.Name] = true
		if retained || keep.Age > 0 && age <= keep.Age {
			kept[h.ID] = true
			comparisons[h.Comparison] = h.Comparison != ""
		}
	}
	return slices.DeleteFunc(headers, func(h Header) bool { return kept[h.ID] || comparisons[h.Comparison] }), nil
}

// needed returns the runs that the [Reference] of some series draws on. Any name
// may be gated as a series later, unless it has only ever been that of a side.
func (in reader) needed(headers []Header) (map[int64]bool, error) {
	pins, err := baselines(in)
	if err != nil {
		return nil, err
	}
	needed := map[int64]bool{}
	for _, id := range pins {
		needed[id] = true
	}
	names := map[string]bool{}
	for _, h := range headers {
		if h.whole() && (h.Comparison == "" || pins[h.Name] != 0) {
			names[h.Name] = true
		}
	}
	for name := range names {
		series, err := seriesOf(headers, name, 0)
		if err != nil {
			return nil, err
		}
		ref, err := in.reference(headers, series, cmp.Or(pins[name], series[0].ID))
		if err != nil {
			return nil, err
		}
		for _, id := range ref.runs() {
			needed[id] = true
		}
	}
	return needed, nil
}

// Prune deletes runs, all or none, and gives back the space that no other run
// needs. It refuses to delete a baseline.
func (d *DB) Prune(runs []Header) error {
	err := d.write(func(w *writer) {
		for _, h := range runs {
			w.exec("DELETE FROM run WHERE id = ?", h.ID)
		}
	})
	if err == nil {
		err = d.sweep()
	}
	return d.explain(err)
}

// sweep deletes the shared rows that no run has, and shrinks the file.
func (d *DB) sweep() error {
	ctx := context.Background()
	conn, err := d.sql.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	// Nothing indexes the references to shared rows, so SQLite would scan a table
	// for each row that goes, to learn what the script has just established.
	if _, err := conn.ExecContext(ctx, "PRAGMA foreign_keys = off"); err != nil {
		return err
	}
	_, err = conn.ExecContext(ctx, query("sweep"))
	if err != nil {
		_, _ = conn.ExecContext(ctx, "ROLLBACK") // SQLite may have rolled back already
	}
	_, restored := conn.ExecContext(ctx, "PRAGMA foreign_keys = on")
	return errors.Join(err, restored)
}
