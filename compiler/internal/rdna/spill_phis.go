package rdna

import "slices"

// detachPhis leaves no phi that reads or defines a spilled temp. One that
// defines one becomes a store in each predecessor, and one that reads one gets
// a copy there instead.
func (s *spiller) detachPhis() {
	for _, b := range s.blocks {
		for _, phi := range slices.Clone(b.phis()) {
			if s.isSpilled(phi.defs[0].temp) {
				s.storeSources(b, phi)
			}
		}
	}
	for _, b := range s.blocks {
		for _, phi := range b.phis() {
			for i, o := range phi.args {
				if o.isTemp() && s.isSpilled(o.temp) {
					phi.args[i] = s.copyAtEnd(b.phiPreds(phi)[i], phi.defs[0].class, o)
				}
			}
		}
	}
}

func (s *spiller) copyAtEnd(b *block, c class, o operand) operand {
	copied := s.newTemp(c)
	b.instrs, s.temps = append(b.instrs, s.newInstr(opCopy, []operand{copied}, o)), append(s.temps, spillState{pinned: true})
	return copied
}

func (s *spiller) storeSources(b *block, phi *instr) {
	def := phi.defs[0].bare()
	b.instrs = slices.DeleteFunc(b.instrs, func(in *instr) bool { return in == phi })
	slot := s.temps[def.temp].slot
	// If another phi reads the temp on the back edge, its slot cannot be
	// overwritten there, and the sources go through a second one.
	if slices.ContainsFunc(b.phis(), func(other *instr) bool {
		return slices.ContainsFunc(other.args, func(o operand) bool { return o.temp == def.temp })
	}) {
		slot = s.newSlot()
		b.instrs = slices.Insert(b.instrs, len(b.phis()), s.transfer(opReload, def, slot))
	} else {
		s.bornSpilled = append(s.bornSpilled, def.temp)
	}
	for i, pred := range b.phiPreds(phi) {
		source := phi.args[i]
		if source.isUndef() {
			continue
		}
		if !s.mine(source) {
			source = s.copyAtEnd(pred, def.class, source)
		}
		pred.instrs = append(pred.instrs, s.transfer(opSpill, source, slot))
	}
}
