package lower

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// A combiner emits a reduction or a scan, in the order that the IR specifies.
// It works with all lanes enabled, on two values in linear VGPRs.
type combiner struct {
	*lowerer
	op                ir.Op
	bits              uint8
	sum, other, spare mir.Operand
}

func (l *lowerer) combineLanes(in *mir.Instr) {
	result, saved, n := in.Defs[0], in.Defs[1], int(in.Args[0].Size)
	c := combiner{l, in.Combine, in.Bits, mir.Register(l.FirstLinear, n), mir.Register(l.FirstLinear+isa.Reg(n), n), in.Defs[2]}
	l.emit(isa.SOrSaveExec.For(l.WaveSize), saved, l.MaskOf(true))
	for i := range n {
		l.emit(isa.VCndmaskB32, c.sum.Part(i), c.identity().Part(i), in.Args[0].Part(i), saved)
	}
	total := c.sum
	if in.Op == mir.OpReduce {
		c.reduce(int(in.Imm))
	} else {
		c.scan()
	}
	if in.Op == mir.OpScanExclusive {
		c.shiftUp()
		total = c.other
	}
	l.move(l.Exec(), saved)
	if result.Bank == mir.SGPR {
		c.each(isa.VReadlaneB32, result, total, mir.Word(uint32(l.WaveSize-1)))
	} else {
		c.each(isa.VMovB32, result, total)
	}
}

func (c *combiner) identity() mir.Operand {
	return mir.Operand{Kind: mir.Constant, Value: c.op.Identity(c.bits)}
}

// each emits an instruction for each word of a result and a first operand.
func (c *combiner) each(op *isa.Op, to, from mir.Operand, more ...mir.Operand) []*mir.Instr {
	for i := range int(c.sum.Size) {
		c.emit(op, to.Part(i), append([]mir.Operand{from.Part(i)}, more...)...)
	}
	return c.out[len(c.out)-int(c.sum.Size):]
}

// instruction returns the one that combines two values, if there is one.
func (c *combiner) instruction() *isa.Op {
	if op := mir.FloatOps[c.op].For(c.bits); op != nil || c.bits == 64 {
		return op
	}
	return mir.IntegerOps[c.op].Vector
}

// accumulate combines other, which it may overwrite, into sum.
func (c *combiner) accumulate() {
	if op := c.instruction(); op != nil {
		c.emit(op, c.sum, c.other, c.sum)
		return
	}
	lo, hi, otherLo, otherHi := c.sum.Part(0), c.sum.Part(1), c.other.Part(0), c.other.Part(1)
	mask := mir.Register(c.spare.Reg, c.WaveSize/32)
	switch c.op {
	case ir.OpIAdd:
		c.emit(isa.VAddNcU32, lo, lo, otherLo)
		c.emit(isa.VCmpLtU32, mask, lo, otherLo)
		c.emit(isa.VCndmaskB32, otherLo, mir.Word(0), mir.Word(1), mask)
		c.emit(isa.VAdd3U32, hi, hi, otherHi, otherLo)
	case ir.OpIMul:
		c.emit(isa.VMulLoU32, hi, hi, otherLo)
		c.emit(isa.VMulLoU32, otherHi, lo, otherHi)
		c.emit(isa.VAddNcU32, hi, hi, otherHi)
		c.emit(isa.VMulHiU32, otherHi, lo, otherLo)
		c.emit(isa.VAddNcU32, hi, hi, otherHi)
		c.emit(isa.VMulLoU32, lo, lo, otherLo)
	case ir.OpIMin, ir.OpIMax, ir.OpUMin, ir.OpUMax:
		less, x, y := isa.VCmpLtU64, c.other, c.sum
		if c.op == ir.OpIMin || c.op == ir.OpIMax {
			less = isa.VCmpLtI64
		}
		if c.op == ir.OpIMax || c.op == ir.OpUMax {
			x, y = y, x
		}
		c.emit(less, mask, x, y)
		c.emit(isa.VCndmaskB32, lo, lo, otherLo, mask)
		c.emit(isa.VCndmaskB32, hi, hi, otherHi, mask)
	default:
		c.emit(mir.IntegerOps[c.op].Vector, lo, lo, otherLo)
		c.emit(mir.IntegerOps[c.op].Vector, hi, hi, otherHi)
	}
}

