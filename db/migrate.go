package db

import (
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/mattn/go-sqlite3"
)

// applicationID marks a SQLite file as ours. It spells "SHST".
const applicationID = 0x53485354

// migrations returns the scripts in the order of their file names. A database
// whose user_version is n has had the first n.
func migrations() (scripts []string) {
	paths, _ := fs.Glob(sqlFiles, "migrations/*.sql") // only a bad pattern is an error
	for _, path := range paths {
		scripts = append(scripts, readSQL(path))
	}
	return scripts
}

// migrate applies the scripts that the database lacks, all or none. It does
// not write to a file that is up to date, newer, or another program's.
func (d *DB) migrate(scripts []string) error {
	version, err := schemaVersion(d.sql, len(scripts))
	if err != nil || version == len(scripts) {
		return err
	}
	if version == 0 && !d.shared {
		if err := d.enableWAL(); err != nil {
			return err
		}
	}
	return d.write(func(w *writer) { w.err = w.upgrade(scripts) })
}

func (w *writer) upgrade(scripts []string) error {
	// Another process may have got here first.
	from, err := schemaVersion(w.tx, len(scripts))
	if err != nil {
		return err
	}
	for version := from; version < len(scripts); version++ {
		if _, err := w.tx.Exec(scripts[version]); err != nil {
			return fmt.Errorf("upgrading to format %d: %w", version+1, err)
		}
	}
	if from == 1 {
		w.restage()
		if w.err != nil {
			return fmt.Errorf("upgrading from format 1: %w", w.err)
		}
	}
	_, err = w.tx.Exec(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, len(scripts)))
	return err
}

// schemaVersion returns the version of a database that we may use.
func schemaVersion(q querier, latest int) (int, error) {
	var version, application, objects int
	if err := q.QueryRow(query("schema-state")).Scan(&version, &application, &objects); err != nil {
		return 0, err
	}
	blank := application == 0 && objects == 0
	switch {
	case version > latest && (blank || application == applicationID):
		return 0, fmt.Errorf("it has format %d, from a newer version of shaderstat, and this one reads up to %d; upgrade shaderstat, or name another file with --db", version, latest)
	case application == applicationID && version > 0, blank && version == 0:
		return version, nil
	}
	return 0, errors.New("it belongs to another program; name another file with --db")
}

// enableWAL retries by itself because SQLite does not wait for the lock that a
// change of journal mode needs.
func (d *DB) enableWAL() error {
	for attempt := 0; ; attempt++ {
		_, err := d.sql.Exec("PRAGMA journal_mode = WAL")
		if e, ok := errors.AsType[sqlite3.Error](err); !ok || e.Code != sqlite3.ErrBusy || attempt == 500 {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
}
