package corpus_test

import (
	"encoding/csv"
	"os"
	"path"
	"path/filepath"
	"testing"

	"golang.org/x/sync/errgroup"
)

// TestFossils checks real archives against the executables that RADV made of them.
func TestFossils(t *testing.T) {
	shared := filepath.Join("..", "..", "shared")
	results, err := os.Open(filepath.Join(shared, "results", "radv-nongg.csv"))
	if err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal(err)
		}
		t.Skipf("the recorded archives are not beside the checkout: %v", err)
	}
	defer func() { _ = results.Close() }()
	rows, err := csv.NewReader(results).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	stages := map[string][]string{
		"Vertex Shader": {"vs"}, "Fragment Shader": {"fs"}, "Compute Shader": {"cs"},
		"Tessellation Evaluation Shader":        {"tes"},
		"Vertex + Tessellation Control Shaders": {"vs", "tcs"},
		"Vertex + Geometry Shader":              {"vs", "gs"},
	}
	want := map[string]bool{}
	for _, row := range rows {
		archive, pipeline, executable := path.Base(row[0]), row[2], row[6]
		for _, stage := range stages[executable] {
			want[path.Join(archive, pipeline, stage)] = true
		}
	}
	// RADV makes up an empty fragment shader for these depth-only pipelines.
	delete(want, "shadowmapping.f93c6e96adcd7946.1.foz/4a5378e5edafa25f/fs")
	delete(want, "deferredshadows.f93c6e96adcd7946.1.foz/1861a749e16d5fed/fs")

	c := open(t, filepath.Join(shared, "fossils"))
	wantProblem(t, c, "texture3d.f93c6e96adcd7946.1.foz", "cut short", true)
	got := map[string]bool{}
	var loads errgroup.Group
	loads.SetLimit(8)
	for _, s := range c.Shaders {
		got[path.Join(s.Archive, s.Name, s.Stage)] = true
		loads.Go(func() error {
			_, err := s.Load()
			return err
		})
	}
	if err := loads.Wait(); err != nil {
		t.Error(err)
	}
	for id := range want {
		if !got[id] {
			t.Errorf("%s is missing", id)
		}
	}
	if len(got) != len(want) {
		t.Errorf("found %d shaders, and RADV %d", len(got), len(want))
	}
}
