// Package sched improves a program while it is in SSA form. Its phases are optional.
package sched

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// How far a load may move, in instructions: about its latency, or as far as
// has been seen to help.
var loadReach = [isa.NumClasses]int{isa.ClassSMEM: 96, isa.ClassVMEM: 256, isa.ClassLDS: 24, isa.ClassParameter: 24}

// maxDragged bounds the address arithmetic that moves along with a load.
const maxDragged = 16

// Schedule hides the latency of memory. Within each block, it moves every load
// up, with the arithmetic that it needs, until it joins the previous load of its
// kind or would cost a wave of occupancy. Then it fills the stalls that remain
// with later arithmetic. Everything else keeps its order, which the optimiser
// has left short on live values.
func Schedule(p *mir.Program) {
	KeepOrder(p)
	if p.Interface.Unoptimised {
		return
	}
	vgprs := relieve(p)
	p.Unscheduled = p.NotePressure()
	waves := wavesWith(p, vgprs)
	s := scheduler{
		Program: p, marks: make([]mark, len(p.Classes)), level: make([]int32, len(p.Classes)), readyAt: make([]int32, len(p.Classes)),
		budget: mir.Demand{mir.SGPR: p.Limit(mir.SGPR), mir.VGPR: min(p.Target.VGPRsFor(waves, p.WaveSize)-p.LaneTemps, p.Limit(mir.VGPR))},
	}
	s.allocated = p.Target.AllocatedVGPRs(vgprs+p.LaneTemps, p.WaveSize) - p.LaneTemps
	for _, s.block = range p.Blocks {
		s.live = append(s.live[:0], p.DemandOf(s.block.LiveIn))
		for i, in := range s.block.Instrs {
			_, after := in.Step(s.live[i])
			s.live = append(s.live, after)
			s.setLevel(in)
		}
		for i := range s.block.Instrs {
			if in := s.block.Instrs[i]; in.Op.Has(isa.Loads) && !in.HasEffect() {
				s.hoistLoad(i)
			}
		}
		s.fillStalls()
	}
}

// KeepOrder is the schedule that moves nothing. It counts the registers that are live.
func KeepOrder(p *mir.Program) {
	mir.ComputeLiveness(p)
	peak := p.PeakDemand()
	p.Counts.PreSGPRs, p.Counts.PreVGPRs = peak[mir.SGPR], peak[mir.VGPR]
	p.Unscheduled = p.NotePressure()
}

type scheduler struct {
	*mir.Program
	budget mir.Demand
	// allocated is how many VGPRs the wave gets in any case.
	allocated int
	block     *mir.Block
	live      []mir.Demand // before each instruction, and at the end

	// level counts, by temp, the vector loads that it has had to wait for in turn.
	level []int32
	// readyAt estimates, by temp, when it will be delivered.
	readyAt []int32
	clock   int32

	// The group is a load and what it drags along.
	marks []mark // by temp
	epoch int32
	// extra is how many more registers are live where the group has passed.
	extra   mir.Demand
	members []int
	moved   []*mir.Instr
}

// A mark says in which epoch a temp was read, read for the last time, or
// defined by an instruction that stays behind.
type mark struct{ read, killed, behind int32 }

func (s *scheduler) setLevel(in *mir.Instr) {
	var level int32
	for i := range in.Args {
		if o := &in.Args[i]; o.IsTemp() && !in.IsPhi() {
			level = max(level, s.level[o.Temp])
		}
	}
	if in.Op.Class == isa.ClassVMEM {
		level++
	}
	for i := range in.Defs {
		s.level[in.Defs[i].Temp] = level
	}
}

func (s *scheduler) hoistLoad(at int) {
	load := s.block.Instrs[at]
	reach := loadReach[load.Op.Class]
	if load.Op.Format == isa.SMEM && load.Args[0].Size == 2 {
		// It is likely a descriptor, which must not hold back the access that needs it.
		reach += loadReach[isa.ClassVMEM]
	}
	top, dragged := s.hoist(at, max(at-reach, 0), false)
	// The group's arithmetic now stands between two loads. Lift it over the
	// earlier ones, so that they form a clause.
	first := top
	for first > 0 && top-first < s.Target.MaxClause/4 && sameKind(s.block.Instrs[first-1], load) {
		first--
	}
	for i := 0; i < dragged && first < top; i++ {
		if to, _ := s.hoist(top+i, first+i, true); to != first+i {
			break
		}
	}
}

// sameKind reports whether two instructions are loads that belong together.
func sameKind(a, b *mir.Instr) bool {
	return a.Op.Has(isa.Loads) && b.Op.Has(isa.Loads) && a.Op.Class == b.Op.Class &&
		(a.Op.Format != isa.SMEM || a.Args[0].Size == b.Args[0].Size)
}

