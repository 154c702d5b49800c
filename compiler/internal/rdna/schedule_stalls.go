package rdna

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

const (
	// A stall shorter than minStall cycles is not worth the registers.
	minStall = 8
	// fillReach is how many instructions are searched for work to fill one.
	fillReach = 192
)

// fillStalls follows the block with a rough clock. Where an instruction would
// wait for a load, it brings up later arithmetic and loads that need not.
func (s *scheduler) fillStalls() {
	for i := 0; i < len(s.block.instrs); i++ {
		if in := s.block.instrs[i]; s.issueTime(in)-s.clock >= minStall && !in.op.Has(isa.ReadsSCC) {
			for range s.fill(i) {
				s.tick(s.block.instrs[i])
				i++
			}
		}
		s.tick(s.block.instrs[i])
	}
}

// isRenaming reports whether in usually needs no instruction, and so no wait.
func isRenaming(in *instr) bool { return in.isPhi() || in.op == opSplit || in.op == opVector }

func (s *scheduler) operandsReady(in *instr) (t int32) {
	for i := range in.args {
		t = max(t, s.readyAt[in.args[i].temp])
	}
	return t
}

func (s *scheduler) issueTime(in *instr) int32 {
	if isRenaming(in) {
		return s.clock
	}
	return max(s.clock, s.operandsReady(in))
}

func (s *scheduler) cycles(in *instr) int32 {
	switch passes := int32(isa.VectorPasses(s.lanesInUse())); {
	case isRenaming(in):
		return 0
	case in.op == opInterp:
		return 2 * passes
	case in.op.Format.IsVALU():
		return passes
	}
	return 1
}

// tick advances the clock past an instruction.
func (s *scheduler) tick(in *instr) {
	s.clock = s.issueTime(in) + s.cycles(in)
	s.expect(in, s.clock)
}

// expect notes when the results of in will be ready, if it issues at a time.
func (s *scheduler) expect(in *instr, issued int32) {
	switch {
	case in.has(flagSlow):
		s.deliver(in, issued+int32(s.target.ScalarMiss))
	case in.op.Has(isa.Loads):
		s.deliver(in, issued+int32(s.target.Costs[in.op.Class].Latency))
	case isRenaming(in):
		s.deliver(in, s.operandsReady(in))
	}
}

func (s *scheduler) deliver(in *instr, t int32) {
	for i := range in.defs {
		if def := &in.defs[i]; def.isTemp() {
			s.readyAt[def.temp] = t
		}
	}
}

// fill moves instructions that can run sooner above the one at a position, until
// its operands are ready. It returns how many it moved.
func (s *scheduler) fill(at int) int {
	instrs := s.block.instrs
	now, until := s.clock, s.issueTime(instrs[at])
	s.epoch++
	s.members = s.members[:0]
	// peak is the most that is live among the instructions that stay behind.
	peak := s.live[at]
	for i := at; i < min(at+fillReach, len(instrs)) && now < until; i++ {
		in := instrs[i]
		if in.writesExec() || in.target != nil {
			break
		}
		setsUpSCC := i+1 < len(instrs) && instrs[i+1].op.Has(isa.ReadsSCC) || i+1 == len(instrs) && s.block.branch != nil
		if i > at && (draggable(in) || isFreeLoad(in) && in.op.Class == isa.ClassVMEM) && !setsUpSCC && s.canRunAt(in, until-minStall) && s.fits(peak) {
			peak = demand{peak[sgpr] + s.extra[sgpr], peak[vgpr] + s.extra[vgpr]}
			s.members, now = append(s.members, i), max(now, s.issueTime(in))+s.cycles(in)
			s.expect(in, now)
			continue
		}
		peak = peak.atLeast(s.live[i+1])
		for k := range in.args {
			s.marks[in.args[k].temp].read = s.epoch
		}
		for k := range in.defs {
			s.marks[in.defs[k].temp].behind = s.epoch
		}
	}
	if len(s.members) > 0 {
		slices.Reverse(s.members)
		s.move(at, s.members[0])
	}
	return len(s.members)
}

// isFreeLoad reports whether in is a load that no store or barrier holds back.
func isFreeLoad(in *instr) bool {
	return in.op.Has(isa.Loads) && !in.hasEffect() && !in.has(flagMutable)
}

// canRunAt reports whether in's operands are ready at a time, and sets extra to
// the registers that it would add among the instructions that stay behind.
func (s *scheduler) canRunAt(in *instr, now int32) bool {
	s.extra = demand{}
	for i := range in.args {
		switch o := &in.args[i]; {
		case !o.isTemp():
		case s.marks[o.temp].behind == s.epoch || s.readyAt[o.temp] > now && in.op != opSplit:
			return false
		case o.kill && s.marks[o.temp].read != s.epoch:
			s.extra[o.bank] -= int(o.size)
		}
	}
	for i := range in.defs {
		if def := &in.defs[i]; def.isTemp() && !def.kill {
			s.extra[def.bank] += int(def.size)
		}
	}
	return true
}
