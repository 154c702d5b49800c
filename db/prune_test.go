package db

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"
)

// tenNights stores runs 1 to 10 a day apart, of which 5 and 10 are unfinished, and
// pins run 2.
func tenNights(t *testing.T) (d *DB, now time.Time) {
	d, h := create(t), newHistory(400)
	for night := 1; night <= 10; night++ {
		r := h.night()
		now = noon.AddDate(0, 0, night)
		r.Started, r.Finished = now, now
		if night%5 == 0 {
			r.Finished = time.Time{}
		}
		save(t, d, r)
	}
	_, err := d.Pin("", "2")
	must(t, err)
	return d, now
}

func TestExpired(t *testing.T) {
	d, now := tenNights(t)
	for keep, want := range map[Retention]string{
		{Latest: 2}:                      "[1 3 4 5 6 7]",
		{Age: 5 * 24 * time.Hour}:        "[1 3 4]",
		{Latest: 3, Age: 24 * time.Hour}: "[1 3 4 5 6]",
		{Latest: 100}:                    "[5]",
	} {
		expired, err := d.Expired(keep, now)
		must(t, err)
		var ids []int64
		for _, h := range expired {
			ids = append(ids, h.ID)
		}
		if fmt.Sprint(ids) != want {
			t.Errorf("%+v: got %v, want %s", keep, ids, want)
		}
	}
}

func TestPruneLeavesTheRestWhole(t *testing.T) {
	d, now := tenNights(t)
	baseline, latest, size := load(t, d, "2"), load(t, d, "9"), fileSize(t, d)
	wantError(t, d.Prune([]Header{latest.Header, baseline.Header}), "FOREIGN KEY")
	expired, err := d.Expired(Retention{Latest: 1}, now)
	must(t, err)
	must(t, d.Prune(expired))
	if !reflect.DeepEqual(load(t, d, "2"), baseline) || !reflect.DeepEqual(load(t, d, "9"), latest) {
		t.Error("a run that was kept has changed")
	}
	if after := fileSize(t, d); after >= size {
		t.Errorf("the file went from %v to %v bytes", size, after)
	}
	var dangling int
	must(t, d.sql.QueryRow("SELECT count(*) FROM pragma_foreign_key_check").Scan(&dangling))
	if dangling > 0 {
		t.Errorf("%d references dangle", dangling)
	}
}

func TestWalkAgreesWithLoad(t *testing.T) {
	d, _ := tenNights(t)
	series, err := d.Series("nightly")
	must(t, err)
	if len(series) != 8 {
		t.Fatalf("the series has %d runs, want the 8 that finished", len(series))
	}
	for r, err := range d.Walk(series) {
		must(t, err)
		sorted := slices.SortedFunc(slices.Values(r.Results), func(a, b Result) int { return a.Shader.Compare(b.Shader) })
		if !reflect.DeepEqual(sorted, load(t, d, fmt.Sprint(r.ID)).Results) {
			t.Errorf("run %d differs", r.ID)
		}
	}
}

func TestFullDiskLeavesTheRunUnfinished(t *testing.T) {
	d := create(t)
	d.sql.SetMaxOpenConns(1) // the limit is a connection's
	save(t, d, sample("earlier"))
	r := newHistory(2000).night()
	must(t, d.Begin(r))
	_, err := d.sql.Exec("PRAGMA max_page_count = 60")
	must(t, err)
	wantError(t, d.Store(r), "free some space")
	_, err = d.Load("nightly")
	wantError(t, err, "did not finish")

	_, err = d.sql.Exec("PRAGMA max_page_count = 1000000")
	must(t, err)
	save(t, d, r)
	if !reflect.DeepEqual(load(t, d, "nightly").Results, r.Results) || !reflect.DeepEqual(load(t, d, "earlier").Results, sample("").Results) {
		t.Error("results were lost")
	}
}
