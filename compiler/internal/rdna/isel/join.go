package isel

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel/emit"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// A variable is scalar state that changes along the linear graph: a saved lane
// mask, or the value of a phi that lives in SGPRs. It indexes flow.variables,
// which holds the current value of each, and lasts until its construct ends.
// Joins turn variables into SSA.
type variable int

func (s *selector) newVariable(value mir.Operand) variable {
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
	isHeader  bool       // a back edge is still to come
	fork      *mir.Block // of a divergent if: where the lanes part
	wave      []waveEdge
	lanes     []laneEdge
	block     *mir.Block
}

type waveEdge struct {
	from      *mir.Block
	variables []mir.Operand
}

type laneEdge struct {
	from    *mir.Block
	sources []mir.Operand // one for each phi in VGPRs
}

// A phiPlan says how an IR phi is built: as a phi of the logical graph if its
// class is in VGPRs, and otherwise from variables. A boolean has one for each
// component.
type phiPlan struct {
	phi   *ir.Value
	class mir.Class
	first variable
}

func (s *selector) here() waveEdge { return waveEdge{s.Block, slices.Clone(s.variables)} }

// newJoin prepares for the phis of b.
func (s *selector) newJoin(b *ir.Block, divergent bool) *join {
	j := &join{variables: len(s.variables), divergent: divergent}
	for phi := range b.Phis() {
		plan := phiPlan{phi, mir.VGPR.Class(emit.Dwords(phi.Type)), variable(len(s.variables))}
		switch {
		case phi.Type.Bits == 1:
			plan.class = s.MaskClass()
			for range phi.Type.Comps {
				s.newVariable(mir.Operand{Class: plan.class})
				if divergent {
					s.variables[len(s.variables)-1] = s.MaskOf(false)
				}
			}
		case !s.InVGPRs[phi.ID]:
			plan.class = mir.Class{Bank: mir.SGPR, Size: emit.ScalarSize(emit.Dwords(phi.Type))}
			s.newVariable(mir.Operand{Class: plan.class})
		}
		j.phis = append(j.phis, plan)
	}
	return j
}

// lanesArrive ends the path of the active lanes, which leave an IR block for j.
func (s *selector) lanesArrive(j *join, from *ir.Block) {
	edge := laneEdge{from: s.lanes}
	for _, plan := range j.phis {
		src := s.Values[plan.phi.Source(from).ID]
		switch {
		case plan.phi.Type.Bits == 1:
			for i, mask := range src {
				s.setMask(plan.first+variable(i), mask, j.divergent)
			}
		case plan.class.Bank == mir.VGPR:
			edge.sources = append(edge.sources, s.phiSource(plan.class, src))
		default:
			s.variables[plan.first] = s.phiSource(plan.class, src)
		}
	}
	j.lanes, s.lanes = append(j.lanes, edge), nil
}

func (s *selector) phiSource(c mir.Class, words []mir.Operand) mir.Operand {
	switch {
	case !slices.ContainsFunc(words, func(o mir.Operand) bool { return !o.IsUndef() }):
		return mir.Operand{Class: c}
	case len(words) > 1:
		return s.Tuple(c.Bank, words...)
	case c.Bank == mir.SGPR:
		return s.Scalar(words[0])
	}
	return words[0]
}

// setMask gives a boolean phi its value. Where lanes arrive at different times,
// each arrives once, and adds its bit to a mask that started empty.
func (s *selector) setMask(v variable, mask mir.Operand, divergent bool) {
	switch old := s.variables[v]; {
	case mask.IsUndef():
		if !divergent {
			s.variables[v] = s.MaskOf(false)
		}
	case !divergent:
		s.variables[v] = mask
	case mask == s.MaskOf(false):
	case old == s.MaskOf(false):
		s.variables[v] = s.Masks(isa.SAnd, mask, s.Exec())
	case mask == s.MaskOf(true):
		s.variables[v] = s.Masks(isa.SOr, old, s.Exec())
	default:
		s.variables[v] = s.Masks(isa.SOr, old, s.Masks(isa.SAnd, mask, s.Exec()))
	}
}

// waveArrives ends the wave's path, if it has not ended, with an edge to j.
func (s *selector) waveArrives(j *join) {
	if s.Block != nil {
		s.Block.End = s.Origin
		j.wave, s.Block = append(j.wave, s.here()), nil
	}
}

// enter begins j's block, unless nothing reaches it.
func (s *selector) enter(j *join) {
	s.lanes = nil
	if len(j.wave) == 0 {
		s.variables = s.variables[:j.variables]
		return
	}
	s.startBlock(nil, nil)
	j.block = s.Block
	for _, e := range j.wave {
		link(e.from, s.Block)
	}
	for _, e := range j.lanes {
		s.Block.Preds[mir.VGPR], s.lanes = append(s.Block.Preds[mir.VGPR], e.from), s.Block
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
			s.variables[v] = s.Define(mir.OpLinearPhi, first.Class)
			for _, e := range j.wave {
				s.Last().Args = append(s.Last().Args, e.variables[v])
			}
		}
	}
}

func (s *selector) definePhis(j *join) {
	joined, n := make([]mir.Operand, len(j.phis)), 0
	for i, plan := range j.phis {
		joined[i].Class = plan.class
		if plan.class.Bank == mir.SGPR {
			joined[i] = s.variables[plan.first]
			continue
		}
		joined[i] = s.Define(mir.OpPhi, plan.class)
		for _, e := range j.lanes {
			s.Last().Args = append(s.Last().Args, e.sources[n])
		}
		n++
	}
	for i, plan := range j.phis {
		switch size := emit.Dwords(plan.phi.Type); {
		case plan.phi.Type.Bits == 1:
			s.Values[plan.phi.ID] = s.Several(s.variables[plan.first:][:size]...)
		case joined[i].IsUndef():
			s.Values[plan.phi.ID] = make([]mir.Operand, size)
		default:
			s.Values[plan.phi.ID] = s.Split(joined[i])[:size]
		}
		s.NameTemps(plan.phi, s.Values[plan.phi.ID])
	}
}

// closeLoop adds the back edge to a loop header, whose phis are one for each
// variable and then those in VGPRs.
func (s *selector) closeLoop(header *join) {
	back := header.lanes[1]
	link(s.Block, header.block)
	header.block.Preds[mir.VGPR] = append(header.block.Preds[mir.VGPR], back.from)
	sources := append(s.variables[:header.variables:header.variables], back.sources...)
	for i, phi := range header.block.Phis() {
		phi.Args = append(phi.Args, sources[i])
	}
	s.Block.End = s.Origin
	s.Block = nil
}
