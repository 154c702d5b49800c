package opt

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/ranges"
)

// vectorize merges loads of neighbouring components in one block into a load of
// up to four, at the place of the first, and stores likewise at the place of
// the last.
//
//	a = load [p]; b = load [p] base=4    becomes    (a, b) = load 32x2 [p]
//
// The hardware bounds each word of an access, but does not wrap its offsets. So in
// a robust buffer, [x] and [x+4] stay apart if x may be -4: the second is then in
// bounds. Elsewhere Vulkan lets it share the fate of an access so close.
func vectorize(c *context) bool { return vectorizeIf(c, func(ir.Type) bool { return true }) }

// vectorizeWords is vectorize for after lowerMemory, whose work it must not undo.
func vectorizeWords(c *context) bool {
	return vectorizeIf(c, func(t ir.Type) bool { return t.Bits == 32 })
}

func vectorizeIf(c *context, wanted func(ir.Type) bool) bool {
	progress, analysis := false, ranges.New(c.Shader)
	for _, b := range c.Blocks {
		for _, group := range accessGroups(b) {
			progress = wanted(group[0].AccessType()) && mergeGroup(c, analysis, group) || progress
		}
	}
	return progress
}

// A member is an access, and its place among those of its group.
type member struct {
	*ir.Value
	place int
}

// accessGroups finds the sets of accesses in b that differ only in their base,
// and that could all stand in the place of any one of them.
func accessGroups(b *ir.Block) (groups [][]member) {
	var open []int
	for v := range b.Values() {
		if v.Space() == ir.NoSpace && !v.Has(ir.Reads|ir.Writes|ir.Effect) {
			continue
		}
		joined := false
		open = slices.DeleteFunc(open, func(g int) bool {
			if !joined && fits(groups[g], v) {
				groups[g], joined = append(groups[g], member{v, len(groups[g])}), true
				return false
			}
			return separates(v, groups[g][0].Value)
		})
		if !joined && isPlain(v) {
			open, groups = append(open[max(len(open)-maxTracked, 0):], len(groups)), append(groups, []member{{v, 0}})
		}
	}
	return groups
}

func fits(group []member, v *ir.Value) bool {
	first := group[0].Value
	d, known := distance(first, v)
	if !known || v.Op != first.Op || v.Access != first.Access ||
		v.AccessType().Bits != first.AccessType().Bits || d%int64(v.AccessType().Bits/8) != 0 {
		return false
	}
	return v.IsLoad() || len(group) < maxTracked && !slices.ContainsFunc(group, func(m member) bool { return mayAlias(m.Value, v) })
}

// separates reports whether accesses like a cannot be moved past v.
func separates(v, a *ir.Value) bool {
	if a.IsLoad() && !a.ReadsMutable() {
		return false
	}
	_, related := distance(v, a)
	if a.IsStore() {
		return observes(v, a) || clobbers(v, a) || related
	}
	return clobbers(v, a) || related && v.Has(ir.Writes)
}

func mergeGroup(c *context, analysis *ranges.Analysis, group []member) bool {
	slices.SortStableFunc(group, func(a, b member) int { return cmp.Compare(a.Base, b.Base) })
	size := uint32(group[0].AccessType().Bits / 8)
	progress := false
	for len(group) > 1 {
		start, end, n := group[0].Base, group[0].Base, 0
		for ; n < len(group) && group[n].Base <= end; n++ {
			next := max(end, group[n].Base+group[n].AccessType().Bytes())
			if n > 0 && (next-start > min(4*size, 16) || isRobust(group[0].Value) && mayWrap(analysis.Int(group[0].Offset()), start, next)) {
				break
			}
			end = next
		}
		if n > 1 {
			merge(c, group[:n], int((end-start)/size))
			progress = true
		}
		group = group[n:]
	}
	return progress
}

// mayWrap reports whether the bytes from start to end, after an offset in some
// range, can lie on both sides of the greatest address.
func mayWrap(offset ranges.Int, start, end uint32) bool {
	block := min(offset.Zeros, 32)
	return offset.Max+uint64(end) > 1<<32 && uint64(start)>>block != uint64(end-1)>>block
}

// merge replaces accesses, sorted by base, with one of n components.
func merge(c *context, members []member, n int) {
	byPlace := func(a, b member) int { return a.place - b.place }
	lowest := members[0]
	if lowest.IsLoad() {
		first := slices.MinFunc(members, byPlace)
		wide := c.At(ir.Before(first.Value)).Emit(first.Op, first.Type.Vector(n), lowest.Attr, first.Args...)
		for _, m := range members {
			skip := (m.Base - wide.Base) / uint32(m.Type.Bits/8)
			m.Replace(pick(c.At(ir.Before(m.Value)), wide, int(skip), int(m.Type.Comps)))
		}
		return
	}
	last := slices.MaxFunc(members, byPlace)
	b := c.At(ir.Before(last.Value))
	var comps []*ir.Value
	for _, m := range members {
		comps = append(comps, b.Split(m.Data())...)
	}
	b.Emit(last.Op, ir.Void, lowest.Attr, withData(last.Value, b.Vec(comps...))...)
	for _, m := range members {
		m.Remove()
	}
}

// withData returns the operands of a store, with other data.
func withData(store, data *ir.Value) []*ir.Value {
	return append(slices.Clone(store.Args[:len(store.Args)-1]), data)
}
