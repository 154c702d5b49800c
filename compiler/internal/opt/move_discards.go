package opt

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// moveDiscards moves discards and demotes, with what their conditions need, to
// the top of a fragment shader, so that a wave with no lanes left ends early.
//
//	work; discard_if x < y    becomes    discard_if x < y; work
//
// A lane must not go before it has done something that others can see. With
// discard=across-subgroups the pass forgets that subgroup operations are such
// things, as Mesa's once did, and miscompiles.
func moveDiscards(c *context, mode string) bool {
	if c.Stage != ir.Fragment {
		return false
	}
	m := discardMover{chosen: make([]bool, c.NumValues())}
	m.scan(c.Shader, mode == "stop-at-subgroups")
	progress := false
	top := c.Entry().Start()
	for _, v := range m.order {
		if top.Before == v {
			top = ir.After(v)
		} else {
			v.MoveTo(top)
			progress = true
		}
	}
	return progress
}

type discardMover struct {
	chosen []bool
	order  []*ir.Value // what moves, operands first
}

func (m *discardMover) scan(s *ir.Shader, careful bool) {
	quadsNeeded := false
	for v := range s.Values() {
		switch {
		case v.Has(ir.Visible|ir.LaneState) || v.Op == ir.OpBarrier:
			return
		case v.Has(ir.Subgroup) || v.Op == ir.OpQuadSwizzle:
			if careful && v.Has(ir.Subgroup) {
				return
			}
			quadsNeeded = quadsNeeded || careful
		case v.NeedsQuad():
			quadsNeeded = true
		case v.Op == ir.OpDiscardIf && quadsNeeded:
			// A demoted lane still feeds its quad, but a discarded one does not.
			if careful {
				return
			}
		case v.IsKill() && v.Block.AtTopLevel():
			m.try(v)
		}
	}
}

// try chooses a discard or demote and all that it needs, or nothing.
func (m *discardMover) try(kill *ir.Value) {
	mark := len(m.order)
	if !m.choose(kill) {
		for _, v := range m.order[mark:] {
			m.chosen[v.ID] = false
		}
		m.order = m.order[:mark]
	}
}

func (m *discardMover) choose(v *ir.Value) bool {
	if m.chosen[v.ID] {
		return true
	}
	if v.Op == ir.OpPhi || v.ReadsMutable() || v.Access&ir.Volatile != 0 || v.Pinned() && !v.Block.AtTopLevel() {
		return false
	}
	for _, a := range v.Args {
		if !m.choose(a) {
			return false
		}
	}
	m.chosen[v.ID], m.order = true, append(m.order, v)
	return true
}
