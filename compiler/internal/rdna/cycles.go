package rdna

import (
	"math"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// weight guesses how often a block runs for each run of the shader.
func (n nesting) weight() float64 {
	w := math.Pow(0.5, float64(n.uniformIfs)) * math.Pow(0.75, float64(n.divergentIfs))
	for level := range n.loops {
		w *= float64(max(8>>level, 2))
	}
	return w
}

// A scoreboard follows one wave through a block. Times count from its start.
type scoreboard struct {
	now   int32
	ready [isa.NumRegs]int32
	free  [isa.NumUnits]int32
	// finish holds when each instruction under way will, in order of issue.
	finish [numQueues][]int32
}

// estimateCycles returns the Latency and InvThroughput of docs/statistics.md.
func estimateCycles(p *Program) (latency, invThroughput float64) {
	var use [isa.NumUnits]float64
	// A block's scoreboard exists from its first predecessor until its own turn.
	boards := make([]*scoreboard, len(p.blocks))
	boards[0] = new(scoreboard)
	for range p.prologLoads() {
		boards[0].finish[queueLoad] = append(boards[0].finish[queueLoad], int32(p.chip.Costs[isa.ClassVMEM].Latency))
	}
	for _, b := range p.blocks {
		board := boards[b.index]
		if boards[b.index] = nil; b == p.earlyExit {
			continue
		} else if board == nil {
			board = new(scoreboard)
		}
		var busy [isa.NumUnits]int
		for _, in := range b.instrs {
			board.issue(p, in, &busy)
		}
		weight := b.depth.weight()
		latency += weight * float64(board.now)
		for u, cycles := range busy {
			use[u] += weight * float64(cycles)
		}
		for _, succ := range b.succs {
			if succ.index > b.index {
				if boards[succ.index] == nil {
					boards[succ.index] = new(scoreboard)
				}
				boards[succ.index].inherit(board)
			}
		}
	}
	// More waves help only until the busiest unit is never idle.
	overlap := min(float64(p.waves(p.VGPRs)), latency/max(slices.Max(use[:]), 1))
	lanes := float64(p.WaveSize)
	if p.iface.Stage.HasWorkgroups() {
		lanes = float64(p.iface.Invocations()) / float64(p.wavesPerWorkgroup())
	}
	return latency, latency / overlap * 64 / lanes
}

// inherit takes over the work that a predecessor has left unfinished.
func (s *scoreboard) inherit(pred *scoreboard) {
	for r, t := range &pred.ready {
		s.ready[r] = max(s.ready[r], t-pred.now)
	}
	for u, t := range pred.free {
		s.free[u] = max(s.free[u], t-pred.now)
	}
	for q, times := range pred.finish {
		if missing := len(times) - len(s.finish[q]); missing > 0 {
			s.finish[q] = append(make([]int32, missing), s.finish[q]...)
		}
		mine := s.finish[q][len(s.finish[q])-len(times):]
		for i, t := range times {
			mine[i] = max(mine[i], t-pred.now)
		}
	}
}

func (s *scoreboard) issue(p *Program, in *instr, busy *[isa.NumUnits]int) {
	switch in.op {
	case isa.SWaitcnt, isa.SWaitcntVscnt:
		for q, allowed := range waitOf(in) {
			if allowed != noWait && (queue(q) != queueScalar || allowed == 0) {
				s.drain(queue(q), int(allowed))
			}
		}
	case isa.SEndpgm:
		for q := range s.finish {
			s.drain(queue(q), 0)
		}
	}
	for _, o := range in.args {
		s.await(o)
	}
	if in.op == isa.VFmac[0] || in.op == isa.VFmac[1] || in.op == isa.VInterpP2 {
		s.await(in.defs[0])
	}
	cost, passes := &p.chip.Costs[in.op.Class], 1
	if in.op.Format.IsVALU() {
		passes = p.vectorPasses()
	}
	var start int32
	for range passes {
		for u, cycles := range &cost.Busy {
			if cycles > 0 {
				s.now = max(s.now, s.free[u])
			}
		}
		for u, cycles := range &cost.Busy {
			s.free[u] = max(s.free[u], s.now+int32(cycles))
			busy[u] += cycles
		}
		start = s.now
		s.now++
	}
	done := start + int32(cost.Latency)
	if in.has(flagSlow) {
		done = start + int32(p.chip.ScalarMiss)
	}
	if q, ok := queueOf(in); ok {
		s.finish[q] = append(s.finish[q][max(len(s.finish[q])-noWait, 0):], done)
		return
	}
	for _, def := range in.defs {
		for i := range isa.Reg(def.size) {
			s.ready[def.reg+i] = done
		}
	}
}

// drain waits until a queue has at most so many instructions under way.
func (s *scoreboard) drain(q queue, allowed int) {
	if n := len(s.finish[q]) - allowed; n > 0 {
		s.now, s.finish[q] = max(s.now, slices.Max(s.finish[q][:n])), s.finish[q][n:]
	}
}

func (s *scoreboard) await(o operand) {
	for i := isa.Reg(0); o.isReg() && i < isa.Reg(o.size); i++ {
		s.now = max(s.now, s.ready[o.reg+i])
	}
}
