package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// deadStores removes a store that a later one in the same block overwrites
// before anything can see it.
func deadStores(c *context) bool {
	progress := false
	var later []*ir.Value
	for _, b := range c.Blocks {
		later = later[:0]
		for v := range b.Backward() {
			switch {
			case !v.IsStore():
				if len(later) > 0 {
					later = slices.DeleteFunc(later, func(store *ir.Value) bool { return observes(v, store) })
				}
			case !isPlain(v):
				later = later[:0]
			case slices.ContainsFunc(later, func(store *ir.Value) bool { return covers(store, v) }):
				v.RemoveTree()
				progress = true
			case len(later) < maxTracked:
				later = append(later, v)
			}
		}
	}
	return progress
}

func covers(v, w *ir.Value) bool {
	d, known := distance(v, w)
	return known && d >= 0 && d+int64(w.AccessType().Bytes()) <= int64(v.AccessType().Bytes())
}
