package rdna

import (
	"math"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// spareSGPR is never allocated, so that lowering always has a register.
const spareSGPR isa.Reg = 105

// limit returns the most registers of a bank that may be live at once. SGPRs
// need slack for alignment.
func (p *Program) limit(k bank) int {
	if k == sgpr {
		return int(spareSGPR) - 3
	}
	return p.chip.VGPRs - p.SharedVGPRs - p.laneTemps - p.spillVGPRs
}

// spill brings the demand for each bank under its limit. SGPRs spill into the
// lanes of linear VGPRs, and VGPRs into scratch memory.
//
// A spilled temp is stored once, after its definition. It is in no register at
// the start of a block, and is reloaded at its first use there. Within a block,
// the value whose next use is furthest away gives up its register (Belady).
func spill(p *Program) {
	for _, k := range banks {
		if p.peakDemand()[k] <= p.limit(k) {
			continue
		}
		s := spiller{Program: p, bank: k, slotOf: map[temp]int{}, pinned: map[temp]bool{}}
		for s.chooseVictims() {
			s.detachPhis()
			computeLiveness(p, s.bornSpilled...)
		}
		for _, b := range p.blocks {
			b.instrs = s.walk(b)
		}
		slots := assignSlots(p, k, s.slots)
		if k == sgpr {
			p.Stats.SpillSGPRs, p.spillVGPRs = slots, (slots+p.WaveSize-1)/p.WaveSize
		} else {
			p.Stats.SpillVGPRs = slots
		}
		computeLiveness(p)
	}
}

type spiller struct {
	*Program
	bank   bank
	slotOf map[temp]int // of the spilled temps
	slots  int
	// bornSpilled temps were phis, and have no definition any more.
	bornSpilled []temp
	// pinned temps only carry a value to a phi, and must be in registers.
	pinned  map[temp]bool
	weight  []float64 // by temp: how often it would be stored and reloaded
	changed bool

	// The state of a walk.
	resident []temp
	used     int
	nextUse  []int  // by temp
	name     []temp // by temp: what holds it now, or 0
	out      []*instr
}

const (
	liveOut = math.MaxInt - 1 // a next use in a later block
	never   = math.MaxInt
)

// chooseVictims walks every block without changing it, and reports whether it
// had to spill a temp that was not yet.
func (s *spiller) chooseVictims() bool {
	s.changed, s.weight = false, make([]float64, len(s.classes))
	s.nextUse, s.name = make([]int, len(s.classes)), make([]temp, len(s.classes))
	for _, b := range s.blocks {
		for _, in := range b.instrs {
			for _, o := range slices.Concat(in.defs, in.args) {
				s.weight[o.temp] += b.depth.weight()
			}
		}
	}
	temps := len(s.classes)
	for _, b := range s.blocks {
		s.walk(b)
		s.classes = s.classes[:temps]
	}
	return s.changed
}

func (s *spiller) isSpilled(t temp) bool { _, ok := s.slotOf[t]; return ok }
func (s *spiller) mine(o operand) bool   { return o.isTemp() && o.bank == s.bank }

// walk returns b's instructions with spills and reloads.
func (s *spiller) walk(b *block) []*instr {
	later := s.findUses(b)
	s.resident, s.used, s.out = s.resident[:0], 0, nil
	for _, t := range b.liveIn {
		if s.classes[t].bank == s.bank && !s.isSpilled(t) {
			s.admit(t, t)
		}
	}
	s.evict(0, -1)
	// What is defined before the block has its lanes is stored after that.
	ready := slices.IndexFunc(b.instrs, func(in *instr) bool { return in.has(flagResume) })
	var stores []*instr
	for i, in := range b.instrs {
		in, later = s.visit(i, in, later)
		s.out = append(s.out, in)
		for _, def := range in.defs {
			if s.mine(def) && s.isSpilled(def.temp) {
				stores = append(stores, s.transfer(opSpill, def.bare(), s.slotOf[def.temp]))
			}
		}
		if i >= ready || s.bank == sgpr {
			s.out, stores = append(s.out, stores...), stores[:0]
		}
	}
	for _, t := range s.resident {
		s.name[t] = 0
	}
	return s.out
}

// findUses sets nextUse for the start of b, and returns the use that follows
// each operand and result of b, with the first of them last.
func (s *spiller) findUses(b *block) (later []int) {
	for _, t := range b.liveIn {
		s.nextUse[t] = never
	}
	for _, in := range b.instrs {
		for _, o := range slices.Concat(in.defs, in.args) {
			s.nextUse[o.temp] = never
		}
	}
	for _, t := range b.liveOut {
		if !s.isSpilled(t) {
			s.nextUse[t] = liveOut
		}
	}
	for i, in := range slices.Backward(b.instrs) {
		for _, o := range slices.Backward(in.args) {
			if s.mine(o) && !in.isPhi() {
				later, s.nextUse[o.temp] = append(later, s.nextUse[o.temp]), i
			}
		}
	}
	return later
}

// visit makes room for instruction i, and returns it with its operands' names.
func (s *spiller) visit(i int, in *instr, later []int) (*instr, []int) {
	renamed := *in
	if !in.isPhi() {
		renamed.args = slices.Clone(in.args)
		for k, o := range in.args {
			if !s.mine(o) {
				continue
			}
			if s.name[o.temp] == 0 {
				s.evict(int(o.size), i)
				reloaded := s.newTemp(o.class)
				s.out = append(s.out, s.transfer(opReload, reloaded, s.slotOf[o.temp]))
				s.admit(o.temp, reloaded.temp)
			}
			renamed.args[k].temp = s.name[o.temp]
		}
	}
	need := 0
	for _, def := range in.defs {
		if s.mine(def) {
			need += int(def.size)
		}
	}
	if in.has(flagEarlyDefs | flagNoHelpers) {
		s.evict(need, i)
	}
	for _, o := range in.args {
		if s.mine(o) && !in.isPhi() {
			s.nextUse[o.temp], later = later[len(later)-1], later[:len(later)-1]
		}
	}
	s.dropDead()
	s.evict(need, -1)
	for _, def := range in.defs {
		if s.mine(def) {
			s.admit(def.temp, def.temp)
		}
	}
	s.dropDead()
	return &renamed, later
}

func (s *spiller) transfer(op *isa.Op, value operand, slot int) *instr {
	in := s.newInstr(op, nil, value)
	if op == opReload {
		in.defs, in.args = in.args, nil
	}
	in.imm, in.flags = int32(slot), flagEffect
	return in
}

func (s *spiller) admit(t, name temp) {
	s.resident, s.name[t] = append(s.resident, t), name
	s.used += int(s.classes[t].size)
}

func (s *spiller) drop(i int) {
	t := s.resident[i]
	s.resident, s.name[t] = slices.Delete(s.resident, i, i+1), 0
	s.used -= int(s.classes[t].size)
}

func (s *spiller) dropDead() {
	for i := len(s.resident) - 1; i >= 0; i-- {
		if s.nextUse[s.resident[i]] == never {
			s.drop(i)
		}
	}
}

// evict frees registers until need more fit, sparing the operands of one instruction.
func (s *spiller) evict(need, spared int) {
	for s.used+need > s.limit(s.bank) {
		victim := -1
		for i, t := range s.resident {
			if s.nextUse[t] != spared && (victim < 0 || s.betterVictim(t, s.resident[victim])) && !s.pinned[t] {
				victim = i
			}
		}
		if victim < 0 {
			panic(fault.Internal.Errorf("nothing left to spill"))
		}
		if t := s.resident[victim]; !s.isSpilled(t) {
			s.slotOf[t], s.changed = s.newSlot(), true
		}
		s.drop(victim)
	}
}

func (s *spiller) betterVictim(t, than temp) bool {
	if s.nextUse[t] != s.nextUse[than] {
		return s.nextUse[t] > s.nextUse[than]
	}
	return s.weight[t] < s.weight[than]
}

func (s *spiller) newSlot() int {
	s.slots++
	return s.slots - 1
}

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
	b.instrs, s.pinned[copied.temp] = append(b.instrs, s.newInstr(opCopy, []operand{copied}, o)), true
	return copied
}

func (s *spiller) storeSources(b *block, phi *instr) {
	def := phi.defs[0].bare()
	b.instrs = slices.DeleteFunc(b.instrs, func(in *instr) bool { return in == phi })
	slot := s.slotOf[def.temp]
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
