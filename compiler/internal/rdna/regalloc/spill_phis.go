package regalloc

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// removeIdlePhis removes those that nothing reads, which selection leaves unless it is
// simplified. They count for no demand, yet all of a block's need registers at once.
func removeIdlePhis(p *mir.Program) {
	isIdle := func(in *mir.Instr) bool { return in.IsPhi() && in.Defs[0].Kill }
	hasIdle := func(b *mir.Block) bool { return slices.ContainsFunc(b.Phis(), isIdle) }
	for slices.ContainsFunc(p.Blocks, hasIdle) {
		for _, b := range p.Blocks {
			b.Instrs = slices.DeleteFunc(b.Instrs, isIdle)
		}
		mir.ComputeLiveness(p)
	}
}

// detachPhis leaves no phi that reads or defines a spilled temp. One that
// defines one becomes a store in each predecessor, and one that reads one gets
// a copy there instead.
func (s *spiller) detachPhis() {
	for _, b := range s.Blocks {
		for _, phi := range slices.Clone(b.Phis()) {
			if s.isSpilled(phi.Defs[0].Temp) {
				s.storeSources(b, phi)
			}
		}
	}
	for _, b := range s.Blocks {
		for _, phi := range b.Phis() {
			for i, o := range phi.Args {
				if o.IsTemp() && s.isSpilled(o.Temp) {
					phi.Args[i] = s.copyAtEnd(b.PhiPreds(phi)[i], phi.Defs[0].Class, o)
				}
			}
		}
	}
}

func (s *spiller) copyAtEnd(b *mir.Block, c mir.Class, o mir.Operand) mir.Operand {
	copied := s.NewTemp(c)
	b.Instrs, s.temps = append(b.Instrs, s.NewInstr(mir.OpCopy, []mir.Operand{copied}, o)), append(s.temps, spillState{pinned: true})
	return copied
}

func (s *spiller) storeSources(b *mir.Block, phi *mir.Instr) {
	def := phi.Defs[0].Bare()
	b.Instrs = slices.DeleteFunc(b.Instrs, func(in *mir.Instr) bool { return in == phi })
	slot := s.temps[def.Temp].slot
	// If another phi reads the temp on the back edge, its slot cannot be
	// overwritten there, and the sources go through a second one.
	if slices.ContainsFunc(b.Phis(), func(other *mir.Instr) bool {
		return slices.ContainsFunc(other.Args, func(o mir.Operand) bool { return o.Temp == def.Temp })
	}) {
		slot = s.newSlot()
		b.Instrs = slices.Insert(b.Instrs, len(b.Phis()), s.transfer(mir.OpReload, def, slot))
	} else {
		s.bornSpilled = append(s.bornSpilled, def.Temp)
	}
	for i, pred := range b.PhiPreds(phi) {
		source := phi.Args[i]
		if source.IsUndef() {
			continue
		}
		if !s.mine(source) {
			source = s.copyAtEnd(pred, def.Class, source)
		}
		pred.Instrs = append(pred.Instrs, s.transfer(mir.OpSpill, source, slot))
	}
}
