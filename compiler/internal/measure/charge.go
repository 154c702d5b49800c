package measure

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// Cycles returns each instruction's part of Latency, by block. That is the time from
// the issue of the one before to its own, except that the time in a wait goes to the
// access that is waited for.
func Cycles(p *Program) [][]float64 {
	l := &ledger{cycles: make([][]float64, len(p.Blocks)), underWay: make([][]access, len(p.Blocks))}
	for i, b := range p.Blocks {
		l.cycles[i] = make([]float64, len(b.Instrs))
	}
	estimateCycles(p, l)
	return l.cycles
}

// A ledger charges the time that passes on a scoreboard to instructions.
type ledger struct {
	cycles   [][]float64
	underWay [][]access // by block
}

// An access is an instruction that finishes some time after it has issued.
type access struct {
	cycles *float64
	done   int32
}

// charge accounts for instruction i of a block, which s has issued since a time.
func (l *ledger) charge(p *Program, block, i int, s *scoreboard, since int32) {
	in, own, weight := &p.Blocks[block].Instrs[i], &l.cycles[block][i], p.Blocks[block].Weight
	awaited := access{own, since}
	if in.Op.Waits() || in.Op == isa.SEndpgm {
		for _, a := range l.underWay[block] {
			if a.done > awaited.done && a.done < s.now {
				awaited = a
			}
		}
	}
	*awaited.cycles += weight * float64(awaited.done-since)
	*own += weight * float64(s.now-awaited.done)
	if q, queued := in.Op.Queue(len(in.Writes) > 0); queued {
		l.underWay[block] = append(l.underWay[block], access{own, s.finish[q][len(s.finish[q])-1]})
	}
}

// handOn gives a block the accesses that a predecessor has not finished at its end.
func (l *ledger) handOn(from, to int, end int32) {
	for _, a := range l.underWay[from] {
		a.done -= end
		i := slices.IndexFunc(l.underWay[to], func(b access) bool { return b.cycles == a.cycles })
		switch {
		case a.done <= 0:
		case i < 0:
			l.underWay[to] = append(l.underWay[to], a)
		default:
			l.underWay[to][i].done = max(l.underWay[to][i].done, a.done)
		}
	}
}
