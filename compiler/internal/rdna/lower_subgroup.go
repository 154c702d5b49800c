package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// A combiner emits a reduction or a scan, in the order that the IR specifies.
// It works with all lanes enabled, in two linear VGPRs.
type combiner struct {
	*lowerer
	op              *isa.Op
	sum, other      operand
	spare, identity operand
}

func (l *lowerer) combineLanes(in *instr) {
	result, saved := in.defs[0], in.defs[1]
	c := combiner{l, in.combine, register(l.firstLinear, 1), register(l.firstLinear+1, 1), in.defs[2], in.args[1]}
	l.emit(isa.SOrSaveExec.For(l.WaveSize), saved, l.maskOf(true))
	l.emit(isa.VCndmask, c.sum, c.identity, in.args[0], saved)
	total := c.sum
	if in.op == opReduce {
		c.reduce(int(in.imm))
	} else if c.scan(); in.op == opScanExclusive {
		c.shiftUp()
		total = c.other
	}
	l.move(l.exec(), saved)
	if result.bank == sgpr {
		l.emit(isa.VReadLane, result, total, word(uint32(l.WaveSize-1)))
	} else {
		l.move(result, total)
	}
}

// takeIn combines each lane with the one that a DPP control names, if any.
func (c *combiner) takeIn(control int32) {
	if c.op.Format == isa.VOP2 {
		c.withDPP(c.emit(c.op, c.sum, c.sum, c.sum), control)
		return
	}
	c.move(c.other, c.identity)
	c.withDPP(c.emit(isa.VMov, c.other, c.sum), control)
	c.emit(c.op, c.sum, c.other, c.sum)
}

func (c *combiner) withDPP(in *instr, control int32) { in.imm, in.flags = control, flagDPP }

// fetchOtherRow gives each lane the last one of the other row in its 32.
func (c *combiner) fetchOtherRow() {
	last := word(^uint32(0))
	c.emit(isa.VPermLaneX16, c.other, c.sum, last, last)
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
		c.emit(c.op, c.sum, c.other, c.sum)
	}
	if cluster > 32 {
		c.takeInLowerHalf()
	}
}

func (c *combiner) takeInLowerHalf() {
	c.emit(isa.VReadLane, c.spare, c.sum, word(31))
	c.emit(c.op, c.sum, c.spare, c.sum)
}

func (c *combiner) scan() {
	for n := int32(1); n < 16; n *= 2 {
		c.takeIn(dppRowShr + n)
	}
	c.fetchOtherRow()
	const oddRow = 0xffff0000
	c.enable(oddRow, oddRow)
	c.emit(c.op, c.sum, c.other, c.sum)
	if c.WaveSize == 64 {
		c.enable(0, ^uint32(0))
		c.takeInLowerHalf()
	}
}

// shiftUp gives each lane of other the sum of the lane before it.
func (c *combiner) shiftUp() {
	c.move(c.exec(), c.maskOf(true))
	c.move(c.other, c.identity)
	c.withDPP(c.emit(isa.VMov, c.other, c.sum), dppRowShr+1)
	for lane := uint32(16); lane < uint32(c.WaveSize); lane += 16 {
		c.emit(isa.VReadLane, c.spare, c.sum, word(lane-1))
		c.emit(isa.VWriteLane, c.other, c.spare, word(lane))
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
	l.emit(isa.DSBpermute, swapped, address, swapped)
	l.move(l.exec(), saved)
	l.move(result, swapped)
}
