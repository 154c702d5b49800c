// Package reduce makes a shader smaller while it keeps some property.
package reduce

import (
	"context"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// An edit simplifies one value, and reports whether it could.
type edit func(s *ir.Shader, v *ir.Value) bool

// Shader returns one that is as small as it can find before ctx ends, and for which fails still
// holds. s is not changed. Candidates are valid IR, but may loop for ever or
// depend on undefined values, so fails must reject those. It may consume them.
func Shader(ctx context.Context, s *ir.Shader, fails func(*ir.Shader) bool) *ir.Shader {
	for size := -1; size != s.Size(); {
		size = s.Size()
		for span := size; span > 0; span /= 2 {
			s = reduceWith(ctx, s, fails, erase, span)
		}
		for _, e := range []edit{removeLoop, keepSide(0), keepSide(1), forward(0), forward(1)} {
			s = reduceWith(ctx, s, fails, e, 1)
		}
	}
	return s
}

// reduceWith tries an edit on each run of span values, from the last to the first.
func reduceWith(ctx context.Context, s *ir.Shader, fails func(*ir.Shader) bool, e edit, span int) *ir.Shader {
	for end := s.Size(); end > 0 && ctx.Err() == nil; end = min(end-span, s.Size()) {
		candidate, changed := s.Clone(), false
		for _, v := range slices.Collect(candidate.Values())[max(end-span, 0):end] {
			changed = e(candidate, v) || changed
		}
		if !changed {
			continue
		}
		candidate.UpdateCFG()
		removeDead(candidate)
		if candidate.Validate() == nil && fails(candidate.Clone()) {
			s = candidate
		}
	}
	return s
}

func removeDead(s *ir.Shader) {
	loaded := make([]bool, len(s.Variables))
	for v := range s.Values() {
		if v.Op == ir.OpLoadVar && len(v.Uses) > 0 {
			loaded[v.Var.ID] = true
		}
	}
	for _, v := range slices.Collect(s.Values()) {
		if v.Block != nil && (len(v.Uses) == 0 && !v.HasEffect() || v.Op == ir.OpStoreVar && !loaded[v.Var.ID]) {
			v.RemoveTree()
		}
	}
}

// erase removes an instruction, and gives its users zero.
func erase(s *ir.Shader, v *ir.Value) bool {
	if v.Has(ir.Terminator) || v.IsConst() || v.IsVec() {
		return false
	}
	if len(v.Uses) > 0 {
		v.ReplaceUses(s.At(s.Entry().Start()).Const(v.Type, 0))
	}
	v.Remove()
	return true
}

// forward replaces an ALU operation with an operand.
func forward(i int) edit {
	return func(_ *ir.Shader, v *ir.Value) bool {
		if !v.IsALU() || i >= len(v.Args) || v.Args[i].Type != v.Type {
			return false
		}
		v.Replace(v.Args[i])
		return true
	}
}

// empty erases the instructions in a list, which is about to be dropped.
func empty(s *ir.Shader, l *ir.List) {
	for b := range l.Blocks() {
		for v := range b.Values() {
			if len(v.Uses) > 0 {
				v.ReplaceUses(s.At(s.Entry().Start()).Const(v.Type, 0))
			}
		}
	}
}

// keepSide replaces an if with one of its sides.
func keepSide(side int) edit {
	return func(s *ir.Shader, v *ir.Value) bool {
		if v.Op != ir.OpBranch {
			return false
		}
		c := v.Block.Next
		if c.After.HasPhis() || !c.Lists()[side].FallsThrough() {
			return false
		}
		empty(s, c.Lists()[1-side])
		c.Inline(c.Lists()[side])
		return true
	}
}

// removeLoop removes the loop that a break leaves.
func removeLoop(s *ir.Shader, v *ir.Value) bool {
	if v.Op != ir.OpBreak || v.Block.Loop.After.HasPhis() {
		return false
	}
	loop := v.Block.Loop
	empty(s, &loop.Body)
	loop.Remove()
	return true
}
