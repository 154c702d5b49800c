package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// A combiner emits a reduction or a scan, in the order that the IR specifies.
// It works with all lanes enabled, on two values in linear VGPRs.
type combiner struct {
	*lowerer
	op                ir.Op
	bits              uint8
	sum, other, spare operand
}

func (l *lowerer) combineLanes(in *instr) {
	result, saved, n := in.defs[0], in.defs[1], int(in.args[0].size)
	c := combiner{l, in.combine, in.bits, register(l.firstLinear, n), register(l.firstLinear+isa.Reg(n), n), in.defs[2]}
	l.emit(isa.SOrSaveExec.For(l.WaveSize), saved, l.maskOf(true))
	for i := range n {
		l.emit(isa.VCndmaskB32, c.sum.part(i), c.identity().part(i), in.args[0].part(i), saved)
	}
	total := c.sum
	if in.op == opReduce {
		c.reduce(int(in.imm))
	} else if c.scan(); in.op == opScanExclusive {
		c.shiftUp()
		total = c.other
	}
	if l.move(l.exec(), saved); result.bank == sgpr {
		c.each(isa.VReadlaneB32, result, total, word(uint32(l.WaveSize-1)))
	} else {
		c.each(isa.VMovB32, result, total)
	}
}

func (c *combiner) identity() operand { return operand{kind: constant, value: c.op.Identity(c.bits)} }

// each emits an instruction for each word of a result and a first operand.
func (c *combiner) each(op *isa.Op, to, from operand, more ...operand) []*instr {
	for i := range int(c.sum.size) {
		c.emit(op, to.part(i), append([]operand{from.part(i)}, more...)...)
	}
	return c.out[len(c.out)-int(c.sum.size):]
}

// instruction returns the one that combines two values, if there is one.
func (c *combiner) instruction() *isa.Op {
	if op := floatOps[c.op].For(c.bits); op != nil || c.bits == 64 {
		return op
	}
	return integerOps[c.op].vector
}

// accumulate combines other, which it may overwrite, into sum.
func (c *combiner) accumulate() {
	if op := c.instruction(); op != nil {
		c.emit(op, c.sum, c.other, c.sum)
		return
	}
	lo, hi, otherLo, otherHi := c.sum.part(0), c.sum.part(1), c.other.part(0), c.other.part(1)
	mask := register(c.spare.reg, c.WaveSize/32)
	switch c.op {
	case ir.OpIAdd:
		c.emit(isa.VAddNcU32, lo, lo, otherLo)
		c.emit(isa.VCmpLtU32, mask, lo, otherLo)
		c.emit(isa.VCndmaskB32, otherLo, word(0), word(1), mask)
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
		c.emit(integerOps[c.op].vector, lo, lo, otherLo)
		c.emit(integerOps[c.op].vector, hi, hi, otherHi)
	}
}

// takeIn combines each lane with the one that a DPP control names, if any.
func (c *combiner) takeIn(control int32) {
	if op := c.instruction(); op != nil && op.Format == isa.VOP2 {
		withDPP(control, c.emit(op, c.sum, c.sum, c.sum))
		return
	}
	// A lane with no source must keep its value, a NaN too.
	if control&^15 == dppRowShr && (c.op == ir.OpFMin || c.op == ir.OpFMax) {
		c.each(isa.VMovB32, c.other, c.sum)
	} else if control&^15 == dppRowShr {
		c.each(isa.VMovB32, c.other, c.identity())
	}
	withDPP(control, c.each(isa.VMovB32, c.other, c.sum)...)
	c.accumulate()
}

func withDPP(control int32, instrs ...*instr) {
	for _, in := range instrs {
		in.imm, in.flags = control, flagDPP
	}
}

// fetchOtherRow gives each lane the last one of the other row in its 32.
func (c *combiner) fetchOtherRow() {
	last := word(^uint32(0))
	c.each(isa.VPermlanex16B32, c.other, c.sum, last, last)
}

// reduce leaves the total in every lane of a cluster, or in the upper half of a
// wave of 64.
func (c *combiner) reduce(cluster int) {
	for i, control := range []int32{int32(ir.MakeSwizzle(1, 0, 3, 2)), int32(ir.MakeSwizzle(2, 3, 0, 1)), dppRowXMask + 4, dppRowXMask + 8} {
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
	c.each(isa.VReadlaneB32, c.spare, c.sum, word(31))
	if op := c.instruction(); op != nil {
		c.emit(op, c.sum, register(c.spare.reg, int(c.sum.size)), c.sum)
		return
	}
	c.each(isa.VMovB32, c.other, c.spare)
	c.accumulate()
}

func (c *combiner) scan() {
	for n := int32(1); n < 16; n *= 2 {
		c.takeIn(dppRowShr + n)
	}
	c.fetchOtherRow()
	const oddRow = 0xffff0000
	c.enable(oddRow, oddRow)
	if c.accumulate(); c.WaveSize == 64 {
		c.enable(0, ^uint32(0))
		c.takeInLowerHalf()
	}
}

// shiftUp gives each lane of other the sum of the lane before it.
func (c *combiner) shiftUp() {
	c.move(c.exec(), c.maskOf(true))
	c.each(isa.VMovB32, c.other, c.identity())
	withDPP(dppRowShr+1, c.each(isa.VMovB32, c.other, c.sum)...)
	for lane := uint32(16); lane < uint32(c.WaveSize); lane += 16 {
		c.each(isa.VReadlaneB32, c.spare, c.sum, word(lane-1))
		c.each(isa.VWritelaneB32, c.other, c.spare, word(lane))
	}
}

// enable sets the two halves of EXEC.
func (l *lowerer) enable(low, high uint32) {
	if l.move(register(isa.Exec, 1), word(low)); l.WaveSize == 64 {
		l.move(register(isa.ExecHi, 1), word(high))
	}
}

// readOtherHalf exchanges the halves of the data through two shared VGPRs, and
// permutes the result.
func (l *lowerer) readOtherHalf(in *instr) {
	result, saved, address, data := in.defs[0], in.defs[1], in.args[0], in.args[1]
	swapped := register(l.firstLinear, 1)
	fromLow, fromHigh := register(isa.V0+isa.Reg(l.VGPRs), 1), register(isa.V0+isa.Reg(l.VGPRs+1), 1)
	l.move(saved, l.exec())
	l.enable(^uint32(0), 0)
	l.move(fromLow, data)
	l.emit(isa.SNot.B64, l.exec(), l.exec())
	l.move(fromHigh, data)
	l.move(swapped, fromLow)
	l.emit(isa.SNot.B64, l.exec(), l.exec())
	l.move(swapped, fromHigh)
	l.move(l.exec(), l.maskOf(true))
	l.emit(isa.DSBpermuteB32, swapped, address, swapped)
	l.move(l.exec(), saved)
	l.move(result, swapped)
}
