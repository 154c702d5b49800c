package opt

import (
	"math"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// sink moves inputs, uniform loads, comparisons and other instructions whose
// operands hold no more registers than their result down to their first use,
// within the same loop. The scheduler lifts loads again as far as registers allow.
//
//	a = load_input; work; f(a)    becomes    work; a = load_input; f(a)
func sink(c *context) bool {
	values := slices.Collect(c.Values())
	// A value that has sunk takes the place of the one that it stands before.
	place := make([]int, c.NumValues())
	for i, v := range values {
		place[v.ID] = i
		if v.Has(ir.Terminator) {
			place[v.ID] = math.MaxInt
		}
	}
	progress := false
	for _, v := range slices.Backward(values) {
		if len(v.Uses) == 0 || !v.Speculatable() || !worthSinking(v) {
			continue
		}
		b := lateBlock(v)
		for b != v.Block && b.Loop != v.Block.Loop {
			b = b.Idom
		}
		at, first := b.End(), math.MaxInt
		for _, u := range v.Uses {
			if u.User.Block == b && u.User.Op != ir.OpPhi && place[u.User.ID] < first {
				at, first = ir.Before(u.User), place[u.User.ID]
			}
		}
		for prev := previous(at); prev != nil && prev != v && place[prev.ID] == first; prev = prev.Prev() {
			at = ir.Before(prev)
		}
		place[v.ID] = first
		if previous(at) != v {
			v.MoveTo(at)
			progress = true
		}
	}
	return progress
}

func previous(at ir.Cursor) *ir.Value {
	if at.Before == nil {
		return at.Block.Last
	}
	return at.Before.Prev()
}

func worthSinking(v *ir.Value) bool {
	switch v.Op {
	case ir.OpLoadPush, ir.OpLoadUniform, ir.OpLoadConstant, ir.OpLoadInput, ir.OpInterpolate, ir.OpLoadVertex, ir.OpSysval:
		return true
	}
	return isFree(v) && v.Op != ir.OpFSat || v.IsALU() && v.Type == ir.Bool && v.Args[0].Type != ir.Bool && variableOperands(v) < 2
}

func variableOperands(v *ir.Value) int {
	n := 0
	for _, a := range v.Args {
		if !a.IsConst() {
			n++
		}
	}
	return n
}
