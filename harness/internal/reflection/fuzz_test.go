package reflection

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// FuzzNew checks that any module is refused, or gets a pipeline whose objects are
// well formed.
func FuzzNew(f *testing.F) {
	builtIn, err := corpus.Open()
	if err != nil {
		f.Fatal(err)
	}
	for shaders := range slices.Chunk(builtIn.Shaders, 8) {
		in, err := shaders[0].Load()
		if err != nil {
			f.Fatal(err)
		}
		f.Add(in.Module.SPIRV)
	}
	f.Fuzz(func(t *testing.T, code []byte) {
		entries, _ := spv.EntryPoints(code)
		for _, e := range entries {
			given := &shader.Module{SPIRV: code, Entry: e.Name, Stage: e.Stage}
			p, err := New(given, Limits{Sets: 8, PushConstants: 256, Subgroup: 64, LeastSubgroup: 32})
			if err != nil {
				continue
			}
			for _, o := range p.Objects {
				if o.Kind == "shaderModules" {
					_, err = spv.EntryPoints(o.Data)
				} else {
					err = json.Unmarshal(o.Data, new(json.RawMessage))
				}
				if err != nil {
					t.Errorf("%s %s: %v", o.Kind, o.Hash, err)
				}
			}
		}
	})
}
