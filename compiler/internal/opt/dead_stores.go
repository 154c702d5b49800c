package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// deadStores removes a store that a later one in the same block overwrites
// before anything can see it, and one to memory that nothing reads.
//
//	[p] = a; [p] = b    becomes    [p] = b
func deadStores(c *context) bool {
	progress := false
	var later []*ir.Value
	read := spacesRead(c)
	for _, b := range c.Blocks {
		later = later[:0]
		for v := range b.Backward() {
			switch {
			case !v.IsStore():
				if len(later) > 0 {
					later = slices.DeleteFunc(later, func(store *ir.Value) bool { return observes(v, store) })
				}
			case !read[v.Space()] && v.Access&ir.Volatile == 0:
				v.RemoveTree()
				progress = true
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

// spacesRead says which spaces anything may read. Only the shader itself can
// read its shared and scratch memory.
func spacesRead(c *context) (read [ir.SpaceGlobal + 1]bool) {
	read[ir.SpaceBuffer], read[ir.SpaceGlobal] = true, true
	if c.MayHave(ir.OpStoreShared) || c.MayHave(ir.OpStoreScratch) {
		for v := range c.Values() {
			read[v.Space()] = read[v.Space()] || v.Has(ir.Reads)
		}
	}
	return read
}
