package db

import (
	"context"
	"errors"
	"maps"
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

// Expired lists the runs that a retention does not keep, oldest first. Baselines
// are always kept, and so are unfinished runs that may still be going.
func (d *DB) Expired(keep Retention, now time.Time) ([]Header, error) {
	headers, err := d.Runs()
	if err != nil {
		return nil, err
	}
	pins, err := baselines(d.sql)
	if err != nil {
		return nil, d.explain(err)
	}
	pinned := slices.Collect(maps.Values(pins))
	var expired []Header
	newer := map[string]int{}
	for _, h := range slices.Backward(headers) {
		age := now.Sub(h.Started)
		kept := keep.Age > 0 && age <= keep.Age || slices.Contains(pinned, h.ID)
		if h.Finished.IsZero() {
			kept = kept || age < abandoned
		} else {
			kept = kept || newer[h.Name] < keep.Latest
			newer[h.Name]++
		}
		if !kept {
			expired = append(expired, h)
		}
	}
	slices.Reverse(expired)
	return expired, nil
}

// Prune deletes runs, all or none, and gives back the space that no other run
// needs. It refuses to delete a baseline.
func (d *DB) Prune(runs []Header) error {
	err := d.write(func(w *writer) error {
		for _, h := range runs {
			if _, err := w.insert("DELETE FROM run WHERE id = ?", h.ID); err != nil {
				return err
			}
		}
		return nil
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
	if _, err = conn.ExecContext(ctx, query("sweep")); err != nil {
		_, _ = conn.ExecContext(ctx, "ROLLBACK") // SQLite may have rolled back already
	}
	_, restored := conn.ExecContext(ctx, "PRAGMA foreign_keys = on")
	return errors.Join(err, restored)
}
