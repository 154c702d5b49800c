package interp

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// This file handles control that depends on an unknown value. Execution follows
// the value's bits, and whatever either path could have changed becomes unknown.

// taintedLanes are those whose path is not certain, and why.
type taintedLanes struct {
	lanes     uint64
	tolerance Tolerance
}

func (u taintedLanes) with(v taintedLanes) taintedLanes {
	return taintedLanes{u.lanes | v.lanes, max(u.tolerance, v.tolerance)}
}

// effects lists what some code can do.
type effects struct {
	flags     ir.Flags
	kills     bool
	breaks    bool // out of a loop around the code
	variables []*ir.Variable
	written   []region
	outliving []*ir.Value
}

// effectsOf returns the effects of a construct, or for nil of the whole shader.
func (p *Program) effectsOf(c *ir.Construct) *effects {
	if e := p.effects[c]; e != nil {
		return e
	}
	e, blocks := &effects{}, p.shader.Blocks
	if c != nil {
		blocks = p.shader.BlocksIn(c)
	}
	for _, b := range blocks {
		for v := range b.Values() {
			e.add(v)
			if p.outlives[v.ID] && c != nil && c.IsLoop {
				e.outliving = append(e.outliving, v)
			}
		}
		e.breaks = e.breaks || c != nil && b.Breaks() && b.Loop == c.Before.Loop
	}
	p.effects[c] = e
	return e
}

func (e *effects) add(v *ir.Value) {
	e.flags |= v.Op.Info().Flags
	if v.NeedsQuad() {
		e.flags |= ir.Quad
	}
	switch {
	case v.Op == ir.OpDiscardIf || v.Op == ir.OpDemoteIf:
		e.kills = true
	case v.Op == ir.OpStoreVar:
		if !slices.Contains(e.variables, v.Var) {
			e.variables = append(e.variables, v.Var)
		}
	case v.Has(ir.Writes):
		if !slices.Contains(e.written, regionOf(v)) {
			e.written = append(e.written, regionOf(v))
		}
	}
}

// branchOnUnknown accounts for lanes that enter an if on an unknown condition. It
// returns those whose results are unknown after the if.
func (w *wave) branchOnUnknown(c *ir.Construct, u taintedLanes) taintedLanes {
	w.losePath(u.tolerance)
	e := w.program.effectsOf(c)
	leavesLoop := e.breaks
	if leavesLoop {
		e = w.program.effectsOf(w.loop.Construct)
	}
	if e.flags&ir.Subgroup != 0 {
		u.lanes = w.running
	} else if e.flags&ir.Quad != 0 {
		u.lanes = wholeQuads(u.lanes)
	}
	for _, r := range e.written {
		w.clobber(r, u)
	}
	if e.kills {
		w.killOnUnknown(u)
	}
	if leavesLoop {
		w.loop.taintedLanes = w.loop.taintedLanes.with(u)
		return taintedLanes{}
	}
	return u
}

// taintResults makes unknown what a construct may have computed for some lanes.
func (w *wave) taintResults(c *ir.Construct, u taintedLanes) {
	if u.lanes == 0 {
		return
	}
	e := w.program.effectsOf(c)
	for _, variable := range e.variables {
		elements := w.variable(variable)
		for i := range elements {
			elements[i].taint(u.lanes, u.tolerance)
		}
	}
	for _, v := range slices.AppendSeq(slices.Clip(e.outliving), c.After.Phis()) {
		for i := range int(v.Type.Comps) {
			w.register(v, i).taint(u.lanes, u.tolerance)
		}
	}
}

// killOnUnknown accounts for lanes that may or may not be discarded or demoted.
func (w *wave) killOnUnknown(u taintedLanes) {
	if u.lanes == 0 {
		return
	}
	w.losePath(u.tolerance)
	w.uncertain.MaybeKilled |= u.lanes
	for _, r := range w.program.effectsOf(nil).written {
		w.clobber(r, u)
	}
}

// taintOf returns the tolerance of a result that depends on some lanes being there.
func (w *wave) taintOf(lanes uint64) Tolerance {
	if w.uncertain.MaybeKilled&lanes != 0 {
		return Unspecified
	}
	return 0
}

// clobber accounts for lanes that may have stored anywhere in a region.
func (w *wave) clobber(r region, u taintedLanes) {
	if r.space == ir.SpaceScratch || u.lanes&w.live == 0 {
		w.dropped[r] |= u.lanes
	} else {
		w.clobbered[r] = max(w.clobbered[r], u.tolerance)
		w.noteClobber(r, u.lanes&w.live)
	}
}
