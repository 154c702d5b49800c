package interp

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// This file handles control that depends on an unknown value. Execution follows
// the value's bits, and whatever either path could have changed becomes unknown.

// An unsure is a set of lanes whose path is not certain, and why.
type unsure struct {
	lanes uint64
	slack Slack
}

func (u unsure) with(v unsure) unsure { return unsure{u.lanes | v.lanes, max(u.slack, v.slack)} }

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
	if e.flags |= v.Op.Info().Flags; v.NeedsQuad() {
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

// branchBlindly accounts for lanes that enter an if on an unknown condition. It
// returns those whose results are unknown after the if.
func (w *wave) branchBlindly(c *ir.Construct, u unsure) unsure {
	w.goAstray(u.slack)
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
		w.spoil(r, u)
	}
	if e.kills {
		w.killBlindly(u)
	}
	if leavesLoop {
		w.loop.unsure = w.loop.unsure.with(u)
		return unsure{}
	}
	return u
}

// blurResults makes unknown what a construct may have computed for some lanes.
func (w *wave) blurResults(c *ir.Construct, u unsure) {
	if u.lanes == 0 {
		return
	}
	e := w.program.effectsOf(c)
	for _, variable := range e.variables {
		elements := w.variable(variable)
		for i := range elements {
			elements[i].blur(u.lanes, u.slack)
		}
	}
	for _, v := range slices.AppendSeq(slices.Clip(e.outliving), c.After.Phis()) {
		for i := range int(v.Type.Comps) {
			w.register(v, i).blur(u.lanes, u.slack)
		}
	}
}

// killBlindly accounts for lanes that may or may not be discarded or demoted.
func (w *wave) killBlindly(u unsure) {
	if u.lanes == 0 {
		return
	}
	w.goAstray(u.slack)
	w.doubt.Fate |= u.lanes
	for _, r := range w.program.effectsOf(nil).written {
		w.spoil(r, u)
	}
}

// unsureOf returns the slack of a result that depends on some lanes being there.
func (w *wave) unsureOf(lanes uint64) Slack {
	if w.doubt.Fate&lanes != 0 {
		return Unspecified
	}
	return 0
}

// spoil accounts for lanes that may have stored anywhere in a region.
func (w *wave) spoil(r region, u unsure) {
	if r.space == ir.SpaceScratch || u.lanes&w.live == 0 {
		w.dropped[r] |= u.lanes
	} else {
		w.spoiled[r] = max(w.spoiled[r], u.slack)
	}
}
