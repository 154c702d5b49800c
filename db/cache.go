package db

import (
	"database/sql"

	"golang.org/x/sync/errgroup"
)

// cacheEntries bounds the cache, which would otherwise grow by a whole corpus
// with each build of the compiler. It is room for three runs of Mesa's
// fossil-db, in some 200 MiB.
const cacheEntries = 500_000

// An Outcome is what one compiler made of one source, whichever shaders have
// that source.
type Outcome struct {
	Compiler Digest // of the compiler's identity and configuration
	Source   Digest
	Wave     int
	Stats    []Reading
	Fired    []Reading // of the kind [Number]
	// Executables stand in place of Wave and Stats if the source is a whole
	// pipeline, which a driver may split into stages as it likes.
	Executables []Executable
	Failure     *Failure
}

// An Executable is one of the programs that a driver made of a pipeline.
type Executable struct {
	Name  string // the driver's
	Stage string
	Wave  int
	Stats []Reading
}

// A Reading is a value with its name.
type Reading struct {
	Name  string
	Kind  Kind
	Value Value
}

// Cached calls f with each outcome in the cache that is from one of the
// compilers. The slices of an outcome are reused once f returns. Calls for
// different compilers may overlap.
//
// It also makes room: when the cache is full, the other compilers that were
// used longest ago are forgotten.
func (d *DB) Cached(compilers []Digest, f func(*Outcome)) error {
	if err := d.trimCache(compilers, cacheEntries); err != nil {
		return d.explain(err)
	}
	var group errgroup.Group
	for _, compiler := range compilers {
		group.Go(func() error { return d.cachedBy(compiler, f) })
	}
	return d.explain(group.Wait())
}

func (d *DB) cachedBy(compiler Digest, f func(*Outcome)) error {
	var decoder *outcomeDecoder
	o := Outcome{Compiler: compiler}
	return eachRow(d.sql, query("cache-load"), func(row *sql.Rows) error {
		var source, encoded sql.RawBytes
		err := row.Scan(&source, &encoded)
		// Names are read after the query has begun, so that they
		// cover all of its rows while other processes add more.
		if err == nil && decoder == nil {
			decoder = new(outcomeDecoder)
			decoder.names, err = cacheNames(d.sql)
		}
		copy(o.Source[:], source)
		if err == nil && decoder.decode(encoded, &o) {
			f(&o)
		}
		return err
	}, compiler[:])
}

func (d *DB) trimCache(keep []Digest, entries int) error {
	return d.write(func(w *writer) {
		for _, compiler := range keep {
			w.find(query("cache-use"), compiler[:])
		}
		w.exec(query("cache-trim"), len(keep), entries)
	})
}

// Cache adds outcomes to the cache, in one transaction.
func (d *DB) Cache(outcomes []Outcome) error {
	return d.explain(d.write(func(w *writer) {
		names, err := cacheNames(w.tx)
		w.fail(err)
		ids := make(map[string]int64, len(names))
		for id, name := range names {
			ids[name] = id
		}
		idOf := func(name string) int64 {
			if ids[name] == 0 {
				ids[name] = w.exec("INSERT INTO cache_name (name) VALUES (?)", name)
			}
			return ids[name]
		}
		compilers := map[Digest]int64{}
		for i := range outcomes {
			o := &outcomes[i]
			if compilers[o.Compiler] == 0 {
				compilers[o.Compiler] = w.find(query("cache-use"), o.Compiler[:])
			}
			encoded, err := encodeOutcome(o, idOf)
			w.fail(err)
			w.exec("INSERT OR REPLACE INTO cache VALUES (?, ?, ?)", compilers[o.Compiler], o.Source[:], encoded)
		}
	}))
}

func cacheNames(q querier) (map[int64]string, error) {
	names := map[int64]string{}
	return names, eachRow(q, "SELECT id, name FROM cache_name", func(row *sql.Rows) error {
		var id int64
		var name string
		err := row.Scan(&id, &name)
		names[id] = name
		return err
	})
}
