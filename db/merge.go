package db

import (
	"cmp"
	"database/sql"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
)

// Merged says what [DB.Merge] did.
type Merged struct {
	// Runs has a header for each run of the other databases, with its number in
	// this one, oldest first.
	Runs       []Header
	Added      int // how many of them were not here before
	Unfinished int // runs that were left behind
}

// A part is a run in some database.
type part struct {
	entry
	db *DB
}

// Merge copies the finished runs and the missed nights of other databases, and the
// baselines of series that have none here. The shards that have one name become one
// run; of several runs of a shard, the latest counts. Of a run that is already here,
// only the verdicts are taken.
//
// Nothing is written if some shard is missing or does not fit the others. Each
// run is one transaction, so a merge that is cut short can be repeated.
func (d *DB) Merge(others ...*DB) (*Merged, error) {
	m := new(Merged)
	var runs [][]part
	shards := map[string]map[Shard]part{}
	for _, other := range others {
		entries, err := other.entries()
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			switch p := (part{e, other}); {
			case e.whole():
				runs = append(runs, []part{p})
			case e.Shard.Count == 0:
				m.Unfinished++
			default:
				if shards[e.Name] == nil {
					shards[e.Name] = map[Shard]part{}
				}
				which := Shard{Index: e.Shard.Index, Count: e.Shard.Count}
				if rival, ok := shards[e.Name][which]; !ok || !e.Started.Before(rival.Started) {
					shards[e.Name][which] = p
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(shards)) {
		parts := slices.SortedFunc(maps.Values(shards[name]), func(a, b part) int {
			return cmp.Or(cmp.Compare(a.Shard.Index, b.Shard.Index), cmp.Compare(a.Shard.Count, b.Shard.Count))
		})
		if err := checkShards(parts); err != nil {
			return nil, fmt.Errorf("run %q: %w", name, err)
		}
		runs = append(runs, parts)
	}
	slices.SortStableFunc(runs, func(a, b []part) int {
		return cmp.Or(a[0].Started.Compare(b[0].Started), cmp.Compare(a[0].ID, b[0].ID))
	})
	for _, parts := range runs {
		if err := d.adopt(parts, m); err != nil {
			return nil, err
		}
	}
	for _, other := range others {
		err := d.adoptMissedNights(other)
		if err != nil {
			return nil, err
		}
	}
	return m, nil
}

// adopt stores the run that some parts make, unless it is here.
func (d *DB) adopt(parts []part, m *Merged) error {
	uid := parts[0].uid
	for _, p := range parts[1:] {
		uid = hex.EncodeToString(digestOf([]byte(uid + p.uid)))
	}
	pins, err := baselines(parts[0].db.sql)
	if err != nil {
		return parts[0].db.explain(err)
	}
	h := parts[0].Header
	if err := d.sql.QueryRow("SELECT coalesce(max(id), 0) FROM run WHERE uid = ?", uid).Scan(&h.ID); err != nil {
		return d.explain(err)
	}
	if h.ID != 0 {
		m.Runs = append(m.Runs, h)
		return d.adoptVerdicts(h, parts)
	}
	r, err := loadParts(parts)
	if err != nil {
		return err
	}
	return d.explain(d.write(func(w *writer) {
		// Another process may have got here first.
		r.ID = w.find("SELECT id FROM run WHERE uid = ?", uid)
		if r.ID == 0 {
			m.Added++
			newStorer(w).storeCopy(r, uid, parts)
		}
		m.Runs = append(m.Runs, r.Header)
		for series, pinned := range pins {
			if pinned == parts[0].ID {
				w.exec("INSERT OR IGNORE INTO baseline VALUES (?, ?)", series, r.ID)
			}
		}
	}))
}

// adoptVerdicts adds those that a run got elsewhere since it was merged.
func (d *DB) adoptVerdicts(h Header, parts []part) error {
	r := &Run{Header: h}
	for _, p := range parts {
		theirs := &Run{Header: p.Header}
		err := reader{p.db.sql}.loadVerdicts(theirs)
		if err != nil {
			return p.db.explain(err)
		}
		r.Verdicts = append(r.Verdicts, theirs.Verdicts...)
	}
	return d.StoreVerdicts(r)
}

func loadParts(parts []part) (*Run, error) {
	runs := make([]*Run, len(parts))
	for i, p := range parts {
		var err error
		runs[i], err = p.db.Read(p.Header)
		if err != nil {
			return nil, err
		}
	}
	if runs[0].Shard.Count == 0 {
		return runs[0], nil
	}
	return Join(runs...), nil
}

func (s *storer) storeCopy(r *Run, uid string, parts []part) {
	s.begin(r)
	s.exec("UPDATE run SET uid = ? WHERE id = ?", uid, r.ID)
	for _, p := range parts {
		s.fail(eachRow(p.db.sql, "SELECT app, name, stage, packed FROM listing WHERE run = ?", func(row *sql.Rows) error {
			var shader Shader
			var packed []byte
			s.fail(row.Scan(&shader.App, &shader.Name, &shader.Stage, &packed))
			s.exec("INSERT INTO listing VALUES (?, ?, ?, ?, ?)", r.ID, shader.App, shader.Name, shader.Stage, packed)
			return s.err
		}, p.ID))
	}
	s.storeRun(r)
}
