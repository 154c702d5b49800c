package db

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// ReadOnly reports whether the database refuses every write.
func (d *DB) ReadOnly() bool { return d.readOnly }

// isReadOnly reports whether a database exists, and may not be written. SQLite
// keeps its journals beside the file, so the folder counts too.
func isReadOnly(path string) bool {
	file, err := filepath.EvalSymlinks(path)
	return err == nil && (!isWritable(file) || !isWritable(filepath.Dir(file)))
}

// isWritable holds the superuser to the permissions too.
func isWritable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().Perm()&0o222 != 0 && unix.Access(path, unix.W_OK) == nil
}

// connectReadOnly neither changes the file nor makes another beside it. A
// database of an older format is read through an upgraded copy.
func (d *DB) connectReadOnly() (err error) {
	file, err := filepath.EvalSymlinks(d.path)
	if err != nil {
		return err
	}
	d.sql, err = dial(file, readOnlyParameters(file))
	if err != nil {
		return err
	}
	scripts := migrations()
	version, err := schemaVersion(d.sql, len(scripts))
	if err != nil || version == len(scripts) {
		return err
	}

	d.scratch, err = os.MkdirTemp("", "shaderstat-")
	if err != nil {
		return err
	}
	upgraded := filepath.Join(d.scratch, "upgraded.db")
	_, err = d.sql.Exec("VACUUM INTO ?", upgraded)
	if err != nil {
		return err
	}
	private := &DB{path: upgraded, shared: true}
	err = private.connectWritable()
	err = errors.Join(err, private.Close(), d.sql.Close())
	if err != nil {
		return err
	}
	d.sql, err = dial(upgraded, "mode=ro")
	return err
}

// readOnlyParameters depends on what lies beside a file, since SQLite would
// otherwise create whichever of the write-ahead log and its index is missing.
func readOnlyParameters(file string) string {
	has := func(suffix string) bool {
		_, err := os.Stat(file + suffix)
		return err == nil
	}
	switch {
	case has("-wal") && !has("-shm"): // the index is then kept in memory
		return "mode=ro&vfs=unix-none&_locking_mode=exclusive"
	case has("-wal"), has("-journal"): // its owner may be writing
		return "mode=ro"
	}
	return "mode=ro&immutable=1"
}
