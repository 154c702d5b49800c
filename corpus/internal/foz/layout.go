package foz

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/internal/shader"
)

// SetLayouts returns the sets of a pipeline layout. One that it leaves out is 0.
func (o *Object) SetLayouts() []Hash { return o.references.SetLayouts }

// Bindings returns those of a set layout, in the order of their numbers.
func (o *Object) Bindings() ([]shader.Binding, error) {
	const mutable = 1000351000
	var layout struct {
		Bindings []struct{ Binding, DescriptorType, DescriptorCount uint32 }
		PNext    chain
	}
	if err := json.Unmarshal(o.JSON, &layout); err != nil {
		return nil, fmt.Errorf("malformed JSON: %w", err)
	}
	mutableTypes := layout.PNext.find(structureMutableTypes).MutableDescriptorTypeLists
	bindings := make([]shader.Binding, len(layout.Bindings))
	for i, b := range layout.Bindings {
		bindings[i] = shader.Binding{Number: b.Binding, Count: b.DescriptorCount, Types: []uint32{b.DescriptorType}}
		if b.DescriptorType != mutable {
			continue
		}
		if i >= len(mutableTypes) {
			return nil, fmt.Errorf("binding %d is mutable, and has no list of types", b.Binding)
		}
		bindings[i].Types = mutableTypes[i]
	}
	slices.SortFunc(bindings, func(a, b shader.Binding) int { return cmp.Compare(a.Number, b.Number) })
	return bindings, nil
}