// hoist moves the instruction at a position up, at most to limit. It returns
// where the group now starts, and how many instructions were dragged along. If
// alone is set, the instruction moves by itself and all the way, or not at all.
func (s *scheduler) hoist(at, limit int, alone bool) (top, dragged int) {
	instrs := s.block.Instrs
	mover := instrs[at]
	s.epoch++
	s.extra, s.members = mir.Demand{}, s.members[:0]
	s.join(at)
	top = at
	for i := at - 1; i >= limit && !s.stops(instrs[i], mover); i-- {
		in := instrs[i]
		if s.feeds(in) {
			if alone || len(s.members) > maxDragged || !draggable(in) || instrs[i+1].Op.Has(isa.ReadsSCC) {
				break
			}
			s.join(i)
			continue
		}
		if !s.fits(s.live[i+1], s.budget) {
			break
		}
		s.pass(in)
		if !s.fits(s.live[i], s.budget) {
			break
		}
		// Neither a clause nor SCC and its reader may be parted.
		if alone && i == limit || !alone && !in.Op.Has(isa.ReadsSCC) && (i == 0 || !sameKind(instrs[i-1], in)) {
			top = i
		}
	}
	for s.members[len(s.members)-1] < top {
		s.members = s.members[:len(s.members)-1]
	}
	if top < at {
		s.move(top, at)
	}
	return top, len(s.members) - 1
}

// stops reports whether an instruction cannot, or need not, move above in.
func (s *scheduler) stops(in, mover *mir.Instr) bool {
	switch {
	case in.IsPhi() || in.WritesExec():
		return true
	case sameKind(in, mover):
		// Loads return in order, so none should queue behind one that waits longer.
		return in.HasEffect() || in.Has(mir.FlagGLC) || s.level[in.Defs[0].Temp] <= s.level[mover.Defs[0].Temp]
	case in.Op == mir.OpBarrier || in.Op.Has(isa.Stores):
		return mover.Has(mir.FlagMutable) && (in.Op == mir.OpBarrier || in.Op.Class == mover.Op.Class)
	}
	return in.Has(mir.FlagEffect) && in.Op != isa.Exp
}

func draggable(in *mir.Instr) bool { return !in.HasEffect() && !in.Op.Has(isa.Loads|isa.ReadsSCC) }

func (s *scheduler) feeds(in *mir.Instr) bool {
	for i := range in.Defs {
		if def := &in.Defs[i]; def.IsTemp() && s.marks[def.Temp].read == s.epoch {
			return true
		}
	}
	return false
}

// fits reports whether the group can pass a point where so much is live.
func (s *scheduler) fits(live, budget mir.Demand) bool {
	for _, k := range mir.Banks {
		if s.extra[k] > 0 && live[k]+s.extra[k] > budget[k] {
			return false
		}
	}
	return true
}

// join adds the instruction at a position to the group.
func (s *scheduler) join(at int) {
	in := s.block.Instrs[at]
	s.members = append(s.members, at)
	// Its results come to life above whatever the group passes, and its killed
	// operands die there. A result that the group kills cancels out.
	for _, def := range in.Defs {
		if def.IsTemp() && !def.Kill {
			s.extra[def.Bank] += int(def.Size)
		}
	}
	for _, o := range in.Args {
		s.marks[o.Temp].read = s.epoch
		if o.Kill {
			s.marks[o.Temp].killed = s.epoch
			s.extra[o.Bank] -= int(o.Size)
		}
	}
}

// pass moves the group above in, which becomes the last reader of what they share.
func (s *scheduler) pass(in *mir.Instr) {
	for i := range in.Args {
		if o := &in.Args[i]; o.IsTemp() && s.marks[o.Temp].killed == s.epoch {
			s.marks[o.Temp].killed = 0
			s.extra[o.Bank] += int(o.Size)
		}
	}
}

// move puts the group's members first among the instructions from top to at,
// and brings kills and demands up to date.
func (s *scheduler) move(top, at int) {
	span := s.block.Instrs[top : at+1]
	s.epoch++
	s.moved = s.moved[:0]
	for _, i := range slices.Backward(s.members) {
		in := span[i-top]
		s.moved, span[i-top] = append(s.moved, in), nil
		for k := range in.Args {
			if o := &in.Args[k]; o.Kill {
				o.Kill, s.marks[o.Temp].killed = false, s.epoch
			}
		}
	}
	rest := len(slices.DeleteFunc(span, func(in *mir.Instr) bool { return in == nil }))
	copy(span[len(s.moved):], span[:rest])
	copy(span, s.moved)
	for _, in := range slices.Backward(span) {
		for k := range in.Args {
			if o := &in.Args[k]; o.IsTemp() && s.marks[o.Temp].killed == s.epoch {
				o.Kill, s.marks[o.Temp].killed = true, 0
			}
		}
	}
	for i, in := range span {
		_, s.live[top+i+1] = in.Step(s.live[top+i])
	}
}
