package db

import (
	"fmt"
	"testing"
	"time"
)

func numbers(t *testing.T, d *DB, refs ...string) string {
	t.Helper()
	found, err := d.Find(refs...)
	must(t, err)
	return fmt.Sprint(found[0].ID, found[1].ID)
}

func saveComparison(t *testing.T, d *DB, names ...string) {
	for _, name := range names {
		r := sample(name)
		r.Comparison = fmt.Sprint(names)
		save(t, d, r)
	}
}

func TestSidesBelongTogether(t *testing.T) {
	d := create(t)
	saveComparison(t, d, "before", "after")
	saveComparison(t, d, "before", "other")
	for want, refs := range map[string][]string{
		"1 2": {"before", "after"}, "2 1": {"after", "before"}, "3 4": {"before", "other"}, "2 4": {"after", "other"}, "3 2": {"3", "after"},
	} {
		if got := numbers(t, d, refs...); got != want {
			t.Errorf("%q are runs %s, want %s", refs, got, want)
		}
	}
	expired, err := d.Expired(Retention{Latest: 1}, noon)
	if len(expired) > 0 {
		t.Errorf("pruning would part run %d from its other side (%v)", expired[0].ID, err)
	}

	save(t, d, sample("after"))
	if got := numbers(t, d, "before", "after"); got != "3 5" {
		t.Errorf("with a run that was made alone, got runs %s", got)
	}
}

func TestReservationHidesTheOlderRun(t *testing.T) {
	d := create(t)
	save(t, d, sample("a"))
	must(t, d.Reserve(noon, "a", "new"))
	_, err := d.Load("a")
	wantError(t, err, `the latest run "a", number 2, did not finish: repeat its command to complete it, or call the one before by its number, 1`)
	save(t, d, sample("a"))
	must(t, d.Reserve(noon, "a"))
	must(t, d.Release())
	if runs, _ := d.Runs(); len(runs) != 2 || load(t, d, "a").ID != 2 {
		t.Errorf("got the runs %+v, want 1 and 2", runs)
	}
}

func TestMergedRunCompletesAnInterruptedAttempt(t *testing.T) {
	d, cluster := create(t), create(t)
	save(t, d, sample("a"))
	attempt := sample("a")
	attempt.Started = noon.Add(30 * time.Second)
	must(t, d.Begin(attempt))
	save(t, cluster, sample("a"))
	_, err := d.Merge(cluster)
	must(t, err)
	if id := load(t, d, "a").ID; id != 3 {
		t.Errorf("the name means run %d", id)
	}
}
