package rdna

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// How far a load may move, in instructions: about its latency, or as far as
// has been seen to help.
var loadReach = [isa.NumClasses]int{isa.ClassSMEM: 96, isa.ClassVMEM: 256, isa.ClassLDS: 24}

// maxDragged bounds the address arithmetic that moves along with a load.
const maxDragged = 16

// schedule hides the latency of memory. Within each block, it moves every load
// up, with the arithmetic that it needs, until it joins the previous load of its
// kind or would cost a wave of occupancy. Then it fills the stalls that remain
// with later arithmetic. Everything else keeps its order, which the optimiser
// has left short on live values.
func schedule(p *Program) {
	computeLiveness(p)
	peak := p.peakDemand()
	p.Counts.PreSGPRs, p.Counts.PreVGPRs = peak[sgpr], peak[vgpr]
	if p.iface.Unoptimised {
		return
	}
	waves := max(p.waves(min(peak[vgpr]+p.laneTemps, p.target.VGPRs)), 1)
	s := scheduler{
		Program: p, marks: make([]mark, len(p.classes)), level: make([]int32, len(p.classes)), readyAt: make([]int32, len(p.classes)),
		budget: demand{sgpr: p.limit(sgpr), vgpr: min(p.target.VGPRsFor(waves, p.WaveSize)-p.laneTemps, p.limit(vgpr))},
	}
	for _, s.block = range p.blocks {
		s.live = append(s.live[:0], p.demandOf(s.block.liveIn))
		for i, in := range s.block.instrs {
			_, after := in.step(s.live[i])
			s.live = append(s.live, after)
			s.setLevel(in)
		}
		for i := range s.block.instrs {
			if in := s.block.instrs[i]; in.op.Has(isa.Loads) && !in.hasEffect() {
				s.hoistLoad(i)
			}
		}
		s.fillStalls()
	}
}

type scheduler struct {
	*Program
	budget demand
	block  *block
	live   []demand // before each instruction, and at the end

	// level counts, by temp, the vector loads that it has had to wait for in turn.
	level []int32
	// readyAt estimates, by temp, when a load will deliver it.
	readyAt []int32
	clock   int32

	// The group is a load and what it drags along.
	marks []mark // by temp
	epoch int32
	// extra is how many more registers are live where the group has passed.
	extra   demand
	members []int
	moved   []*instr
}

// A mark says in which epoch a temp was read, read for the last time, or
// defined by an instruction that stays behind.
type mark struct{ read, killed, behind int32 }

func (s *scheduler) setLevel(in *instr) {
	var level int32
	for i := range in.args {
		if o := &in.args[i]; o.isTemp() && !in.isPhi() {
			level = max(level, s.level[o.temp])
		}
	}
	if in.op.Class == isa.ClassVMEM {
		level++
	}
	for i := range in.defs {
		s.level[in.defs[i].temp] = level
	}
}

func (s *scheduler) hoistLoad(at int) {
	load := s.block.instrs[at]
	top, dragged := s.hoist(at, max(at-loadReach[load.op.Class], 0), false)
	// The group's arithmetic now stands between two loads. Lift it over the
	// earlier ones, so that they form a clause.
	first := top
	for first > 0 && top-first < s.target.MaxClause/4 && sameKind(s.block.instrs[first-1], load) {
		first--
	}
	for i := 0; i < dragged && first < top; i++ {
		if to, _ := s.hoist(top+i, first+i, true); to != first+i {
			break
		}
	}
}

// sameKind reports whether two instructions are loads that belong together.
func sameKind(a, b *instr) bool {
	return a.op.Has(isa.Loads) && b.op.Has(isa.Loads) && a.op.Class == b.op.Class &&
		(a.op.Format != isa.SMEM || a.args[0].size == b.args[0].size)
}

