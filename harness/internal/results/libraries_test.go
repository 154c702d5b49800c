package results

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"testing"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/testenv"
)

// BenchmarkLibraries sets split and index beside the standard library, on two files
// of fossil-db's size. A report on them aims to be 20 times as fast as
// report-fossil.py in half of its memory, which allows about 0.5 s and 150 MB in all.
func BenchmarkLibraries(b *testing.B) {
	const rows = 2 * 150_000
	sample, err := os.ReadFile(testenv.Shared(b, "results/radv-default.csv"))
	if err != nil {
		b.Fatal(err)
	}
	text := bytes.Repeat(sample, rows/bytes.Count(sample, []byte("\n")))
	b.Run("split", func(b *testing.B) {
		for b.Loop() {
			var fields [][]byte
			for line := range bytes.Lines(text) {
				fields = split(fields[:0], line[:len(line)-1], ',')
			}
		}
	})
	b.Run("csv", func(b *testing.B) {
		for b.Loop() {
			r := csv.NewReader(bytes.NewReader(text))
			r.ReuseRecord = true
			for err := error(nil); err == nil; {
				_, err = r.Read()
			}
		}
	})

	results := make([]db.Result, rows)
	for i := range results {
		results[i].Shader.Name = fmt.Sprintf("%016x", i)
	}
	b.Run("index", func(b *testing.B) {
		for b.Loop() {
			new(index).slot(results, &results[0].Shader)
		}
	})
	b.Run("map", func(b *testing.B) {
		for b.Loop() {
			positions := map[db.Shader]int32{}
			for i := range results {
				positions[results[i].Shader] = int32(i)
			}
		}
	})
}