// takeIn combines each lane with the one that a DPP control names, if any.
func (c *combiner) takeIn(control int32) {
	if op := c.instruction(); op != nil && op.Format == isa.VOP2 && reaches(c.Target, op.Dst, c.sum) {
		withDPP(control, c.emit(op, c.sum, c.sum, c.sum))
		return
	}
	// A lane with no source must keep its value, a NaN too.
	if control&^15 == mir.DPPRowShr && (c.op == ir.OpFMin || c.op == ir.OpFMax) {
		c.each(isa.VMovB32, c.other, c.sum)
	} else if control&^15 == mir.DPPRowShr {
		c.each(isa.VMovB32, c.other, c.identity())
	}
	withDPP(control, c.each(isa.VMovB32, c.other, c.sum)...)
	c.accumulate()
}

func withDPP(control int32, instrs ...*mir.Instr) {
	for _, in := range instrs {
		in.Imm, in.Flags = control, mir.FlagDPP
	}
}

// fetchOtherRow gives each lane the last one of the other row in its 32.
func (c *combiner) fetchOtherRow() {
	last := mir.Word(^uint32(0))
	c.each(isa.VPermlanex16B32, c.other, c.sum, last, last)
}

// reduce leaves the total in every lane of a cluster, or in the upper half of a
// wave of 64.
func (c *combiner) reduce(cluster int) {
	for i, control := range []int32{int32(ir.MakeSwizzle(1, 0, 3, 2)), int32(ir.MakeSwizzle(2, 3, 0, 1)), mir.DPPRowXMask + 4, mir.DPPRowXMask + 8} {
		if cluster > 1<<i {
			c.takeIn(control)
		}
	}
	if cluster > 16 {
		c.fetchOtherRow()
		c.accumulate()
	}
	if cluster > 32 {
		c.takeInLowerHalf()
	}
}

func (c *combiner) takeInLowerHalf() {
	c.each(isa.VReadlaneB32, c.spare, c.sum, mir.Word(31))
	if op := c.instruction(); op != nil {
		c.emit(op, c.sum, mir.Register(c.spare.Reg, int(c.sum.Size)), c.sum)
		return
	}
	c.each(isa.VMovB32, c.other, c.spare)
	c.accumulate()
}

func (c *combiner) scan() {
	for n := int32(1); n < 16; n *= 2 {
		c.takeIn(mir.DPPRowShr + n)
	}
	c.fetchOtherRow()
	const oddRow = 0xffff0000
	c.enable(oddRow, oddRow)
	c.accumulate()
	if c.WaveSize == 64 {
		c.enable(0, ^uint32(0))
		c.takeInLowerHalf()
	}
}

// shiftUp gives each lane of other the sum of the lane before it.
func (c *combiner) shiftUp() {
	c.move(c.Exec(), c.MaskOf(true))
	c.each(isa.VMovB32, c.other, c.identity())
	withDPP(mir.DPPRowShr+1, c.each(isa.VMovB32, c.other, c.sum)...)
	for lane := uint32(16); lane < uint32(c.WaveSize); lane += 16 {
		c.each(isa.VReadlaneB32, c.spare, c.sum, mir.Word(lane-1))
		c.each(isa.VWritelaneB32, c.other, c.spare, mir.Word(lane))
	}
}

// enable sets the two halves of EXEC.
func (l *lowerer) enable(low, high uint32) {
	l.move(mir.Register(isa.Exec, 1), mir.Word(low))
	if l.WaveSize == 64 {
		l.move(mir.Register(isa.ExecHi, 1), mir.Word(high))
	}
}

// readOtherHalf exchanges the halves of the data, and permutes the result.
func (l *lowerer) readOtherHalf(in *mir.Instr) {
	result, saved, address, data := in.Defs[0], in.Defs[1], in.Args[0], in.Args[1]
	swapped := mir.Register(l.FirstLinear, 1)
	if l.Target.Has(isa.VPermlane64B32) {
		l.emit(isa.SOrSaveExec.B64, saved, l.MaskOf(true))
		l.emit(isa.VPermlane64B32, swapped, data)
	} else {
		l.move(saved, l.Exec())
		l.swapThroughSharedVGPRs(swapped, data)
	}
	l.emit(isa.DSBpermuteB32, swapped, address, swapped)
	l.move(l.Exec(), saved)
	l.move(result, swapped)
}

// swapThroughSharedVGPRs leaves all lanes active.
func (l *lowerer) swapThroughSharedVGPRs(swapped, data mir.Operand) {
	fromLow, fromHigh := mir.Register(isa.V0+isa.Reg(l.VGPRs), 1), mir.Register(isa.V0+isa.Reg(l.VGPRs+1), 1)
	l.enable(^uint32(0), 0)
	l.move(fromLow, data)
	l.emit(isa.SNot.B64, l.Exec(), l.Exec())
	l.move(fromHigh, data)
	l.move(swapped, fromLow)
	l.emit(isa.SNot.B64, l.Exec(), l.Exec())
	l.move(swapped, fromHigh)
	l.move(l.Exec(), l.MaskOf(true))
}
