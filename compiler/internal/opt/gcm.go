package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// gcm is global code motion, after Click (1995). An instruction that is not
// pinned can go anywhere in the dominator tree between the first block that its
// operands allow and the last that its uses allow. It moves only to leave a
// loop.
//
//	loop { t = sample(uv); f(t, i) }    becomes    t = sample(uv); loop { f(t, i) }
//
// With gcm=conservative, arithmetic may sink out of a loop but is not hoisted
// above one. Compute shaders often derive many buffer offsets from their IDs
// inside a loop, and keeping all those alive across it makes them spill.
func gcm(c *context, mode string) bool {
	if !slices.ContainsFunc(c.Blocks, (*ir.Block).IsLoopHeader) {
		return false
	}
	early := make([]*ir.Block, c.NumValues())
	for v := range c.Values() {
		early[v.ID] = v.Block
		if v.Speculatable() {
			early[v.ID] = c.Entry()
			for _, a := range v.Args {
				if early[a.ID].ID > early[v.ID].ID {
					early[v.ID] = early[a.ID]
				}
			}
		}
	}
	// Uses are placed before their operands, so what is hoisted into a block
	// goes in front of what was hoisted there before.
	hoistTo := make([]ir.Cursor, len(c.Blocks))
	for i, b := range c.Blocks {
		hoistTo[i] = b.End()
	}
	hoistAll := mode == "aggressive"
	progress := false
	for _, v := range slices.Backward(slices.Collect(c.Values())) {
		if v.Block.Loop == nil || !v.Speculatable() || len(v.Uses) == 0 {
			continue
		}
		switch b := chooseBlock(v, early[v.ID], hoistAll); {
		case b == v.Block:
			continue
		case b.ID < v.Block.ID:
			v.MoveTo(hoistTo[b.ID])
			hoistTo[b.ID] = ir.Before(v)
		default:
			v.MoveTo(b.Start())
		}
		progress = true
	}
	return progress
}

// chooseBlock walks from v's late block up to its early one.
func chooseBlock(v *ir.Value, early *ir.Block, hoistAll bool) *ir.Block {
	mayHoist := hoistAll || v.IsConst() || v.IsTextureRead()
	choice := lateBlock(v)
	for b := choice; ; b = b.Idom {
		if b.LoopDepth < choice.LoopDepth && (mayHoist || v.Block.Dominates(b)) ||
			b == v.Block && b.LoopDepth <= choice.LoopDepth {
			choice = b
		}
		if b == early || choice.Loop == nil && b.Dominates(v.Block) {
			return choice
		}
	}
}

// lateBlock returns the common dominator of v's uses.
func lateBlock(v *ir.Value) *ir.Block {
	var late *ir.Block
	for _, u := range v.Uses {
		switch b := u.Block(); {
		case late == nil || b.Dominates(late):
			late = b
		case !late.Dominates(b):
			late = ir.CommonDominator(late, b)
		}
	}
	return late
}
