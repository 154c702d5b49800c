package db

import (
	"database/sql"
	"time"
)

// A MissedNight is one that added no run to its series, as when a build failed.
type MissedNight struct {
	Started time.Time `json:"started"`
	Config  string    `json:"config"`
	Cause   string    `json:"cause"`
	// After is the highest number that a finished run had by then.
	After int64 `json:"after"`
}

// StoreMissedNight records that a night of a series made no run, and why.
func (d *DB) StoreMissedNight(series string, started time.Time, config, cause string) error {
	_, err := d.sql.Exec("INSERT INTO missed_night SELECT ?, ?, coalesce(max(id), 0), ?, ? FROM run WHERE finished IS NOT NULL",
		series, timestamp(started), config, cause)
	return d.explain(err)
}

// MissedNights lists those of a series, oldest first.
func (d *DB) MissedNights(series string) (nights []MissedNight, err error) {
	err = eachRow(d.sql, "SELECT started, after, config, cause FROM missed_night WHERE series = ? ORDER BY started, rowid", func(row *sql.Rows) error {
		var n MissedNight
		var started string
		err := row.Scan(&started, &n.After, &n.Config, &n.Cause)
		if err != nil {
			return err
		}
		err = n.Started.UnmarshalText([]byte(started))
		nights = append(nights, n)
		return err
	}, series)
	return nights, d.explain(err)
}

// adoptMissedNights copies those of another database, whose runs have been merged.
func (d *DB) adoptMissedNights(other *DB) error {
	return d.explain(d.write(func(w *writer) {
		w.fail(eachRow(other.sql, query("missed-all"), func(row *sql.Rows) error {
			var series, started, config, cause, predecessors string
			w.fail(row.Scan(&series, &started, &config, &cause, &predecessors))
			w.exec(query("missed-adopt"), series, started, config, cause, predecessors)
			return w.err
		}))
	}))
}
