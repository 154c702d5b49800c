package spirv

import (
	"slices"
	"testing"

	"github.com/shaderstat/shaderstat/corpus/internal/sample"
)

var module = sample.Module(sample.EntryPoint{Model: sample.Vertex, Name: "main"}, sample.EntryPoint{Model: 5365, Name: "m"})

func TestEntryPoints(t *testing.T) {
	got, err := EntryPoints(module)
	if want := []EntryPoint{{"main", "vs"}, {"m", "mesh"}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("EntryPoints = %v, %v; want %v", got, err, want)
	}
}

func TestEveryTruncationIsFound(t *testing.T) {
	for size := range len(module) {
		if _, err := EntryPoints(module[:size]); err == nil {
			t.Errorf("the first %d of %d bytes pass for a module", size, len(module))
		}
	}
}

func FuzzEntryPoints(f *testing.F) {
	f.Add(module)
	f.Fuzz(func(t *testing.T, data []byte) {
		code := slices.Clone(data)
		ToLittleEndian(code)
		if entries, err := EntryPoints(code); (err == nil) != (len(entries) > 0) {
			t.Errorf("EntryPoints = %v, %v; want either entry points or an error", entries, err)
		}
	})
}
