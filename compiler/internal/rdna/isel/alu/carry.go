package alu

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel/emit"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// This file selects the instructions that give or take a carry, which is how the
// optimiser leaves a sum of 64 bits:
//
//	low = iadd x0, y0
//	high = iadd (iadd x1, y1), (b2i (ult low, x0))

// carryOut has the instruction of a vector sum give its carry too.
func (s *Selector) carryOut(v *ir.Value) (mir.Operand, bool) {
	c, ok := emit.CarryOf(v)
	if !ok || c.Sum.Block != v.Block {
		return mir.Operand{}, false
	}
	in := s.Producer[c.Sum.ID]
	if in == nil || in.Op != isa.VAddNcU32 || in.UsesSDWA() {
		return mir.Operand{}, false
	}
	in.Op, in.Defs = isa.VAddCoU32, s.Several(in.Defs[0], s.NewTemp(s.MaskClass()))
	return in.Defs[1], true
}

// carryIn selects the sum or the difference of a word and a boolean.
func (s *Selector) carryIn(v *ir.Value) (mir.Operand, bool) {
	op := isa.VAddCoCiU32
	rest, bit, ok := emit.PlusBit(v)
	if v.Op == ir.OpISub && v.Args[1].Op == ir.OpB2I {
		op, rest, bit, ok = isa.VSubCoCiU32, v.Args[0], v.Args[1].Args[0], true
	}
	if !ok {
		return mir.Operand{}, false
	}
	x, y := s.Word(rest), mir.Word(0)
	if in := s.Producer[rest.ID]; rest.Op == v.Op && fusible(v, rest) && in != nil && len(in.Args) == 2 {
		x, y = s.Word(rest.Args[0]), s.Word(rest.Args[1])
	}
	if !s.InVGPRs[v.ID] {
		return s.scalarCarryIn(v, x, y, bit)
	}
	sum := s.VALU(op, x, y, s.Mask(bit))
	s.Last().Defs = s.Several(sum, s.NewTemp(s.MaskClass()))
	return sum, true
}

// scalarCarryIn does the lower sum again, for its SCC. Later readers take that result,
// so the first one usually goes.
func (s *Selector) scalarCarryIn(v *ir.Value, x, y mir.Operand, bit *ir.Value) (mir.Operand, bool) {
	c, ok := emit.CarryOf(bit)
	if !ok || v.Op != ir.OpIAdd || mir.IsLiteral(x, isa.B32) && mir.IsLiteral(y, isa.B32) {
		return mir.Operand{}, false
	}
	term, other := s.Word(c.Term), s.Word(c.Other())
	if term.InVGPR() || other.InVGPR() || x.InVGPR() || y.InVGPR() {
		return mir.Operand{}, false
	}
	low := s.SALU(isa.SAddU32, term, other)
	if c.Sum.Block == v.Block {
		s.Values[c.Sum.ID] = s.One(low)
	}
	return s.SALU(isa.SAddcU32, x, y), true
}
