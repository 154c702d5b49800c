package measure

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// A scoreboard follows one wave through a block. Times count from its start.
type scoreboard struct {
	now   int32
	ready [isa.NumRegs]int32
	free  [isa.NumUnits]int32
	// finish holds when each instruction under way will, in order of issue.
	finish [isa.NumQueues][]int32
}

// spareBoards are those whose blocks are done.
type spareBoards []*scoreboard

// take returns an empty scoreboard.
func (s *spareBoards) take() *scoreboard {
	last := len(*s) - 1
	if last < 0 {
		return new(scoreboard)
	}
	board := (*s)[last]
	*s, *board = (*s)[:last], scoreboard{}
	return board
}

// estimateCycles returns Latency and InvThroughput. The ledger may be nil.
func estimateCycles(p *Program, l *ledger) (latency, invThroughput float64) {
	var use [isa.NumUnits]float64
	// A block's scoreboard exists from its first predecessor until its own turn.
	boards := make([]*scoreboard, len(p.Blocks))
	boards[0] = new(scoreboard)
	var spare spareBoards
	for range p.PrologLoads() {
		boards[0].finish[isa.QueueLoad] = append(boards[0].finish[isa.QueueLoad], int32(p.Chip.Costs[isa.ClassVMEM].Latency))
	}
	for index, b := range p.Blocks {
		board := boards[index]
		if board == nil {
			continue // it runs only when the wave ends early
		}
		boards[index] = nil
		var busy [isa.NumUnits]int
		for i := range b.Instrs {
			before := board.now
			board.issue(p, &b.Instrs[i], &busy)
			if l != nil {
				l.charge(p, index, i, board, before)
			}
		}
		latency += b.Weight * float64(board.now)
		for u, cycles := range busy {
			use[u] += b.Weight * float64(cycles)
		}
		for _, succ := range b.Succs {
			if succ <= index {
				continue
			}
			if boards[succ] == nil {
				boards[succ] = spare.take()
			}
			boards[succ].inherit(board)
			if l != nil {
				l.handOn(index, succ, board.now)
			}
		}
		spare = append(spare, board)
	}
	// More waves help only until the busiest unit is never idle.
	overlap := min(float64(p.waves()), latency/max(slices.Max(use[:]), 1))
	return latency, latency / overlap * 64 / p.Lanes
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

func (s *scoreboard) issue(p *Program, in *Instr, busy *[isa.NumUnits]int) {
	s.stall(in)
	cost, passes := &p.Chip.Costs[in.Op.Class], 1
	if in.Op.Format.IsVALU() {
		passes = p.Chip.VectorPasses(in.Op, in.DPP, p.Lanes)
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
	if in.Miss {
		done = start + int32(p.Chip.ScalarMiss)
	}
	if q, queued := in.Op.Queue(len(in.Writes) > 0); queued {
		forgotten := max(len(s.finish[q])-int(p.Chip.Counters[q]), 0)
		s.finish[q] = append(s.finish[q][forgotten:], done)
		return
	}
	for _, r := range in.Writes {
		for i := range r.Count {
			s.ready[r.First+i] = done
		}
	}
}

// stall passes the time until an instruction has what it waits for.
func (s *scoreboard) stall(in *Instr) {
	switch op := in.Op; {
	case op.Waits():
		for q, allowed := range in.Wait {
			s.drain(isa.Queue(q), int(allowed))
		}
	case op == isa.SEndpgm:
		for q := range isa.NumQueues {
			s.drain(q, 0)
		}
	case op.Has(isa.Accumulates), op == isa.VInterpP2F32:
		s.await(in.Writes)
	}
	s.await(in.Reads)
}

// drain waits until a queue has at most so many instructions under way.
func (s *scoreboard) drain(q isa.Queue, allowed int) {
	if n := len(s.finish[q]) - allowed; n > 0 {
		s.now, s.finish[q] = max(s.now, slices.Max(s.finish[q][:n])), s.finish[q][n:]
	}
}

func (s *scoreboard) await(list []Registers) {
	for _, r := range list {
		s.now = max(s.now, slices.Max(s.ready[r.First:][:r.Count]))
	}
}
