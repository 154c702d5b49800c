package db

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// A history makes nightly runs in which 3% of the shaders change. They are
// scattered, which is the worst case for sharing chunks.
type history struct {
	run  Run
	rand *rand.Rand
}

func newHistory(shaders int) *history {
	h := &history{rand: rand.New(rand.NewPCG(1, 2))}
	h.run = Run{Header: Header{Name: "nightly", Started: noon, Finished: noon}, Statistics: catalogue}
	for i := range shaders {
		r := Result{Shader: Shader{fmt.Sprintf("game%03d", i/2000), fmt.Sprintf("%016x", h.rand.Uint64()), "fs"}, Wave: 64, Values: h.values()}
		binary.LittleEndian.PutUint64(r.Source[:], h.rand.Uint64())
		h.run.Results = append(h.run.Results, r)
	}
	slices.SortFunc(h.run.Results, func(a, b Result) int { return a.Shader.Compare(b.Shader) })
	return h
}

func (h *history) values() []Value {
	ranges := []int64{32, 3000, 16000, 106, 128, 1, 1, 4096, 1, 40000, 8000, 40, 60, 1 << 32, 200, 40, 90, 120, 2500, 400, 60, 60, 1, 1, 4}
	values := make([]Value, len(ranges))
	for i, n := range ranges {
		values[i] = ValueOf(float64(h.rand.Int64N(n)))
	}
	return values
}

func (h *history) night() *Run {
	for _, i := range h.rand.Perm(len(h.run.Results))[:len(h.run.Results)*3/100] {
		h.run.Results[i].Values = h.values()
	}
	return &h.run
}

func fileSize(t testing.TB, d *DB) (size float64) {
	must(t, d.sql.QueryRow("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").Scan(&size))
	return size
}

func TestYearOfRunsFitsInOneGiB(t *testing.T) {
	const shaders, runs = 5000, 20
	d, h := create(t), newHistory(shaders)
	save(t, d, h.night())
	first, firstSize := slices.Clone(h.run.Results), fileSize(t, d)
	for range runs {
		save(t, d, h.night())
	}
	perNight := (fileSize(t, d) - firstSize) / runs
	if year := (firstSize + 364*perNight) * 150_000 / shaders; year > 0.8*(1<<30) {
		t.Errorf("a year would take %.0f MiB, which leaves no room for the cache", year/(1<<20))
	}
	for ref, want := range map[string][]Result{"1": first, "nightly": h.run.Results} {
		r, err := d.Load(ref)
		must(t, err)
		if !reflect.DeepEqual(r.Results, want) {
			t.Errorf("run %s does not have the results that were stored", ref)
		}
	}
}
