package rdna

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// A move copies a constant or a register to a register.
type move struct {
	to   isa.Reg
	from operand
}

// movesOf breaks a copy, the building of a vector or its splitting into words.
func movesOf(in *instr, moves []move) []move {
	add := func(to isa.Reg, from operand, n int) {
		if from.isConst() || from.isReg() && from.reg+isa.Reg(n) != to {
			moves = append(moves, move{to, from.part(n)})
		}
	}
	for i, def := range in.defs {
		for n := 0; n < int(def.size) && !def.kill; n++ {
			switch in.op {
			case opVector:
				add(def.reg+isa.Reg(n), in.args[n], 0)
			case opSplit:
				add(def.reg, in.args[0], i)
			default:
				add(def.reg+isa.Reg(n), in.args[i], n)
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
		if m.from.isReg() {
			l.readers[m.from.reg]++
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
				l.move(register(m.to, 1), m.from)
				l.done(m)
			}
		}
		if len(waiting) == len(moves) {
			waiting = l.swap(waiting, keepSCC)
		}
		moves = waiting
	}
	for _, in := range l.out[start:] {
		in.flags |= flagCopy
	}
}

func (l *lowerer) done(m move) {
	if m.from.isReg() {
		l.readers[m.from.reg]--
	}
}

func (l *lowerer) move(to, from operand) {
	switch {
	case to.bank == vgpr:
		l.emit(isa.VMovB32, to, from)
	case to.size == 2:
		l.emit(isa.SMov.B64, to, from)
	default:
		l.emit(isa.SMov.B32, to, from)
	}
}

// movePair does two scalar moves with one instruction, if it can.
func (l *lowerer) movePair(low, high move) bool {
	if low.to >= isa.V0 || low.to%2 != 0 || high.to != low.to+1 || low.from.kind != high.from.kind {
		return false
	}
	from := low.from
	from.size, from.value = 2, low.from.value|high.from.value<<32
	if from.isReg() && (from.reg%2 != 0 || high.from.reg != from.reg+1) || isLiteral(from, isa.B64) {
		return false
	}
	l.move(register(low.to, 2), from)
	l.done(low)
	l.done(high)
	return true
}

// swap does the first move of a cycle by exchanging its registers.
func (l *lowerer) swap(moves []move, keepSCC bool) []move {
	x, y := register(moves[0].to, 1), moves[0].from
	switch spare := register(spareSGPR, 1); {
	case x.bank == vgpr:
		in := l.emit(isa.VSwapB32, x, y)
		in.defs = append(in.defs, y)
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
	moves[next].from, l.readers[x.reg] = y, 0
	if moves[next].to == y.reg {
		l.readers[y.reg] = 0
		moves = slices.Delete(moves, next, next+1)
	}
	return moves[1:]
}
