package reflection

import (
	"slices"
	"testing"
)

func TestSharedBindings(t *testing.T) {
	const classUniformConstant = 0
	at := func(number, class uint32, typ *dataType) *variable {
		return &variable{class: class, field: field{typ, decorations{decorateBinding: number}}}
	}
	image := at(0, classUniformConstant, arrayOf(&dataType{op: opTypeImage, sampled: 1}, 8))
	filter := at(0, classUniformConstant, &dataType{op: opTypeSampler})
	buffer := at(0, classStorageBuffer, &dataType{op: opTypeStruct})
	last := at(5, classUniform, &dataType{op: opTypeStruct})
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
