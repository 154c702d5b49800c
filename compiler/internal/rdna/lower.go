package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// lowerPseudos replaces the pseudo-instructions with real ones, but for
// barriers, which insertWaits needs to see.
func lowerPseudos(p *Program) {
	l := &lowerer{Program: p, spillBase: p.ScratchBytes}
	p.ScratchBytes += 4 * p.Stats.SpillVGPRs
	var moves []move
	for _, b := range p.blocks {
		l.out = make([]*instr, 0, len(b.instrs)+len(b.instrs)/8)
		for i, in := range b.instrs {
			if in.op == opCopy || in.op == opVector || in.op == opSplit {
				if moves = movesOf(in, moves[:0]); len(moves) > 0 {
					l.copyAll(moves, sccLiveAfter(b, i))
				}
			} else {
				l.lower(in)
			}
		}
		b.instrs = l.out
	}
}

type lowerer struct {
	*Program
	out       []*instr
	readers   [isa.NumRegs + 1]int16 // see copyAll
	spillBase int                    // in scratch memory
}

// sccLiveAfter reports whether SCC is read after instruction i of b. Only code
// from the spiller and the allocator stands between SCC's writer and its reader.
func sccLiveAfter(b *block, i int) bool {
	for _, in := range b.instrs[i+1:] {
		if in.op != opCopy && in.op != opSpill && in.op != opReload {
			return in.op.Has(isa.ReadsSCC)
		}
	}
	return b.branch != nil && b.branch.Has(isa.ReadsSCC)
}

// emit appends an instruction with one result, or none if def is undefined.
func (l *lowerer) emit(op *isa.Op, def operand, args ...operand) *instr {
	in := l.newInstr(op, []operand{def}, args...)
	if def.isUndef() {
		in.defs = nil
	}
	l.out = append(l.out, in)
	return in
}

func (l *lowerer) lower(in *instr) {
	switch in.op {
	case opStart:
		l.setUpScratch(in)
	case opInterp:
		for i, op := range []*isa.Op{isa.VInterpP1, isa.VInterpP2} {
			step := l.emit(op, in.defs[0], in.args[i])
			step.imm, step.mask = in.imm, in.mask
		}
	case opEpilog:
		l.jumpToEpilog(in)
	case opConstants:
		l.addToPC(in.defs[0], word(0)).flags = flagConstantData
	case opSpill, opReload:
		l.transfer(in)
	case opReduce, opScanInclusive, opScanExclusive:
		l.combineLanes(in)
	case opOtherHalf:
		l.readOtherHalf(in)
	default:
		if !in.has(flagNoHelpers) {
			l.out = append(l.out, in)
			return
		}
		saved, live := in.defs[len(in.defs)-1], in.args[len(in.args)-1]
		in.defs, in.args = in.defs[:len(in.defs)-1], in.args[:len(in.args)-1]
		l.emit(isa.SAndSaveExec.For(l.WaveSize), saved, live)
		l.out = append(l.out, in)
		l.move(l.exec(), saved)
	}
}

func (l *lowerer) jumpToEpilog(in *instr) {
	values := in.args[1:]
	vector := l.newInstr(opVector, []operand{register(isa.V0, len(values))}, values...)
	l.copyAll(movesOf(vector, nil), false)
	l.emit(isa.SSetPC, operand{}, in.args[0]).flags = flagLeaves
}

// addToPC computes an address in the program. It returns the addition, whose
// literal encode replaces; high is the upper word of the distance.
func (l *lowerer) addToPC(address, high operand) *instr {
	l.emit(isa.SGetPC, address)
	add := l.emit(isa.SAdd, address.part(0), address.part(0), word(1<<20))
	l.emit(isa.SAddC, address.part(1), address.part(1), high)
	return add
}

// setUpScratch points the scratch instructions at the wave's memory. Whether
// there is any is only known now, so its arguments follow all the others.
func (l *lowerer) setUpScratch(start *instr) {
	if l.ScratchBytes == 0 {
		return
	}
	var next isa.Reg
	for _, def := range start.defs {
		if def.bank == sgpr {
			next = max(next, def.reg+1)
		}
	}
	l.Args = append(l.Args, isa.Arg{Kind: isa.ArgScratch, Reg: next}, isa.Arg{Kind: isa.ArgScratchWave, Reg: next + 2})
	low, high := register(next, 1), register(next+1, 1)
	l.emit(isa.SAdd, low, low, register(next+2, 1))
	l.emit(isa.SAddC, high, high, word(0))
	const wholeRegister = 31 << 11
	l.emit(isa.SSetReg, operand{}, low).imm = wholeRegister | isa.FlatScratchLo
	l.emit(isa.SSetReg, operand{}, high).imm = wholeRegister | isa.FlatScratchHi
}

func (l *lowerer) transfer(in *instr) {
	value, count := in.transferred(), &l.Stats.Fills
	if in.op == opSpill {
		count = &l.Stats.Spills
	}
	for n := 0; n < int(value.size); *count++ {
		slot := int(in.imm) + n
		if value.bank == sgpr {
			holder := register(l.firstLinear+isa.Reg(l.laneTemps+slot/l.WaveSize), 1)
			if part, lane := register(value.reg+isa.Reg(n), 1), word(uint32(slot%l.WaveSize)); in.op == opSpill {
				l.emit(isa.VWriteLane, holder, part, lane)
			} else {
				l.emit(isa.VReadLane, part, holder, lane)
			}
			n++
			continue
		}
		part, offset := register(value.reg+isa.Reg(n), min(int(value.size)-n, 4)), l.spillBase+4*slot
		var base operand
		if offset > maxFlatOffset {
			base = register(spareSGPR, 1)
			l.move(base, word(uint32(offset&^maxFlatOffset)))
		}
		if bytes := 4 * int(part.size); in.op == opSpill {
			l.emit(isa.ScratchOps.Store[bytes], operand{}, operand{}, base, part)
		} else {
			l.emit(isa.ScratchOps.Load[bytes], part, operand{}, base, operand{})
		}
		l.out[len(l.out)-1].imm = int32(offset & maxFlatOffset)
		n += int(part.size)
	}
}

// barrierCode returns what follows a barrier's waits.
func (p *Program) barrierCode(kind ir.Barrier) (code []*instr) {
	if kind&ir.BarrierWorkgroup != 0 && p.wavesPerWorkgroup() > 1 {
		code = append(code, p.newInstr(isa.SBarrier, nil))
	}
	if kind&ir.BarrierDevice != 0 {
		code = append(code, p.newInstr(isa.BufferGL1Inv, nil), p.newInstr(isa.BufferGL0Inv, nil))
	}
	return code
}
