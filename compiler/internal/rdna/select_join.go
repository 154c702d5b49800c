package rdna

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// A variable is scalar state that changes along the linear graph: a saved lane
// mask, or the value of a phi that lives in SGPRs. It indexes flow.variables,
// which holds the current value of each, and lasts until its construct ends.
// Joins turn variables into SSA.
type variable int

func (s *selector) newVariable(value operand) variable {
	s.variables = append(s.variables, value)
	return variable(len(s.variables) - 1)
}

// A join is a block where paths meet, while its edges are being collected.
type join struct {
	phis []phiPlan
	// variables is how many of them outlive the join.
	variables int
	// divergent says that lanes arrive at different times.
	divergent bool
	isHeader  bool   // a back edge is still to come
	fork      *block // of a divergent if: where the lanes part
	wave      []waveEdge
	lanes     []laneEdge
	block     *block
}

type waveEdge struct {
	from      *block
	variables []operand
}

type laneEdge struct {
	from    *block
	sources []operand // one for each phi in VGPRs
}

// A phiPlan says how an IR phi is built: as a phi of the logical graph if its
// class is in VGPRs, and otherwise from variables. A boolean has one for each
// component.
type phiPlan struct {
	phi   *ir.Value
	class class
	first variable
}

func (s *selector) here() waveEdge { return waveEdge{s.block, slices.Clone(s.variables)} }

// newJoin prepares for the phis of b.
func (s *selector) newJoin(b *ir.Block, divergent bool) *join {
	j := &join{variables: len(s.variables), divergent: divergent}
	for phi := range b.Phis() {
		plan := phiPlan{phi, class{vgpr, uint8(dwords(phi.Type))}, variable(len(s.variables))}
		switch {
		case phi.Type.Bits == 1:
			plan.class = s.maskClass()
			for range phi.Type.Comps {
				if s.newVariable(operand{class: plan.class}); divergent {
					s.variables[len(s.variables)-1] = s.maskOf(false)
				}
			}
		case !s.inVGPRs[phi.ID]:
			plan.class = class{sgpr, scalarSize(dwords(phi.Type))}
			s.newVariable(operand{class: plan.class})
		}
		j.phis = append(j.phis, plan)
	}
	return j
}

// lanesArrive ends the path of the active lanes, which leave an IR block for j.
func (s *selector) lanesArrive(j *join, from *ir.Block) {
	edge := laneEdge{from: s.lanes}
	for _, plan := range j.phis {
		src := s.values[plan.phi.Source(from).ID]
		switch {
		case plan.phi.Type.Bits == 1:
			for i, mask := range src {
				s.setMask(plan.first+variable(i), mask, j.divergent)
			}
		case plan.class.bank == vgpr:
			edge.sources = append(edge.sources, s.phiSource(plan.class, src))
		default:
			s.variables[plan.first] = s.phiSource(plan.class, src)
		}
	}
	j.lanes, s.lanes = append(j.lanes, edge), nil
}

func (s *selector) phiSource(c class, words []operand) operand {
	switch {
	case !slices.ContainsFunc(words, func(o operand) bool { return !o.isUndef() }):
		return operand{class: c}
	case len(words) > 1:
		return s.tuple(c.bank, words...)
	case c.bank == sgpr:
		return s.scalar(words[0])
	}
	return words[0]
}

// setMask gives a boolean phi its value. Where lanes arrive at different times,
// each arrives once, and adds its bit to a mask that started empty.
func (s *selector) setMask(v variable, mask operand, divergent bool) {
	switch old := s.variables[v]; {
	case mask.isUndef():
		if !divergent {
			s.variables[v] = s.maskOf(false)
		}
	case !divergent:
		s.variables[v] = mask
	case mask == s.maskOf(false):
	case old == s.maskOf(false):
		s.variables[v] = s.masks(isa.SAnd, mask, s.exec())
	case mask == s.maskOf(true):
		s.variables[v] = s.masks(isa.SOr, old, s.exec())
	default:
		s.variables[v] = s.masks(isa.SOr, old, s.masks(isa.SAnd, mask, s.exec()))
	}
}

// waveArrives ends the wave's path, if it has not ended, with an edge to j.
func (s *selector) waveArrives(j *join) {
	if s.block != nil {
		j.wave, s.block = append(j.wave, s.here()), nil
	}
}

// enter begins j's block, unless nothing reaches it.
func (s *selector) enter(j *join) {
	if s.lanes = nil; len(j.wave) == 0 {
		s.variables = s.variables[:j.variables]
		return
	}
	s.startBlock(nil, nil)
	j.block = s.block
	for _, e := range j.wave {
		link(e.from, s.block)
	}
	for _, e := range j.lanes {
		s.block.preds[vgpr], s.lanes = append(s.block.preds[vgpr], e.from), s.block
	}
	s.joinVariables(j)
	s.definePhis(j)
	s.variables = s.variables[:j.variables]
}

// joinVariables gives a phi to each variable that differs between j's edges. At
// a loop header, any may turn out to.
func (s *selector) joinVariables(j *join) {
	count := len(j.wave[0].variables)
	for _, e := range j.wave {
		count = min(count, len(e.variables))
	}
	s.variables = append(s.variables[:0], j.wave[0].variables[:count]...)
	if j.isHeader {
		j.variables = count
	}
	for v, first := range s.variables {
		if j.isHeader || slices.ContainsFunc(j.wave, func(e waveEdge) bool { return e.variables[v] != first }) {
			s.variables[v] = s.define(opLinearPhi, first.class)
			for _, e := range j.wave {
				s.last().args = append(s.last().args, e.variables[v])
			}
		}
	}
}

func (s *selector) definePhis(j *join) {
	joined, n := make([]operand, len(j.phis)), 0
	for i, plan := range j.phis {
		if joined[i].class = plan.class; plan.class.bank == sgpr {
			joined[i] = s.variables[plan.first]
			continue
		}
		joined[i] = s.define(opPhi, plan.class)
		for _, e := range j.lanes {
			s.last().args = append(s.last().args, e.sources[n])
		}
		n++
	}
	for i, plan := range j.phis {
		switch size := dwords(plan.phi.Type); {
		case plan.phi.Type.Bits == 1:
			s.values[plan.phi.ID] = s.several(s.variables[plan.first:][:size]...)
		case joined[i].isUndef():
			s.values[plan.phi.ID] = make([]operand, size)
		default:
			s.values[plan.phi.ID] = s.split(joined[i])[:size]
		}
	}
}

// closeLoop adds the back edge to a loop header, whose phis are one for each
// variable and then those in VGPRs.
func (s *selector) closeLoop(header *join) {
	back := header.lanes[1]
	link(s.block, header.block)
	header.block.preds[vgpr] = append(header.block.preds[vgpr], back.from)
	sources := append(s.variables[:header.variables:header.variables], back.sources...)
	for i, phi := range header.block.phis() {
		phi.args = append(phi.args, sources[i])
	}
	s.block = nil
}
