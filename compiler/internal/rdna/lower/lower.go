// Package lower turns a program whose registers are allocated into instructions
// that the hardware runs correctly.
package lower

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// Pseudos replaces the pseudo-instructions with real ones, but for
// barriers, which InsertWaits needs to see.
func Pseudos(p *mir.Program) {
	l := &lowerer{Program: p, spillBase: p.ScratchBytes}
	p.ScratchBytes += 4 * p.Counts.SpillVGPRs
	var moves []move
	for _, b := range p.Blocks {
		l.out = make([]*mir.Instr, 0, len(b.Instrs)+len(b.Instrs)/8)
		for i, in := range b.Instrs {
			p.Origin = in.Origin
			if in.Op == mir.OpCopy || in.Op == mir.OpVector || in.Op == mir.OpSplit {
				moves = movesOf(in, moves[:0])
				if len(moves) > 0 {
					l.copyAll(moves, sccLiveAfter(b, i))
				}
			} else {
				l.lower(in)
			}
		}
		b.Instrs = l.out
	}
}

type lowerer struct {
	*mir.Program
	out       []*mir.Instr
	readers   [isa.NumRegs + 1]int16 // see copyAll
	spillBase int                    // in scratch memory
}

// sccLiveAfter reports whether SCC is read after instruction i of b. Only code
// from the spiller and the allocator stands between SCC's writer and its reader.
func sccLiveAfter(b *mir.Block, i int) bool {
	for _, in := range b.Instrs[i+1:] {
		if in.Op != mir.OpCopy && in.Op != mir.OpSpill && in.Op != mir.OpReload {
			return in.Op.Has(isa.ReadsSCC)
		}
	}
	return b.Branch != nil && b.Branch.Has(isa.ReadsSCC)
}

// emit appends an instruction with one result, or none if def is undefined.
func (l *lowerer) emit(op *isa.Op, def mir.Operand, args ...mir.Operand) *mir.Instr {
	in := l.NewInstr(op, []mir.Operand{def}, args...)
	if def.IsUndef() {
		in.Defs = nil
	}
	l.out = append(l.out, in)
	return in
}

func (l *lowerer) lower(in *mir.Instr) {
	switch in.Op {
	case mir.OpStart:
		if l.NGG && l.Counts.SpillVGPRs > 0 {
			l.move(l.Exec(), l.MaskOf(true)) // for the spills of arguments; the launch does not set it
		}
		l.setUpScratch(in)
	case mir.OpInterp:
		l.interpolate(in)
	case isa.SEndpgm:
		l.endProgram(in)
	case mir.OpEpilog:
		l.jumpToEpilog(in)
	case mir.OpConstants:
		relative := l.AddToPC(in.Defs[0], mir.Word(0))
		relative[1].Flags = mir.FlagConstantData
		l.out = append(l.out, relative...)
	case mir.OpSpill, mir.OpReload:
		l.transfer(in)
	case mir.OpReduce, mir.OpScanInclusive, mir.OpScanExclusive:
		l.combineLanes(in)
	case mir.OpOtherHalf:
		l.readOtherHalf(in)
	default:
		if !in.Has(mir.FlagNoHelpers) {
			l.out = append(l.out, in)
			return
		}
		saved, live := in.Defs[len(in.Defs)-1], in.Args[len(in.Args)-1]
		in.Defs, in.Args = in.Defs[:len(in.Defs)-1], in.Args[:len(in.Args)-1]
		l.emit(isa.SAndSaveExec.For(l.WaveSize), saved, live)
		l.out = append(l.out, in)
		l.move(l.Exec(), saved)
	}
}

// interpolate loads a parameter, if it must, into a linear VGPR, since that writes
// lanes that are not active.
func (l *lowerer) interpolate(in *mir.Instr) {
	result := in.Defs[0]
	if !l.Target.Has(isa.LdsParamLoad) {
		for i, op := range []*isa.Op{isa.VInterpP1F32, isa.VInterpP2F32} {
			step := l.emit(op, result, in.Args[i])
			step.Imm, step.Channel = in.Imm, in.Channel
		}
		l.overlapInterpolations()
		return
	}
	parameter := mir.Register(l.FirstLinear, 1)
	load := l.emit(isa.LdsParamLoad, parameter)
	load.Imm, load.Channel = in.Imm, in.Channel
	if len(in.Args) == 0 {
		read := l.emit(isa.VMovB32, result, parameter)
		read.Imm, read.Flags = mir.DPPQuadLane*int32(in.Vertex), mir.FlagDPP|mir.FlagFetchInactive
		return
	}
	l.emit(isa.VInterpQuadP10F32, result, parameter, in.Args[0], parameter)
	l.emit(isa.VInterpQuadP2F32, result, parameter, in.Args[1], result)
}

