package db

import (
	"reflect"
	"slices"
	"testing"
)

func cached(t *testing.T, d *DB, compiler Digest) []Outcome {
	t.Helper()
	var all []Outcome
	must(t, d.Cached([]Digest{compiler}, func(o *Outcome) {
		kept := *o
		kept.Stats, kept.Fired = append([]Reading(nil), o.Stats...), append([]Reading(nil), o.Fired...)
		all = append(all, kept)
	}))
	return all
}

func TestCache(t *testing.T) {
	d := create(t)
	save(t, d, sample("a"))
	want := []Outcome{
		{
			Compiler: Digest{1}, Source: Digest{1}, Wave: 64,
			Stats: []Reading{{"n", Number, ValueOf(300)}, {"x", Number, ValueOf(-0.5)}, {"b", Boolean, ValueOf(1)}, {"h", Bits, 1<<64 - 1}},
			Fired: []Reading{{"rule a", Number, ValueOf(2)}},
		},
		{Compiler: Digest{1}, Source: Digest{2}, Failure: &Failure{Kind: "invalid", Detail: "no entry point"}},
		{Compiler: Digest{1}, Source: Digest{3}, Executables: []Executable{{"vertex + geometry", "vs_gs", 32, []Reading{{"n", Number, ValueOf(7)}}}}},
	}
	must(t, d.Cache(append(slices.Clone(want), Outcome{Compiler: Digest{2}, Source: Digest{1}})))
	if got := cached(t, d, Digest{1}); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}

	_, err := d.sql.Exec("UPDATE cache SET outcome = substr(outcome, 1, length(outcome) - 1)")
	must(t, err)
	if got := cached(t, d, Digest{1}); len(got) != 0 {
		t.Errorf("damaged entries were returned: %+v", got)
	}

	_, err = d.sql.Exec("DELETE FROM cache")
	must(t, err)
	r, err := d.Load("a")
	must(t, err)
	if !reflect.DeepEqual(r.Results, sample("a").Results) {
		t.Errorf("dropping the cache changed a run: %+v", r.Results)
	}
}

func TestFullCacheForgetsTheLeastRecentlyUsed(t *testing.T) {
	d := create(t)
	for compiler := range byte(4) {
		must(t, d.Cache([]Outcome{{Compiler: Digest{compiler}, Source: Digest{1}}, {Compiler: Digest{compiler}, Source: Digest{2}}}))
	}
	must(t, d.trimCache([]Digest{{0}}, 4))
	for compiler, want := range []int{2, 0, 0, 2} {
		if got := len(cached(t, d, Digest{byte(compiler)})); got != want {
			t.Errorf("compiler %d has %d entries, want %d", compiler, got, want)
		}
	}
	must(t, d.trimCache([]Digest{{3}}, 0))
	if got := len(cached(t, d, Digest{3})); got != 2 {
		t.Errorf("the compiler in use has %d entries, want 2", got)
	}
}
