package ir

import "slices"

// Equal reports whether two shaders with a common ancestor are still the same.
// It renumbers both.
func Equal(s, t *Shader) bool {
	s.Renumber()
	t.Renumber()
	if s.numValues != t.numValues || s.ScratchBytes != t.ScratchBytes || !slices.Equal(s.Constants, t.Constants) {
		return false
	}
	return slices.EqualFunc(s.Blocks, t.Blocks, func(a, b *Block) bool {
		v, w := a.First, b.First
		for v != nil && w != nil && sameInstruction(v, w) {
			v, w = v.next, w.next
		}
		return v == nil && w == nil && slices.EqualFunc(a.Succs, b.Succs, sameBlock) && a.LoopDepth == b.LoopDepth
	})
}

func sameBlock(a, b *Block) bool { return a.ID == b.ID }

func sameInstruction(v, w *Value) bool {
	return v.Op == w.Op && v.Type == w.Type && v.Exact == w.Exact && v.Attr == w.Attr &&
		slices.EqualFunc(v.Args, w.Args, func(a, b *Value) bool { return a.ID == b.ID }) && slices.EqualFunc(v.From, w.From, sameBlock)
}

// Pressure estimates the most words that are live at once, taking a value to
// live from its definition to its last use in program order, or to the end of
// a loop that it enters. Constants take no register.
func (s *Shader) Pressure() int {
	place, ends := make([]int, s.NumValues()), make([]int, len(s.Blocks))
	n := 0
	for _, b := range s.Blocks {
		for v := range b.Values() {
			place[v.ID] = n
			n++
		}
		ends[b.ID] = n
	}
	change := make([]int, n+1)
	for v := range s.Values() {
		if v.IsConst() || v.IsUndef() {
			continue
		}
		last := place[v.ID]
		for _, u := range v.Uses {
			last = max(last, place[u.User.ID])
			if u.User.Op == OpPhi {
				last = max(last, ends[u.Block().ID])
			}
			for loop := u.Block().Loop; loop != nil && !loop.Contains(v.Block); loop = loop.Before.Loop {
				last = max(last, ends[loop.Body.Last.ID])
			}
		}
		words := int(v.Type.Comps) * (int(v.Type.Bits)/64 + 1)
		change[place[v.ID]] += words
		change[last] -= words
	}
	live, peak := 0, 0
	for _, d := range change {
		live += d
		peak = max(peak, live)
	}
	return peak
}
