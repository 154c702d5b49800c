package sched

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

const (
	// A stall shorter than minStall cycles is not worth the registers.
	minStall = 8
	// fillReach is how many instructions are searched for work to fill one.
	fillReach = 192
	// arithmeticReach is that for the short stall between two dependent operations.
	arithmeticReach = 16
)

// fillStalls follows the block with a rough clock. Where an instruction would
// wait for a load, it brings up later arithmetic and loads that need not. It fills
// the short stalls of the vector unit too, with the registers that are to spare.
func (s *scheduler) fillStalls() {
	for i := 0; i < len(s.block.Instrs); i++ {
		// What fills a long stall may have short ones of its own.
		s.fillLongStall(i)
		for range s.fillShortStall(i) {
			s.tick(s.block.Instrs[i])
			i++
		}
		s.tick(s.block.Instrs[i])
	}
}

// stall returns how long the instruction at a position waits, if others may go before it.
func (s *scheduler) stall(at int) int32 {
	in := s.block.Instrs[at]
	if in.Op.Has(isa.ReadsSCC) {
		return 0
	}
	return s.issueTime(in) - s.clock
}

func (s *scheduler) fillLongStall(at int) {
	stall := s.stall(at)
	if stall >= minStall {
		s.fill(at, fillReach, s.clock+stall-minStall, s.budget)
	}
}

// fillShortStall returns how many instructions it has moved above the one at a position.
func (s *scheduler) fillShortStall(at int) int {
	stall := s.stall(at)
	if stall == 0 || stall >= minStall {
		return 0
	}
	budget := mir.Demand{mir.SGPR: s.budget[mir.SGPR], mir.VGPR: min(s.budget[mir.VGPR], s.allocated)}
	return s.fill(at, arithmeticReach, s.clock, budget)
}

// isRenaming reports whether in usually needs no instruction, and so no wait.
func isRenaming(in *mir.Instr) bool {
	return in.IsPhi() || in.Op == mir.OpSplit || in.Op == mir.OpVector
}

func (s *scheduler) operandsReady(in *mir.Instr) (t int32) {
	for i := range in.Args {
		t = max(t, s.readyAt[in.Args[i].Temp])
	}
	return t
}

func (s *scheduler) issueTime(in *mir.Instr) int32 {
	if isRenaming(in) {
		return s.clock
	}
	return max(s.clock, s.operandsReady(in))
}

func (s *scheduler) cycles(in *mir.Instr) int32 {
	switch {
	case isRenaming(in):
		return 0
	case in.Op == mir.OpInterp:
		return 2 * int32(s.Target.VectorPasses(isa.VInterpP1F32, false, s.LanesInUse()))
	}
	return int32(s.Passes(in))
}

// tick advances the clock past an instruction.
func (s *scheduler) tick(in *mir.Instr) {
	s.clock = s.issueTime(in) + s.cycles(in)
	s.expect(in, s.clock)
}

// expect notes when the results of in will be ready, if it issues at a time.
func (s *scheduler) expect(in *mir.Instr, issued int32) {
	switch {
	case in.Has(mir.FlagSlow):
		s.deliver(in, issued+int32(s.Target.ScalarMiss))
	case in.Op.Has(isa.Loads):
		s.deliver(in, issued+int32(s.Target.Costs[in.Op.Class].Latency))
	case isRenaming(in):
		s.deliver(in, s.operandsReady(in))
	case in.Op == mir.OpInterp:
		s.deliver(in, issued-s.cycles(in)/2+int32(s.Target.Costs[isa.ClassVALU].Latency))
	case in.Op.Format.IsVALU():
		s.deliver(in, issued-s.cycles(in)+int32(s.Target.Costs[in.Op.Class].Latency))
	}
}

func (s *scheduler) deliver(in *mir.Instr, t int32) {
	for i := range in.Defs {
		if def := &in.Defs[i]; def.IsTemp() {
			s.readyAt[def.Temp] = t
		}
	}
}

// fill moves instructions within reach that can run by some time above the one at a
// position, until its operands are ready. It returns how many it moved.
func (s *scheduler) fill(at, reach int, by int32, budget mir.Demand) int {
	instrs := s.block.Instrs
	now, until := s.clock, s.issueTime(instrs[at])
	s.epoch++
	s.members = s.members[:0]
	// peak is the most that is live among the instructions that stay behind.
	peak := s.live[at]
	for i := at; i < min(at+reach, len(instrs)) && now < until; i++ {
		in := instrs[i]
		if in.WritesExec() || in.Target != nil {
			break
		}
		setsUpSCC := i+1 < len(instrs) && instrs[i+1].Op.Has(isa.ReadsSCC) || i+1 == len(instrs) && s.block.Branch != nil
		if i > at && (draggable(in) || isFreeLoad(in) && in.Op.Class == isa.ClassVMEM) && !setsUpSCC && s.canRunAt(in, by) && s.fits(peak, budget) {
			peak = mir.Demand{peak[mir.SGPR] + s.extra[mir.SGPR], peak[mir.VGPR] + s.extra[mir.VGPR]}
			s.members, now = append(s.members, i), max(now, s.issueTime(in))+s.cycles(in)
			s.expect(in, now)
			continue
		}
		peak = peak.AtLeast(s.live[i+1])
		for k := range in.Args {
			s.marks[in.Args[k].Temp].read = s.epoch
		}
		for k := range in.Defs {
			s.marks[in.Defs[k].Temp].behind = s.epoch
		}
	}
	if len(s.members) > 0 {
		slices.Reverse(s.members)
		s.move(at, s.members[0])
	}
	return len(s.members)
}

// isFreeLoad reports whether in is a load that no store or barrier holds back.
func isFreeLoad(in *mir.Instr) bool {
	return in.Op.Has(isa.Loads) && !in.HasEffect() && !in.Has(mir.FlagMutable)
}

// canRunAt reports whether in's operands are ready at a time, and sets extra to
// the registers that it would add among the instructions that stay behind.
func (s *scheduler) canRunAt(in *mir.Instr, now int32) bool {
	s.extra = mir.Demand{}
	for i := range in.Args {
		switch o := &in.Args[i]; {
		case !o.IsTemp():
		case s.marks[o.Temp].behind == s.epoch || s.readyAt[o.Temp] > now && in.Op != mir.OpSplit:
			return false
		case o.Kill && s.marks[o.Temp].read != s.epoch:
			s.extra[o.Bank] -= int(o.Size)
		}
	}
	for i := range in.Defs {
		if def := &in.Defs[i]; def.IsTemp() && !def.Kill {
			s.extra[def.Bank] += int(def.Size)
		}
	}
	return true
}
