package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// lowerPseudos replaces the pseudo-instructions with real ones, but for
// barriers, which insertWaits needs to see.
func lowerPseudos(p *Program) {
	l := &lowerer{Program: p, spillBase: p.ScratchBytes}
	p.ScratchBytes += 4 * p.Counts.SpillVGPRs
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
		for i, op := range []*isa.Op{isa.VInterpP1F32, isa.VInterpP2F32} {
			step := l.emit(op, in.defs[0], in.args[i])
			step.imm, step.channel = in.imm, in.channel
		}
	case opEpilog:
		l.jumpToEpilog(in)
	case opConstants:
		relative := l.addToPC(in.defs[0], word(0))
		relative[1].flags = flagConstantData
		l.out = append(l.out, relative...)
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
	l.emit(isa.SSetpcB64, operand{}, in.args[0]).flags = flagLeaves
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
	l.emit(isa.SAddU32, low, low, register(next+2, 1))
	l.emit(isa.SAddcU32, high, high, word(0))
	const wholeRegister = 31 << 11
	l.emit(isa.SSetregB32, operand{}, low).imm = wholeRegister | isa.FlatScratchLo
	l.emit(isa.SSetregB32, operand{}, high).imm = wholeRegister | isa.FlatScratchHi
}

func (l *lowerer) transfer(in *instr) {
	value, count := in.transferred(), &l.Counts.Fills
	if in.op == opSpill {
		count = &l.Counts.Spills
	}
	for n := 0; n < int(value.size); *count++ {
		slot := int(in.imm) + n
		if value.bank == sgpr {
			holder := register(l.firstLinear+isa.Reg(l.laneTemps+slot/l.WaveSize), 1)
			if part, lane := register(value.reg+isa.Reg(n), 1), word(uint32(slot%l.WaveSize)); in.op == opSpill {
				l.emit(isa.VWritelaneB32, holder, part, lane)
			} else {
				l.emit(isa.VReadlaneB32, part, holder, lane)
			}
			n++
			continue
		}
		part, offset := register(value.reg+isa.Reg(n), min(int(value.size)-n, 4)), l.spillBase+4*slot
		var base operand
		if uint32(offset) > l.target.MaxFlatOffset {
			base = register(spareSGPR, 1)
			l.move(base, word(uint32(offset)&^l.target.MaxFlatOffset))
		}
		if bytes := 4 * int(part.size); in.op == opSpill {
			l.emit(isa.ScratchOps.Store[bytes], operand{}, operand{}, base, part)
		} else {
			l.emit(isa.ScratchOps.Load[bytes], part, operand{}, base, operand{})
		}
		l.out[len(l.out)-1].imm = int32(uint32(offset) & l.target.MaxFlatOffset)
		n += int(part.size)
	}
}

// barrierCode returns what follows a barrier's waits.
func (p *Program) barrierCode(kind ir.Barrier) (code []*instr) {
	if kind&ir.BarrierWorkgroup != 0 && p.wavesPerWorkgroup() > 1 {
		code = append(code, p.newInstr(isa.SBarrier, nil))
	}
	if kind&ir.BarrierDevice != 0 {
		code = append(code, p.newInstr(isa.BufferGl1Inv, nil), p.newInstr(isa.BufferGl0Inv, nil))
	}
	return code
}