// hoist moves the instruction at a position up, at most to limit. It returns
// where the group now starts, and how many instructions were dragged along. If
// alone is set, the instruction moves by itself and all the way, or not at all.
func (s *scheduler) hoist(at, limit int, alone bool) (top, dragged int) {
	instrs := s.block.instrs
	mover := instrs[at]
	s.epoch++
	s.extra, s.members = demand{}, s.members[:0]
	s.join(at)
	top = at
	for i := at - 1; i >= limit && !s.stops(instrs[i], mover); i-- {
		in := instrs[i]
		if s.feeds(in) {
			if alone || len(s.members) > maxDragged || !draggable(in) || instrs[i+1].op.Has(isa.ReadsSCC) {
				break
			}
			s.join(i)
			continue
		}
		if !s.fits(s.live[i+1]) {
			break
		}
		if s.pass(in); !s.fits(s.live[i]) {
			break
		}
		// Neither a clause nor SCC and its reader may be parted.
		if alone && i == limit || !alone && !in.op.Has(isa.ReadsSCC) && (i == 0 || !sameKind(instrs[i-1], in)) {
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
func (s *scheduler) stops(in, mover *instr) bool {
	switch {
	case in.isPhi() || in.writesExec():
		return true
	case sameKind(in, mover):
		// Loads return in order, so none should queue behind one that waits longer.
		return in.hasEffect() || in.has(flagGLC) || s.level[in.defs[0].temp] <= s.level[mover.defs[0].temp]
	case in.op == opBarrier || in.op.Has(isa.Stores):
		return mover.has(flagMutable) && (in.op == opBarrier || in.op.Class == mover.op.Class)
	}
	return in.has(flagEffect) && in.op != isa.Exp
}

func draggable(in *instr) bool { return !in.hasEffect() && !in.op.Has(isa.Loads|isa.ReadsSCC) }

func (s *scheduler) feeds(in *instr) bool {
	for i := range in.defs {
		if def := &in.defs[i]; def.isTemp() && s.marks[def.temp].read == s.epoch {
			return true
		}
	}
	return false
}

// fits reports whether the group can pass a point where so much is live.
func (s *scheduler) fits(live demand) bool {
	for _, k := range banks {
		if s.extra[k] > 0 && live[k]+s.extra[k] > s.budget[k] {
			return false
		}
	}
	return true
}

// join adds the instruction at a position to the group.
func (s *scheduler) join(at int) {
	in := s.block.instrs[at]
	s.members = append(s.members, at)
	// Its results come to life above whatever the group passes, and its killed
	// operands die there. A result that the group kills cancels out.
	for _, def := range in.defs {
		if def.isTemp() && !def.kill {
			s.extra[def.bank] += int(def.size)
		}
	}
	for _, o := range in.args {
		if s.marks[o.temp].read = s.epoch; o.kill {
			s.marks[o.temp].killed = s.epoch
			s.extra[o.bank] -= int(o.size)
		}
	}
}

// pass moves the group above in, which becomes the last reader of what they share.
func (s *scheduler) pass(in *instr) {
	for i := range in.args {
		if o := &in.args[i]; o.isTemp() && s.marks[o.temp].killed == s.epoch {
			s.marks[o.temp].killed = 0
			s.extra[o.bank] += int(o.size)
		}
	}
}

// move puts the group's members first among the instructions from top to at,
// and brings kills and demands up to date.
func (s *scheduler) move(top, at int) {
	span := s.block.instrs[top : at+1]
	s.epoch++
	s.moved = s.moved[:0]
	for _, i := range slices.Backward(s.members) {
		in := span[i-top]
		s.moved, span[i-top] = append(s.moved, in), nil
		for k := range in.args {
			if o := &in.args[k]; o.kill {
				o.kill, s.marks[o.temp].killed = false, s.epoch
			}
		}
	}
	rest := len(slices.DeleteFunc(span, func(in *instr) bool { return in == nil }))
	copy(span[len(s.moved):], span[:rest])
	copy(span, s.moved)
	for _, in := range slices.Backward(span) {
		for k := range in.args {
			if o := &in.args[k]; o.isTemp() && s.marks[o.temp].killed == s.epoch {
				o.kill, s.marks[o.temp].killed = true, 0
			}
		}
	}
	for i, in := range span {
		_, s.live[top+i+1] = in.step(s.live[top+i])
	}
}
