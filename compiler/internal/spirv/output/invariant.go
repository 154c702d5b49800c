package output

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// MarkInvariant makes exact whatever an Invariant output is computed from,
// including the conditions that decide which stores reach it.
func (w *Writer) MarkInvariant() {
	if !slices.ContainsFunc(w.all, func(o leaf) bool { return o.Has(spv.DecorationInvariant) }) {
		return
	}
	stores := make([][]*ir.Value, len(w.Shader.Variables))
	breaks := map[*ir.Construct][]*ir.Value{}
	for v := range w.Shader.Values() {
		switch v.Op {
		case ir.OpStoreVar:
			stores[v.Var.ID] = append(stores[v.Var.ID], v)
		case ir.OpBreak:
			breaks[v.Block.Loop] = append(breaks[v.Block.Loop], v)
		}
	}
	var work []*ir.Value
	addStores := func(variable *ir.Variable) {
		work, stores[variable.ID] = append(work, stores[variable.ID]...), nil
	}
	for _, o := range w.all {
		if o.Has(spv.DecorationInvariant) {
			addStores(o.copy.Variable)
		}
	}
	seen := make([]bool, w.Shader.NumValues())
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if seen[v.ID] {
			continue
		}
		seen[v.ID], v.Exact = true, v.IsALU()
		work = append(work, v.Args...)
		if v.Op == ir.OpLoadVar {
			addStores(v.Var)
		}
		for owner := v.Block.List.Owner; owner != nil; owner = owner.Before.List.Owner {
			if !owner.IsLoop {
				work = append(work, owner.Before.Last)
				break
			}
			work, breaks[owner] = append(work, breaks[owner]...), nil
		}
	}
}
