package db

import (
	"fmt"
	"reflect"
	"testing"
	"time"
)

func load(t *testing.T, d *DB, ref string) *Run {
	t.Helper()
	r, err := d.Load(ref)
	must(t, err)
	r.Database = "" // so that those of two databases compare
	return r
}

// sampleShards splits the sample, and lets edit spoil the second shard.
func sampleShards(t *testing.T, edit func(*Run)) (shards []*DB) {
	for i := range 3 {
		r := sample("main")
		r.Shard, r.Results = Shard{i + 1, 3, "corpus"}, r.Results[i:i+1]
		r.Timings = []Timing{{AppTime, "b", 5, []float64{1, 2}, []float64{10, 20}}}
		if i == 1 {
			edit(r)
		}
		shards = append(shards, create(t))
		save(t, shards[i], r)
	}
	return shards
}

func TestMergeJoinsShards(t *testing.T) {
	// This shard has only seen one statistic, which is not the first.
	shards := sampleShards(t, func(r *Run) { r.Statistics, r.Results[0].Values = r.Statistics[1:2], []Value{ValueOf(-2)} })
	d := create(t)
	for _, want := range []int{1, 0} {
		m, err := d.Merge(shards[2], shards[0], shards[1], shards[0])
		must(t, err)
		if m.Added != want || len(m.Runs) != 1 || m.Runs[0].ID != 1 {
			t.Fatalf("got %+v, want %d added", m, want)
		}
	}
	r := load(t, d, "main")
	if r.Shaders != 3 || r.Failed != 1 || r.Shard != (Shard{}) || r.CPUTime != 4500*time.Millisecond || len(r.Warnings) != 2 {
		t.Errorf("got %+v and warnings %q", r.Header, r.Warnings)
	}
	occupancy := Position(r.Statistics, "Occupancy")
	if a, b := r.Results[0].Value(occupancy), r.Results[1].Value(occupancy); a.Float() != 0.75 || b.Float() != -2 {
		t.Errorf("Occupancy is %v and %v", a.Float(), b.Float())
	}
	if want := []Firing{{"pass cse", 21, 6}}; !reflect.DeepEqual(r.Fired, want) {
		t.Errorf("fired %v, want %v", r.Fired, want)
	}
	if want := []Timing{{AppTime, "b", 15, []float64{3, 6}, []float64{30, 60}}}; !reflect.DeepEqual(r.Timings, want) {
		t.Errorf("timings %v, want %v", r.Timings, want)
	}
}

func TestANameMeansTheMergedRunBesideItsShards(t *testing.T) {
	d := create(t)
	for i := range 3 {
		r := sample("main")
		r.Shard, r.Results = Shard{i + 1, 3, "corpus"}, r.Results[i:i+1]
		r.Started = noon.Add(time.Duration(i) * time.Hour)
		r.Finished = r.Started.Add(time.Minute)
		save(t, d, r)
	}
	_, err := d.Merge(d)
	must(t, err)
	if r := load(t, d, "main"); r.Shard != (Shard{}) || r.Shaders != 3 {
		t.Errorf("got %+v", r.Header)
	}
}

func TestMergeRefusesShardsThatDoNotFit(t *testing.T) {
	for want, edit := range map[string]func(*Run){
		"a different compiler (decaf, not c0ffee)": func(r *Run) { r.Compiler = "decaf" },
		"a different configuration":                func(r *Run) { r.Definition = "{ }" },
		"a different corpus":                       func(r *Run) { r.Shard.Corpus = "other" },
		"a different number of shards":             func(r *Run) { r.Shard.Count = 4 },
		"did not finish":                           func(r *Run) { r.Finished = time.Time{} },
		`run "main": missing shard 2/3`:            func(r *Run) { r.Name = "other" },
	} {
		d := create(t)
		_, err := d.Merge(sampleShards(t, edit)...)
		wantError(t, err, want)
		if runs, _ := d.Runs(); len(runs) > 0 {
			t.Errorf("%s: a run was stored", want)
		}
	}
}

func TestMergeCopiesDatabases(t *testing.T) {
	d, other := create(t), create(t)
	newer, unfinished := sample("main"), sample("main")
	newer.Started, unfinished.Finished = noon.Add(time.Hour), time.Time{}
	save(t, d, newer)
	save(t, other, sample("main"))
	save(t, other, unfinished)
	_, err := other.Pin("", "1")
	must(t, err)
	shader := newer.Results[0].Shader
	must(t, other.StoreListings(1, []Shader{shader}, []Listing{{Assembly: "s_endpgm"}}))
	m, err := d.Merge(other)
	must(t, err)
	if l, _, err := d.Listing(2, shader); l.Assembly != "s_endpgm" {
		t.Errorf("the listing is %+v, %v", l, err)
	}
	if m.Added != 1 || m.Unfinished != 1 {
		t.Errorf("got %+v", m)
	}
	got, want := load(t, d, "2"), load(t, other, "1")
	want.ID = 2
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if r := load(t, d, "main"); r.ID != 1 {
		t.Errorf("the name means run %d, which is the older", r.ID)
	}
	if pins, _ := baselines(d.sql); fmt.Sprint(pins) != "map[main:2]" {
		t.Errorf("baselines are %v", pins)
	}
	m, err = other.Merge(d, other)
	if err != nil || m.Added != 1 {
		t.Errorf("merging back: %+v, %v", m, err)
	}
}

func TestMergeCarriesMissedNights(t *testing.T) {
	d, other := create(t), create(t)
	save(t, d, sample("main"))
	first, second := sample("nightly"), sample("nightly")
	first.Started = first.Started.Add(time.Hour)
	second.Started = first.Started
	save(t, other, first)
	must(t, other.StoreMissedNight("nightly", first.Started, "git:main", "no build"))
	save(t, other, second)
	must(t, other.StoreMissedNight("nightly", first.Started.Add(time.Hour), "git:main", "no build"))
	for range 2 {
		_, err := d.Merge(other)
		must(t, err)
		nights, err := d.MissedNights("nightly")
		must(t, err)
		if len(nights) != 2 || nights[0].After != 2 || nights[1].After != 3 || nights[1].Cause != "no build" {
			t.Fatalf("got %+v, want one after run 2 and one after run 3", nights)
		}
	}
}
