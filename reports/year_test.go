package reports_test

import (
	"cmp"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports"
)

var yearDir = flag.String("year", "", "the `folder` in which BenchmarkYear makes its databases, or finds them")

// generateYear makes three databases: 365 nights of 150,000 shaders, of which a
// scattered 3% change each night; the last 30 of them; and the first and last.
func generateYear(b *testing.B, dir string) (year, month, pair *db.DB) {
	_, err := os.Stat(filepath.Join(dir, "year.db"))
	open := func(name string) *db.DB {
		d, err := db.Create(filepath.Join(dir, name))
		if err != nil {
			b.Fatal(err)
		}
		b.Cleanup(func() { d.Close() })
		return d
	}
	year, month, pair = open("year.db"), open("month.db"), open("pair.db")
	if err == nil {
		return year, month, pair
	}
	random := rand.New(rand.NewPCG(1, 2))
	ranges := []int64{32, 3000, 16000, 106, 128, 1, 1, 4096, 1, 40000, 8000, 40, 60, 1 << 32, 200, 40, 90, 120, 2500, 400, 60, 60, 1, 1, 4}
	values := func() []db.Value {
		v := make([]db.Value, len(ranges))
		for i, n := range ranges {
			v[i] = db.ValueOf(float64(random.Int64N(n)))
		}
		return v
	}
	r := &db.Run{Header: db.Header{Name: "nightly", Started: time.Date(2026, 1, 1, 3, 0, 0, 0, time.UTC)}}
	for i := range ranges {
		s, _ := db.Describe(fmt.Sprint("Stat", i))
		r.Statistics = append(r.Statistics, s)
	}
	for i := range 150_000 {
		result := db.Result{Shader: db.Shader{App: fmt.Sprintf("game%03d", i/2000), Name: fmt.Sprintf("%016x", random.Uint64()), Stage: "fs"}, Wave: 64, Values: values()}
		binary.LittleEndian.PutUint64(result.Source[:], random.Uint64())
		r.Results = append(r.Results, result)
	}
	slices.SortFunc(r.Results, func(a, b db.Result) int { return a.Shader.Compare(b.Shader) })
	for night := range 365 {
		for _, i := range random.Perm(len(r.Results))[:len(r.Results)*3/100] {
			r.Results[i].Values = values()
		}
		r.Started = r.Started.AddDate(0, 0, 1)
		r.Finished = r.Started
		for d, wanted := range map[*db.DB]bool{year: true, month: night >= 335, pair: night == 0 || night == 364} {
			if !wanted {
				continue
			}
			if err := d.Begin(r); err != nil {
				b.Fatal(err)
			}
			if err := d.Store(r); err != nil {
				b.Fatal(err)
			}
		}
	}
	return year, month, pair
}

// BenchmarkYear reports the size of a year of runs, and what it adds to the cost
// of a history of 30 runs, and of a report on its first run and its last.
func BenchmarkYear(b *testing.B) {
	dir := cmp.Or(*yearDir, b.TempDir())
	year, month, pair := generateYear(b, dir)
	history := func(d *db.DB) error {
		h, err := reports.Follow(d, reports.Window{Series: "nightly", Last: 30, Threshold: 0.5})
		if err != nil {
			return err
		}
		return h.Write(io.Discard, "table")
	}
	report := func(d *db.DB) error {
		first, err1 := d.Load("1")
		last, err2 := d.Load("nightly")
		if err := errors.Join(err1, err2); err != nil {
			return err
		}
		_, err := reports.Compare(first, last).Write(io.Discard, reports.Format{})
		return err
	}
	spent := map[string]time.Duration{}
	measure := func(unit string, f func(*db.DB) error, d *db.DB) {
		start := time.Now()
		if err := f(d); err != nil {
			b.Fatal(err)
		}
		spent[unit] += time.Since(start)
	}
	for b.Loop() {
		measure("s/history", history, year)
		measure("s/fresh-history", history, month)
		measure("s/report", report, year)
		measure("s/fresh-report", report, pair)
	}
	for unit, d := range spent {
		b.ReportMetric(d.Seconds()/float64(b.N), unit)
	}
	info, err := os.Stat(filepath.Join(dir, "year.db"))
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(info.Size())/(1<<20), "MiB")
}
