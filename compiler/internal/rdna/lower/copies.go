package lower

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// A move copies a constant or a register to a register.
type move struct {
	to   isa.Reg
	from mir.Operand
}

// movesOf breaks a copy, the building of a vector or its splitting into words.
func movesOf(in *mir.Instr, moves []move) []move {
	add := func(to isa.Reg, from mir.Operand, n int) {
		if from.IsConst() || from.IsReg() && from.Reg+isa.Reg(n) != to {
			moves = append(moves, move{to, from.Part(n)})
		}
	}
	for i, def := range in.Defs {
		for n := 0; n < int(def.Size) && !def.Kill; n++ {
			switch in.Op {
			case mir.OpVector:
				add(def.Reg+isa.Reg(n), in.Args[n], 0)
			case mir.OpSplit:
				add(def.Reg, in.Args[0], i)
			default:
				add(def.Reg+isa.Reg(n), in.Args[i], n)
			}
		}
	}
	return moves
}

// copyAll does moves as if at once. A move is safe when no other still reads
// its destination. When none is, those left form cycles, which swaps break.
func (l *lowerer) copyAll(moves []move, keepSCC bool) {
	start := len(l.out)
	for _, m := range moves {
		if m.from.IsReg() {
			l.readers[m.from.Reg]++
		}
	}
	for len(moves) > 0 {
		waiting := moves[:0]
		for i := 0; i < len(moves); i++ {
			switch m := moves[i]; {
			case l.readers[m.to] > 0:
				waiting = append(waiting, m)
			case i+1 < len(moves) && l.readers[m.to+1] == 0 && l.movePair(m, moves[i+1]):
				i++
			default:
				l.move(mir.Register(m.to, 1), m.from)
				l.done(m)
			}
		}
		if len(waiting) == len(moves) {
			waiting = l.swap(waiting, keepSCC)
		}
		moves = waiting
	}
	for _, in := range l.out[start:] {
		in.Flags |= mir.FlagCopy
	}
}

func (l *lowerer) done(m move) {
	if m.from.IsReg() {
		l.readers[m.from.Reg]--
	}
}

func (l *lowerer) move(to, from mir.Operand) {
	switch {
	case to.Bank == mir.VGPR:
		l.emit(isa.VMovB32, to, from)
	case to.Size == 2:
		l.emit(isa.SMov.B64, to, from)
	default:
		l.emit(isa.SMov.B32, to, from)
	}
}

// movePair does two scalar moves with one instruction, if it can.
func (l *lowerer) movePair(low, high move) bool {
	if low.to >= isa.V0 || low.to%2 != 0 || high.to != low.to+1 || low.from.Kind != high.from.Kind {
		return false
	}
	from := low.from
	from.Size, from.Value = 2, low.from.Value|high.from.Value<<32
	if from.IsReg() && (from.Reg%2 != 0 || high.from.Reg != from.Reg+1) || mir.IsLiteral(from, isa.B64) {
		return false
	}
	l.move(mir.Register(low.to, 2), from)
	l.done(low)
	l.done(high)
	return true
}

// swap does the first move of a cycle by exchanging its registers.
func (l *lowerer) swap(moves []move, keepSCC bool) []move {
	x, y := mir.Register(moves[0].to, 1), moves[0].from
	switch spare := mir.Register(mir.SpareSGPR, 1); {
	case x.Bank == mir.VGPR:
		in := l.emit(isa.VSwapB32, x, y)
		in.Defs = append(in.Defs, y)
	case keepSCC:
		l.move(spare, x)
		l.move(x, y)
		l.move(y, spare)
	default:
		l.emit(isa.SXor.B32, x, x, y)
		l.emit(isa.SXor.B32, y, x, y)
		l.emit(isa.SXor.B32, x, x, y)
	}
	// In a cycle, exactly one move reads x, and finds its value in y now.
	next := slices.IndexFunc(moves, func(m move) bool { return m.from == x })
	moves[next].from, l.readers[x.Reg] = y, 0
	if moves[next].to == y.Reg {
		l.readers[y.Reg] = 0
		moves = slices.Delete(moves, next, next+1)
	}
	return moves[1:]
}
