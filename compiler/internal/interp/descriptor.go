package interp

import (
	"cmp"
	"maps"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A Use is one descriptor of a resource.
type Use struct {
	Resource *ir.Resource
	Index    uint32
}

// Descriptors lists those that the run used in any way, by the resource's ID and then
// by index. It leaves out an index that is past the end of its array.
func (r *Run) Descriptors() []Use {
	return slices.SortedFunc(maps.Keys(r.used), func(a, b Use) int {
		return cmp.Or(cmp.Compare(a.Resource.ID, b.Resource.ID), cmp.Compare(a.Index, b.Index))
	})
}

// descriptor returns the descriptor that operand i of v selects in a lane, and
// its tolerance.
func (w *wave) descriptor(v *ir.Value, i int, r *ir.Resource, lane int) (device.Descriptor, Tolerance) {
	count, index := cmp.Or(r.Count, ir.OpenArrayLength), w.arg(v, i).at(lane)
	use := Use{r, uint32(index.bits)}
	if use != w.lastUsed[i] && use.Index < count {
		w.used[use], w.lastUsed[i] = true, use
	}
	return device.Element(r, use.Index), indexTolerance(index, count)
}

// uniformity returns zero if v may use the descriptor indices that its lanes have.
func (w *wave) uniformity(v *ir.Value) (s Tolerance) {
	for i, r := range [...]*ir.Resource{v.Res, v.Sampler} {
		if r != nil && v.Access&ir.NonUniform == 0 {
			s = max(s, w.sameInAllLanes(w.arg(v, i)))
		}
	}
	if s != 0 {
		w.losePath(s)
	}
	return s
}