// endProgram lets the next wave have the VGPRs while the last stores finish.
func (l *lowerer) endProgram(end *mir.Instr) {
	if l.Target.FreesVGPRs && l.ScratchBytes == 0 {
		l.emit(isa.SNop, mir.Operand{}) // the message needs one before it
		l.emit(isa.SSendmsg, mir.Operand{}).Imm = isa.MessageFreeVGPRs
	}
	l.out = append(l.out, end)
}

func (l *lowerer) jumpToEpilog(in *mir.Instr) {
	values := in.Args[1:]
	vector := l.NewInstr(mir.OpVector, []mir.Operand{mir.Register(isa.V0, len(values))}, values...)
	l.copyAll(movesOf(vector, nil), false)
	l.emit(isa.SSetpcB64, mir.Operand{}, in.Args[0]).Flags = mir.FlagLeaves
}

// setUpScratch points the scratch instructions at the wave's memory. Whether
// there is any is only known now, so its arguments follow all the others.
func (l *lowerer) setUpScratch(start *mir.Instr) {
	if l.ScratchBytes == 0 || l.Target.ScratchIsSetUp {
		return
	}
	var next isa.Reg
	for _, def := range start.Defs {
		if def.Bank == mir.SGPR {
			next = max(next, def.Reg+1)
		}
	}
	l.Args = append(l.Args, isa.Arg{Kind: isa.ArgScratch, Reg: next}, isa.Arg{Kind: isa.ArgScratchWave, Reg: next + 2})
	low, high := mir.Register(next, 1), mir.Register(next+1, 1)
	l.emit(isa.SAddU32, low, low, mir.Register(next+2, 1))
	l.emit(isa.SAddcU32, high, high, mir.Word(0))
	const wholeRegister = 31 << 11
	l.emit(isa.SSetregB32, mir.Operand{}, low).Imm = wholeRegister | isa.FlatScratchLo
	l.emit(isa.SSetregB32, mir.Operand{}, high).Imm = wholeRegister | isa.FlatScratchHi
}

func (l *lowerer) transfer(in *mir.Instr) {
	value, count := in.Transferred(), &l.Counts.Fills
	if in.Op == mir.OpSpill {
		count = &l.Counts.Spills
	}
	for n := 0; n < int(value.Size); *count++ {
		slot := int(in.Imm) + n
		if value.Bank == mir.SGPR {
			holder := mir.Register(l.FirstLinear+isa.Reg(l.LaneTemps+slot/l.WaveSize), 1)
			if part, lane := mir.Register(value.Reg+isa.Reg(n), 1), mir.Word(uint32(slot%l.WaveSize)); in.Op == mir.OpSpill {
				l.emit(isa.VWritelaneB32, holder, part, lane)
			} else {
				l.emit(isa.VReadlaneB32, part, holder, lane)
			}
			n++
			continue
		}
		part, offset := mir.Register(value.Reg+isa.Reg(n), min(int(value.Size)-n, 4)), l.spillBase+4*slot
		var base mir.Operand
		if uint32(offset) > l.Target.MaxFlatOffset {
			base = mir.Register(mir.SpareSGPR, 1)
			l.move(base, mir.Word(uint32(offset)&^l.Target.MaxFlatOffset))
		}
		if bytes := 4 * int(part.Size); in.Op == mir.OpSpill {
			l.emit(isa.ScratchOps.Store[bytes], mir.Operand{}, mir.Operand{}, base, part)
		} else {
			l.emit(isa.ScratchOps.Load[bytes], part, mir.Operand{}, base, mir.Operand{})
		}
		l.out[len(l.out)-1].Imm = int32(uint32(offset) & l.Target.MaxFlatOffset)
		n += int(part.Size)
	}
}

// barrierCode returns what follows a barrier's waits.
func barrierCode(p *mir.Program, kind ir.Barrier) (code []*mir.Instr) {
	if kind&ir.BarrierWorkgroup != 0 && p.WavesPerWorkgroup() > 1 {
		code = append(code, p.NewInstr(isa.SBarrier, nil))
	}
	if kind&ir.BarrierDevice != 0 {
		code = append(code, p.NewInstr(isa.BufferGl1Inv, nil), p.NewInstr(isa.BufferGl0Inv, nil))
	}
	return code
}

// overlapInterpolations moves the first step of the last interpolation above the
// second steps of those just before it, so that none has to wait for its own.
func (l *lowerer) overlapInterpolations() {
	const most = 3
	at := len(l.out) - 2
	first := l.out[at]
	for i := at; i > max(at-most, 0); i-- {
		second := l.out[i-1]
		if second.Op != isa.VInterpP2F32 || writes(second, first.Args[0]) || writes(first, second.Args[0]) || writes(first, second.Defs[0]) {
			return
		}
		l.out[i-1], l.out[i] = first, second
	}
}
