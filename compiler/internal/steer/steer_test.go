package steer_test

import (
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/steer"
)

// TestSearch continues the archive's comment with each of its files. The seeds must miss
// the block that then stores to a buffer, and the search must reach it.
func TestSearch(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/guards.txtar")
	if err != nil {
		t.Fatal(err)
	}
	const stepLimit = 10_000
	for _, f := range archive.Files {
		s, err := ir.Parse(string(archive.Comment) + string(f.Data) + "if %open {\n store_buffer %0, %0, %0 @0\n}\n")
		if err != nil {
			t.Fatalf("%s: %v", f.Name, err)
		}
		program, guarded := interp.Prepare(s), s.Body.Last.Prev.Then.First.ID
		for seed := range uint64(device.Profiles) {
			r, err := program.Run(device.New(&s.Interface, seed), interp.Options{StepLimit: stepLimit})
			if err != nil || r.Covered[guarded] {
				t.Errorf("%s: seed %d needs no steering, or failed: %v", f.Name, seed, err)
			}
		}
		finds := slices.Collect(steer.Search(s, program, stepLimit, stepLimit))
		if !slices.ContainsFunc(finds, func(find steer.Find) bool { return find.Covered[guarded] }) {
			t.Errorf("%s: the block was not reached", f.Name)
		}
	}
}
