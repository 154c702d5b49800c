package db

import (
	"cmp"
	"database/sql"
	"database/sql/driver"
	"embed"
	"encoding/json"
)

//go:embed queries/*.sql migrations/*.sql
var sqlFiles embed.FS

// query returns the text of queries/NAME.sql. Statements of one line are
// written where they are used.
func query(name string) string { return readSQL("queries/" + name + ".sql") }

func readSQL(path string) string {
	text, err := sqlFiles.ReadFile(path)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// A writer is a transaction that prepares each statement once. After an error it
// runs no other, and gives 0 for every id; [DB.write] then rolls it back.
type writer struct {
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
	reserved map[string]int64
	err      error
}

// write runs f in a transaction that holds the write lock from its start.
func (d *DB) write(f func(*writer)) error {
	d.writing.Lock()
	defer d.writing.Unlock()
	tx, err := d.sql.Begin()
	if err != nil {
		return err
	}
	w := &writer{tx: tx, prepared: map[string]*sql.Stmt{}, reserved: d.reserved}
	f(w)
	if w.err != nil {
		_ = tx.Rollback() // SQLite may have rolled back already
		return w.err
	}
	return tx.Commit()
}

// fail keeps an error, unless there has been one.
func (w *writer) fail(err error) { w.err = cmp.Or(w.err, err) }

// prepare returns nil after an error.
func (w *writer) prepare(statement string) *sql.Stmt {
	if w.err == nil && w.prepared[statement] == nil {
		w.prepared[statement], w.err = w.tx.Prepare(statement)
	}
	if w.err != nil {
		return nil
	}
	return w.prepared[statement]
}

// exec runs a statement, and returns the id of the row that it added, if any.
func (w *writer) exec(statement string, args ...any) (id int64) {
	s := w.prepare(statement)
	if s == nil {
		return 0
	}
	r, err := s.Exec(args...)
	if err == nil {
		id, err = r.LastInsertId()
	}
	w.fail(err)
	return id
}

// each calls f on each row of a query.
func (w *writer) each(statement string, f func(*sql.Rows) error, args ...any) {
	if s := w.prepare(statement); s != nil {
		rows, err := s.Query(args...)
		w.fail(scanRows(rows, err, f))
	}
}

// find runs a query for one id, and returns 0 if there is no such row.
func (w *writer) find(statement string, args ...any) (id int64) {
	w.each(statement, func(row *sql.Rows) error { return row.Scan(&id) }, args...)
	return id
}

// A jsonColumn is a value that a column holds as JSON. To be scanned, it must be
// a pointer.
type jsonColumn struct{ value any }

func (c jsonColumn) Value() (driver.Value, error) {
	text, err := json.Marshal(c.value)
	return string(text), err
}

func (c jsonColumn) Scan(column any) error {
	text, _ := column.(string)
	return json.Unmarshal([]byte(text), c.value)
}

// A querier is a database or a transaction.
type querier interface {
	Query(string, ...any) (*sql.Rows, error)
	QueryRow(string, ...any) *sql.Row
}

// eachRow calls f on each row of a query.
func eachRow(q querier, statement string, f func(*sql.Rows) error, args ...any) error {
	rows, err := q.Query(statement, args...)
	return scanRows(rows, err, f)
}

// scanRows takes what a query returned.
func scanRows(rows *sql.Rows, err error, f func(*sql.Rows) error) error {
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := f(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// collect returns a T for each row of a query, scanned into the given fields of it.
func collect[T any](q querier, statement string, fields func(*T) []any, args ...any) (all []T, err error) {
	err = eachRow(q, statement, func(row *sql.Rows) error {
		all = append(all, *new(T))
		return row.Scan(fields(&all[len(all)-1])...)
	}, args...)
	return all, err
}
