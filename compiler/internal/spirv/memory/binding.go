package memory

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// SeparateBindings gives bindings of their own to those resources of a loose
// shader that share one but cannot be the same descriptor. HLSL numbers its t, u,
// b and s registers each from zero, and leaves it to a pipeline to tell them apart.
func SeparateBindings(s *ir.Shader) {
	written := make([]bool, len(s.Resources))
	constant := make([]bool, len(s.Resources))
	for v := range s.Values() {
		if v.Res != nil {
			written[v.Res.ID] = written[v.Res.ID] || v.Has(ir.Writes)
			constant[v.Res.ID] = constant[v.Res.ID] || v.Has(ir.Reads) && !v.ReadsMutable()
		}
	}
	type place struct{ set, binding uint32 }
	type use struct {
		place
		kind          ir.ResourceKind
		texels, fixed bool
	}
	changes, free := map[place]bool{}, map[uint32]uint32{}
	for _, r := range s.Resources {
		at := place{r.Set, r.Binding}
		changes[at] = changes[at] || written[r.ID]
		free[r.Set] = max(free[r.Set], r.Binding+1)
	}
	taken, bindings := map[place]bool{}, map[use]uint32{}
	for _, r := range s.Resources {
		if r.Set == ir.ResourceHeap {
			continue
		}
		at := place{r.Set, r.Binding}
		u := use{at, r.Kind, r.Dim == ir.DimBuffer, changes[at] && constant[r.ID] && !written[r.ID]}
		if _, known := bindings[u]; !known && taken[at] {
			bindings[u] = free[r.Set]
			free[r.Set]++
		} else if !known {
			bindings[u], taken[at] = r.Binding, true
		}
		r.Binding = bindings[u]
	}
}
