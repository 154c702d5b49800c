package rdna

import (
	"math"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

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
		s := spiller{Program: p, bank: k}
		for round := 1; s.chooseVictims(); round++ {
			s.settling = round >= maxSpillRounds
			s.detachPhis()
			computeLiveness(p, s.bornSpilled...)
		}
		s.rewriting = true
		for _, b := range p.blocks {
			b.instrs = s.walk(b)
		}
		slots := assignSlots(p, k, s.slots)
		if k == sgpr {
			p.Counts.SpillSGPRs, p.spillVGPRs = slots, (slots+p.WaveSize-1)/p.WaveSize
		} else {
			p.Counts.SpillVGPRs = slots
		}
		computeLiveness(p)
	}
}

type spiller struct {
	*Program
	bank  bank
	temps []spillState
	slots int
	// bornSpilled temps were phis, and have no definition any more.
	bornSpilled []temp
	changed     bool // a temp was spilled in this round
	// settling prefers the temps that are spilled already, so that the rounds end.
	settling bool

	// The state of a walk, which emits code only once the victims are settled.
	rewriting bool
	resident  []temp
	used      int
	later     []int // see findUses
	out       []*instr
}

type spillState struct {
	spilled bool
	slot    int
	// A pinned temp only carries a value to a phi, and must be in a register.
	pinned bool
	weight float64 // how often it would be stored and reloaded

	nextUse int
	name    temp // what holds it now, or 0
	place   int  // in resident
}

// Each round of choosing victims changes what the next finds in registers.
const maxSpillRounds = 3

const (
	liveOut = math.MaxInt - 1 // a next use in a later block
	never   = math.MaxInt
)

// chooseVictims walks every block without changing it, and reports whether it
// had to spill a temp that was not yet.
func (s *spiller) chooseVictims() bool {
	if s.changed = false; s.temps == nil {
		s.temps = make([]spillState, len(s.classes))
		for _, b := range s.blocks {
			weight := b.depth.weight()
			eachOperand(b, func(o *operand) { s.temps[o.temp].weight += weight })
		}
	}
	for _, b := range s.blocks {
		s.walk(b)
	}
	return s.changed
}

func eachOperand(b *block, visit func(*operand)) {
	for _, in := range b.instrs {
		for _, list := range [...][]operand{in.defs, in.args} {
			for i := range list {
				visit(&list[i])
			}
		}
	}
}

func (s *spiller) isSpilled(t temp) bool { return s.temps[t].spilled }
func (s *spiller) mine(o operand) bool   { return o.isTemp() && o.bank == s.bank }

// walk returns b's instructions with spills and reloads.
func (s *spiller) walk(b *block) []*instr {
	s.findUses(b)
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
		if s.visit(i, in); !s.rewriting {
			continue
		}
		s.out = append(s.out, in)
		for _, def := range in.defs {
			if s.mine(def) && s.isSpilled(def.temp) {
				stores = append(stores, s.transfer(opSpill, def.bare(), s.temps[def.temp].slot))
			}
		}
		if i >= ready || s.bank == sgpr {
			s.out, stores = append(s.out, stores...), stores[:0]
		}
	}
	for _, t := range s.resident {
		s.temps[t].name = 0
	}
	return s.out
}

// findUses sets each temp's next use for the start of b, and lists in later the
// use that follows each operand of b, with the first of them last.
func (s *spiller) findUses(b *block) {
	for _, t := range b.liveIn {
		s.temps[t].nextUse = never
	}
	eachOperand(b, func(o *operand) { s.temps[o.temp].nextUse = never })
	for _, t := range b.liveOut {
		if !s.isSpilled(t) {
			s.temps[t].nextUse = liveOut
		}
	}
	for i, in := range slices.Backward(b.instrs) {
		for _, o := range slices.Backward(in.args) {
			if state := &s.temps[o.temp]; s.mine(o) && !in.isPhi() {
				s.later, state.nextUse = append(s.later, state.nextUse), i
			}
		}
	}
}

// visit brings the operands of instruction i into registers, and makes room for
// its results.
func (s *spiller) visit(i int, in *instr) {
	args := in.args
	if in.isPhi() {
		args = nil
	}
	for _, o := range args {
		if s.mine(o) && s.temps[o.temp].name == 0 {
			s.evict(int(o.size), i)
			s.reload(o)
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
	for k, o := range args {
		if state := &s.temps[o.temp]; s.mine(o) {
			state.nextUse, s.later = s.later[len(s.later)-1], s.later[:len(s.later)-1]
			if s.rewriting {
				args[k].temp = state.name
			}
			s.dropIfDead(o.temp)
		}
	}
	s.evict(need, -1)
	for _, def := range in.defs {
		if s.mine(def) {
			s.admit(def.temp, def.temp)
			s.dropIfDead(def.temp)
		}
	}
}

func (s *spiller) reload(o operand) {
	name := o
	if s.rewriting {
		name = s.newTemp(o.class)
		s.out = append(s.out, s.transfer(opReload, name, s.temps[o.temp].slot))
	}
	s.admit(o.temp, name.temp)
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
	s.temps[t].name, s.temps[t].place = name, len(s.resident)
	s.resident, s.used = append(s.resident, t), s.used+int(s.classes[t].size)
}

func (s *spiller) drop(t temp) {
	last, place := s.resident[len(s.resident)-1], s.temps[t].place
	s.resident[place], s.temps[last].place = last, place
	s.resident, s.used, s.temps[t].name = s.resident[:len(s.resident)-1], s.used-int(s.classes[t].size), 0
}

func (s *spiller) dropIfDead(t temp) {
	if s.temps[t].nextUse == never {
		s.drop(t)
	}
}

// evict frees registers until need more fit, sparing the operands of one instruction.
func (s *spiller) evict(need, spared int) {
	for s.used+need > s.limit(s.bank) {
		var victim temp
		for _, t := range s.resident {
			if state := &s.temps[t]; state.nextUse != spared && !state.pinned && (victim == 0 || s.betterVictim(t, victim)) {
				victim = t
			}
		}
		if victim == 0 {
			panic(fault.Internal.Errorf("nothing left to spill"))
		}
		if state := &s.temps[victim]; !state.spilled {
			state.spilled, state.slot, s.changed = true, s.newSlot(), true
		}
		s.drop(victim)
	}
}

// betterVictim is a total order, so that a round which spills nothing new is
// repeated exactly by the rewrite.
func (s *spiller) betterVictim(t, than temp) bool {
	a, b := &s.temps[t], &s.temps[than]
	switch {
	case s.settling && a.spilled != b.spilled:
		return a.spilled
	case a.nextUse != b.nextUse:
		return a.nextUse > b.nextUse
	case a.weight != b.weight:
		return a.weight < b.weight
	}
	return t < than
}

func (s *spiller) newSlot() int {
	s.slots++
	return s.slots - 1
}
