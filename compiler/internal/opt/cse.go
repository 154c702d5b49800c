package opt

import (
	"math/bits"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// cse replaces an instruction with an equal one that dominates it.
// An input that two branches read is moved above both.
//
//	a = x + y; b = y + x; f(a, b)    becomes    a = x + y; f(a, a)
func cse(c *context) bool {
	// The table is open-addressed, and at most half full.
	size := 2 << bits.Len(uint(c.NumValues()))
	c.room = slices.Grow(c.room[:0], size)
	table := c.room[:size]
	clear(table)
	mask := uint64(len(table) - 1)
	progress := false
	for v := range c.Values() {
		if !reusable(v) {
			continue
		}
		// The first probe is near the youngest operand, and so near recent ones
		// in a table that is too large for the cache.
		hash := hashValue(v)
		i := (2*uint64(youngestOperand(v)) + hash>>29) & mask
		for ; table[i] != nil && !equalValues(table[i], v); hash++ {
			i = hash & mask
		}
		// In program order, an entry that does not dominate v is in a
		// construct that has ended, and can be forgotten.
		old := table[i]
		if old != nil && isLoadedOnce(old) && !old.Block.Dominates(v.Block) {
			hoist(old, ir.CommonDominator(old.Block, v.Block))
		}
		if old != nil && old.Block.Dominates(v.Block) {
			old.Exact = old.Exact || v.Exact
			v.Replace(old)
			progress = true
		} else {
			table[i] = v
		}
	}
	return progress
}

// isLoadedOnce reports whether v is an input that can go before any branch. Two reads of
// a variable in different branches are one read to whoever wrote them.
func isLoadedOnce(v *ir.Value) bool {
	return v.Op == ir.OpSysval || v.IsInput() && !slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return a.Op != ir.OpSysval })
}

// hoist moves such an input, and its weights, up to a block.
func hoist(v *ir.Value, to *ir.Block) {
	for _, a := range v.Args {
		hoist(a, to)
	}
	if !v.Block.Dominates(to) {
		v.MoveTo(to.End())
	}
}

// reusable reports whether v's result depends only on its operands. That holds
// for derivatives too: a dominating one has at least the same lanes active.
// Loop phis are left out, because their operands change after they are hashed.
func reusable(v *ir.Value) bool {
	if v.Op == ir.OpPhi {
		return !v.Block.IsLoopHeader()
	}
	return !v.HasEffect() && !v.ReadsMutable() && !v.Has(ir.Subgroup|ir.LaneState)
}

func youngestOperand(v *ir.Value) (id int32) {
	for _, a := range v.Args {
		id = max(id, a.ID)
	}
	return id
}

// hashValue returns 32 bits.
func hashValue(v *ir.Value) uint64 {
	const prime = 0x9e3779b97f4a7c15
	h := (uint64(v.Op)<<40 ^ uint64(v.Base)<<8 ^ uint64(v.Type.Bits)) + v.Imm*prime
	if v.Res != nil {
		h += uint64(v.Res.ID) << 48
	}
	// A sum, so that the order of the operands does not matter.
	for _, a := range v.Args {
		x := uint64(a.ID+1) * prime
		h += x ^ x>>29
	}
	return h * prime >> 32
}

func equalValues(v, w *ir.Value) bool {
	switch {
	case v.Op != w.Op || v.Type != w.Type || v.Attr != w.Attr:
		return false
	case v.Op == ir.OpPhi:
		for i, from := range v.From {
			if v.Block != w.Block || w.Source(from) != v.Args[i] {
				return false
			}
		}
		return true
	case v.Has(ir.Commutative) && v.Args[0] == w.Args[1] && v.Args[1] == w.Args[0]:
		return slices.Equal(v.Args[2:], w.Args[2:])
	}
	return slices.Equal(v.Args, w.Args)
}
