// Package db keeps runs, and a cache of compiled shaders, in one SQLite file.
//
// Several processes may use a file at once. Every write is one transaction, so
// a process that dies leaves at worst a run that is marked unfinished.
// docs/database.md describes the schema.
//
// # Storage
//
// A result is one shader's statistics or failure. A chunk lists the results of up
// to 16 shaders, and a run lists its chunks. Results and chunks are found by a
// hash of their content and stored once, so a run adds only what changed. No run
// depends on another, so reading one touches only its own rows.
//
// A run is stored in one transaction. The test Kills in cmd/shaderstat kills runs
// at random moments, 100 times with -full: every database must pass the integrity
// check, no unfinished run may be exported, and a resumed run must export the same
// bytes as an undisturbed one.
//
// # Changing the schema
//
// To change the schema, add the next numbered script to db/migrations. Never edit
// one that has been released. Then go test ./db -run EveryFormat -freeze adds a
// database of the new format to db/testdata, where the tests open one of each.
package db

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"github.com/mattn/go-sqlite3"
)

// A DB is an open database. It is safe for concurrent use.
type DB struct {
	path   string
	sql    *sql.DB
	shared bool // whether a new file is to do without a write-ahead log

	readOnly bool
	scratch  string // a folder to remove at the end, or ""

	writing  sync.Mutex
	reserved map[string]int64 // the runs of [DB.Reserve], by name
}

// Open opens an existing database, and brings its schema up to date. One that is
// read-only, or in a read-only folder, can be read and is left as it is.
func Open(path string) (*DB, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("database %s does not exist: `shaderstat run` or `shaderstat compare` makes it, and --db names another", path)
	}
	return Create(path)
}

// Create is like [Open], but makes the database if there is none.
func Create(path string) (*DB, error) { return connect(&DB{path: path}) }

// CreateShared is like [Create], for a file that may be on a network file system.
// A new one gets a rollback journal, for good. A write-ahead log is faster, but
// its index is shared memory, which two machines do not have.
func CreateShared(path string) (*DB, error) { return connect(&DB{path: path, shared: true}) }

func connect(d *DB) (*DB, error) {
	d.readOnly, d.reserved = isReadOnly(d.path), map[string]int64{}
	open := d.connectWritable
	if d.readOnly {
		open = d.connectReadOnly
	}
	err := open()
	if err != nil {
		d.Close()
		return nil, d.explain(err)
	}
	return d, nil
}

func (d *DB) connectWritable() (err error) {
	d.sql, err = dial(d.path, "_txlock=immediate&_foreign_keys=on&_synchronous=normal")
	if err != nil {
		return err
	}
	return d.migrate(migrations())
}

func dial(path, parameters string) (*sql.DB, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// In a URI, a ? or # in the file's name can be escaped.
	file := (&url.URL{Path: filepath.ToSlash(abs)}).EscapedPath()
	return sql.Open("sqlite3", "file:"+file+"?_busy_timeout=120000&_cache_size=-32768&_mutex=no&"+parameters)
}

// DefaultPath is the database of a command that names none.
const DefaultPath = "shaderstat.db"

// Path returns the path that the database was opened with.
func (d *DB) Path() string { return d.path }

// Close closes the database.
func (d *DB) Close() error {
	var err error
	if d.sql != nil {
		err = d.sql.Close()
	}
	return d.explain(errors.Join(err, os.RemoveAll(d.scratch)))
}

// explain names the file in an error, and adds advice where there is some.
func (d *DB) explain(err error) error {
	if err == nil {
		return nil
	}
	advice := ""
	if e, ok := errors.AsType[sqlite3.Error](err); ok {
		switch e.Code {
		case sqlite3.ErrNotADB:
			advice = "; name another file with --db"
		case sqlite3.ErrCantOpen, sqlite3.ErrReadonly:
			advice = "; it must be a writable file in a writable folder"
		case sqlite3.ErrCorrupt:
			advice = "; restore it from a backup, or try `.recover` in sqlite3"
		case sqlite3.ErrFull:
			advice = "; free some space and repeat the command"
		case sqlite3.ErrBusy:
			advice = "; another program is holding a transaction open"
		}
	}
	return fmt.Errorf("database %s: %w%s", d.path, err, advice)
}
