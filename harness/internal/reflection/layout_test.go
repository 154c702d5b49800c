package reflection

import (
	"slices"
	"testing"

	"github.com/shaderstat/shaderstat/internal/spv"
)

func TestSharedBindings(t *testing.T) {
	at := func(number uint32, class spv.StorageClass, typ *dataType) *variable {
		return &variable{class: class, field: field{typ, decorations{spv.DecorationBinding: number}}}
	}
	image := at(0, spv.StorageClassUniformConstant, arrayOf(&dataType{op: spv.OpTypeImage, sampled: 1}, 8))
	filter := at(0, spv.StorageClassUniformConstant, &dataType{op: spv.OpTypeSampler})
	buffer := at(0, spv.StorageClassStorageBuffer, &dataType{op: spv.OpTypeStruct})
	last := at(5, spv.StorageClassUniform, &dataType{op: spv.OpTypeStruct})
	type got struct{ number, typ, count uint32 }
	for name, c := range map[string]struct {
		variables []*variable
		mayMutate bool
		want      []got
	}{
		"combined":   {[]*variable{filter, image}, true, []got{{0, combinedImage, 8}}},
		"mutable":    {[]*variable{buffer, image, last}, true, []got{{0, mutable, 8}, {5, uniformBuffer, 1}}},
		"renumbered": {[]*variable{buffer, image, last}, false, []got{{0, storageBuffer, 1}, {6, sampledImage, 8}, {5, uniformBuffer, 1}}},
		"both":       {[]*variable{buffer, image, filter}, true, []got{{0, mutable, 8}, {1, sampler, 1}}},
	} {
		var all []got
		for _, b := range bind(c.variables, c.mayMutate) {
			all = append(all, got{b.Binding, b.Type, b.Count})
		}
		if !slices.Equal(all, c.want) {
			t.Errorf("%s: got %v, want %v", name, all, c.want)
		}
	}
}
