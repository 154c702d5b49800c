package regalloc

import (
	"math"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// Spill brings the demand for each bank under its limit. SGPRs spill into the
// lanes of linear VGPRs, and VGPRs into scratch memory.
//
// A spilled temp is stored once, after its definition. It is in no register at
// the start of a block, and is reloaded at its first use there. Within a block,
// the value whose next use is furthest away gives up its register (Belady).
func Spill(p *mir.Program) {
	removeIdlePhis(p)
	peak := p.PeakDemand()
	p.Peak = p.NotePressure()
	for _, k := range mir.Banks {
		if peak[k] <= p.Limit(k) {
			continue
		}
		s := spiller{Program: p, bank: k}
		for round := 1; s.chooseVictims(); round++ {
			s.settling = round >= maxSpillRounds
			s.detachPhis()
			mir.ComputeLiveness(p, s.bornSpilled...)
		}
		s.rewriting = true
		for _, b := range p.Blocks {
			b.Instrs = s.walk(b)
		}
		slots := assignSlots(p, k, s.slots)
		if k == mir.SGPR {
			p.Counts.SpillSGPRs, p.SpillVGPRs = slots, (slots+p.WaveSize-1)/p.WaveSize
		} else {
			p.Counts.SpillVGPRs = slots
		}
		mir.ComputeLiveness(p)
		peak = p.PeakDemand()
	}
}

type spiller struct {
	*mir.Program
	bank  mir.Bank
	temps []spillState
	slots int
	// bornSpilled temps were phis, and have no definition any more.
	bornSpilled []mir.Temp
	changed     bool // a temp was spilled in this round
	// settling prefers the temps that are spilled already, so that the rounds end.
	settling bool

	// The state of a walk, which emits code only once the victims are settled.
	rewriting bool
	resident  []mir.Temp
	used      int
	later     []int // see findUses
	out       []*mir.Instr
}

type spillState struct {
	spilled bool
	slot    int
	// A pinned temp only carries a value to a phi, and must be in a register.
	pinned bool
	weight float64 // how often it would be stored and reloaded

	nextUse int
	name    mir.Temp // what holds it now, or 0
	place   int      // in resident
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
	s.changed = false
	if s.temps == nil {
		s.temps = make([]spillState, len(s.Classes))
		for _, b := range s.Blocks {
			weight := b.Depth.Weight()
			eachOperand(b, func(o *mir.Operand) { s.temps[o.Temp].weight += weight })
		}
	}
	for _, b := range s.Blocks {
		s.walk(b)
	}
	return s.changed
}

func eachOperand(b *mir.Block, visit func(*mir.Operand)) {
	for _, in := range b.Instrs {
		for _, list := range [...][]mir.Operand{in.Defs, in.Args} {
			for i := range list {
				visit(&list[i])
			}
		}
	}
}

func (s *spiller) isSpilled(t mir.Temp) bool { return s.temps[t].spilled }
func (s *spiller) mine(o mir.Operand) bool   { return o.IsTemp() && o.Bank == s.bank }

// walk returns b's instructions with spills and reloads.
func (s *spiller) walk(b *mir.Block) []*mir.Instr {
	s.findUses(b)
	s.resident, s.used, s.out = s.resident[:0], 0, nil
	for _, t := range b.LiveIn {
		if s.Classes[t].Bank == s.bank && !s.isSpilled(t) {
			s.admit(t, t)
		}
	}
	s.evict(0, -1)
	// What is defined before the block has its lanes is stored after that.
	ready := slices.IndexFunc(b.Instrs, func(in *mir.Instr) bool { return in.Has(mir.FlagResume) })
	var stores []*mir.Instr
	for i, in := range b.Instrs {
		s.Origin = in.Origin
		s.visit(i, in)
		if !s.rewriting {
			continue
		}
		s.out = append(s.out, in)
		for _, def := range in.Defs {
			if s.mine(def) && s.isSpilled(def.Temp) {
				stores = append(stores, s.transfer(mir.OpSpill, def.Bare(), s.temps[def.Temp].slot))
			}
		}
		if i >= ready || s.bank == mir.SGPR {
			s.out, stores = append(s.out, stores...), stores[:0]
		}
	}
	for _, t := range s.resident {
		s.temps[t].name = 0
	}
	s.Origin = mir.Origin{}
	return s.out
}

// findUses sets each temp's next use for the start of b, and lists in later the
// use that follows each operand of b, with the first of them last.
func (s *spiller) findUses(b *mir.Block) {
	for _, t := range b.LiveIn {
		s.temps[t].nextUse = never
	}
	eachOperand(b, func(o *mir.Operand) { s.temps[o.Temp].nextUse = never })
	for _, t := range b.LiveOut {
		if !s.isSpilled(t) {
			s.temps[t].nextUse = liveOut
		}
	}
	for i, in := range slices.Backward(b.Instrs) {
		for _, o := range slices.Backward(in.Args) {
			if state := &s.temps[o.Temp]; s.mine(o) && !in.IsPhi() {
				s.later, state.nextUse = append(s.later, state.nextUse), i
			}
		}
	}
}

// visit brings the operands of instruction i into registers, and makes room for
// its results.
func (s *spiller) visit(i int, in *mir.Instr) {
	args := in.Args
	if in.IsPhi() {
		args = nil
	}
	for _, o := range args {
		if s.mine(o) && s.temps[o.Temp].name == 0 {
			s.evict(int(o.Size), i)
			s.reload(o)
		}
	}
	need := 0
	for _, def := range in.Defs {
		if s.mine(def) {
			need += int(def.Size)
		}
	}
	if in.Has(mir.FlagEarlyDefs | mir.FlagNoHelpers) {
		s.evict(need, i)
	}
	for k, o := range args {
		if state := &s.temps[o.Temp]; s.mine(o) {
			state.nextUse, s.later = s.later[len(s.later)-1], s.later[:len(s.later)-1]
			if s.rewriting {
				args[k].Temp = state.name
			}
			s.dropIfDead(o.Temp)
		}
	}
	s.evict(need, -1)
	for _, def := range in.Defs {
		if s.mine(def) {
			s.admit(def.Temp, def.Temp)
			s.dropIfDead(def.Temp)
		}
	}
}

func (s *spiller) reload(o mir.Operand) {
	name := o
	if s.rewriting {
		name = s.NewTemp(o.Class)
		s.out = append(s.out, s.transfer(mir.OpReload, name, s.temps[o.Temp].slot))
	}
	s.admit(o.Temp, name.Temp)
}

func (s *spiller) transfer(op *isa.Op, value mir.Operand, slot int) *mir.Instr {
	in := s.NewInstr(op, nil, value)
	if op == mir.OpReload {
		in.Defs, in.Args = in.Args, nil
	}
	in.Imm, in.Flags = int32(slot), mir.FlagEffect
	return in
}

func (s *spiller) admit(t, name mir.Temp) {
	s.temps[t].name, s.temps[t].place = name, len(s.resident)
	s.resident, s.used = append(s.resident, t), s.used+int(s.Classes[t].Size)
}

func (s *spiller) drop(t mir.Temp) {
	last, place := s.resident[len(s.resident)-1], s.temps[t].place
	s.resident[place], s.temps[last].place = last, place
	s.resident, s.used, s.temps[t].name = s.resident[:len(s.resident)-1], s.used-int(s.Classes[t].Size), 0
}

func (s *spiller) dropIfDead(t mir.Temp) {
	if s.temps[t].nextUse == never {
		s.drop(t)
	}
}

// evict frees registers until need more fit, sparing the operands of one instruction.
func (s *spiller) evict(need, spared int) {
	for s.used+need > s.Limit(s.bank) {
		var victim mir.Temp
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
func (s *spiller) betterVictim(t, than mir.Temp) bool {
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
