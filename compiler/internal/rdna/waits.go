package rdna

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// A queue is a kind of instruction that finishes some time after it issues.
// Vector loads, vector stores and LDS accesses each finish in order, so waiting
// for one lets the later ones go on. Scalar loads and exports do not, and scalar
// loads share their counter with LDS.
type queue uint8

const (
	queueLoad queue = iota
	queueStore
	queueLDS
	queueScalar
	queueExport
	numQueues
)

func queueOf(in *instr) (queue, bool) {
	switch in.op.Class {
	case isa.ClassVMEM:
		if len(in.defs) > 0 {
			return queueLoad, true
		}
		return queueStore, in.op.Has(isa.Stores)
	case isa.ClassLDS:
		return queueLDS, true
	case isa.ClassSMEM:
		return queueScalar, true
	}
	return queueExport, in.op == isa.Export
}

// The fields of s_waitcnt. Their largest values wait for nothing.
const (
	noWait    = 63
	noExpWait = 7
)

// A wait gives the most instructions that may still be under way in each queue.
type wait [numQueues]uint8

var waitForNothing = wait{noWait, noWait, noWait, noWait, noWait}

func (w wait) immediate() int32 {
	load, lgkm := int32(w[queueLoad]), int32(min(w[queueLDS], w[queueScalar]))
	return load&15 | int32(min(w[queueExport], noExpWait))<<4 | lgkm<<8 | load>>4<<14
}

// waitOf is the inverse of [wait.immediate], and reads s_waitcnt_vscnt too.
func waitOf(in *instr) wait {
	if in.op == isa.SWaitcntVscnt {
		return wait{noWait, uint8(in.imm), noWait, noWait, noWait}
	}
	lgkm, export := uint8(in.imm>>8&63), uint8(in.imm>>4&7)
	if export == noExpWait {
		export = noWait
	}
	return wait{uint8(in.imm&15 | in.imm>>14<<4), noWait, lgkm, lgkm, export}
}

// A pending register is still to be written, or read by an export.
type pending struct {
	reg   isa.Reg
	queue queue
	// later is how many instructions of the queue are sure to have followed.
	later uint8
}

// memoryOrder stands for the register of a write, or of a read of writable
// memory, which a barrier waits for.
const memoryOrder = isa.Null

// insertWaits makes each instruction wait for the registers that it touches. It
// finds what may be pending at the start of each block by iterating over the
// loops, and then emits.
func insertWaits(p *Program) {
	atStart := make([][]pending, len(p.blocks))
	for _, first := range p.prologLoads() {
		for i := range isa.Reg(4) {
			atStart[0] = append(atStart[0], pending{reg: first + i, queue: queueLoad})
		}
	}
	w := waiter{Program: p}
	stale := slices.Repeat([]bool{true}, len(p.blocks))
	for i := 0; i < len(p.blocks) && len(p.blocks) > 1; i++ {
		if b := p.blocks[i]; stale[i] {
			w.walk(b, atStart[i])
			stale[i] = false
			for _, succ := range b.succs {
				if mergePending(&atStart[succ.index], w.pending) {
					stale[succ.index], i = true, min(i, succ.index-1)
				}
			}
		}
	}
	for _, b := range p.blocks {
		w.out = make([]*instr, 0, len(b.instrs)+len(b.instrs)/8)
		w.walk(b, atStart[b.index])
		b.instrs = w.out
	}
}

func mergePending(into *[]pending, from []pending) (changed bool) {
	for _, e := range from {
		i := slices.IndexFunc(*into, func(old pending) bool { return old.reg == e.reg && old.queue == e.queue })
		switch {
		case i < 0:
			*into, changed = append(*into, e), true
		case e.later < (*into)[i].later:
			(*into)[i], changed = e, true
		}
	}
	return changed
}

type waiter struct {
	*Program
	pending []pending
	count   [isa.NumRegs]uint8 // how many entries each register has
	out     []*instr           // nil while only the state is wanted
}

func (w *waiter) walk(b *block, start []pending) {
	w.pending = w.pending[:0]
	clear(w.count[:])
	for _, e := range start {
		w.add(e)
	}
	for i, in := range b.instrs {
		need := w.needs(in)
		// Wait once for a whole clause, as far as that is known at its start.
		for k := i + 1; need != waitForNothing && k < len(b.instrs) && sameClause(in, b.instrs[k]); k++ {
			for q, n := range w.needs(b.instrs[k]) {
				need[q] = min(need[q], n)
			}
		}
		if need != waitForNothing {
			w.waitFor(need)
		}
		if w.issue(in); w.out != nil && in.op == opBarrier {
			w.out = append(w.out, w.barrierCode(ir.Barrier(in.imm))...)
		} else if w.out != nil {
			w.out = append(w.out, in)
		}
	}
}

func (w *waiter) add(e pending) {
	w.pending = append(w.pending, e)
	w.count[e.reg]++
}

func (w *waiter) needs(in *instr) wait {
	need := waitForNothing
	if len(w.pending) == 0 {
		return need
	}
	touch := func(o *operand, written bool) {
		for r := o.reg; o.isReg() && r < o.reg+isa.Reg(o.size) && o.reg != isa.Null; r++ {
			for i := 0; w.count[r] > 0 && i < len(w.pending); i++ {
				if e := w.pending[i]; e.reg == r && (written || e.queue != queueExport) {
					need[e.queue] = min(need[e.queue], e.later)
				}
			}
		}
	}
	for i := range in.args {
		touch(&in.args[i], false)
	}
	for i := range in.defs {
		touch(&in.defs[i], true)
	}
	if in.has(flagLeaves) {
		for _, e := range w.pending {
			if e.reg != memoryOrder {
				need[e.queue] = 0
			}
		}
	}
	if in.op == opBarrier {
		for _, e := range w.pending {
			if part := ir.Barrier(in.imm); e.reg == memoryOrder && (e.queue == queueLDS && part&ir.BarrierShared != 0 && w.wavesPerWorkgroup() > 1 ||
				e.queue != queueLDS && part&ir.BarrierDevice != 0) {
				need[e.queue] = 0
			}
		}
	}
	return need
}

func (w *waiter) waitFor(need wait) {
	need[queueLDS] = min(need[queueLDS], need[queueScalar])
	if need[queueLDS] == 0 {
		need[queueScalar] = 0
	}
	w.pending = slices.DeleteFunc(w.pending, func(e pending) bool {
		if e.later < need[e.queue] {
			return false
		}
		w.count[e.reg]--
		return true
	})
	if w.out == nil {
		return
	}
	if imm := need.immediate(); imm != waitForNothing.immediate() {
		w.out = append(w.out, w.newInstr(isa.SWaitcnt, nil))
		w.out[len(w.out)-1].imm = imm
	}
	if need[queueStore] != noWait {
		w.out = append(w.out, w.newInstr(isa.SWaitcntVscnt, nil, register(isa.Null, 1)))
	}
}

func (w *waiter) issue(in *instr) {
	q, ok := queueOf(in)
	if !ok {
		return
	}
	ordered := false
	for i := range w.pending {
		switch e := &w.pending[i]; {
		case e.queue != q:
		case e.reg == memoryOrder:
			ordered = true
		case q == queueLoad || q == queueLDS:
			e.later = min(e.later+1, noWait-1)
		}
	}
	if !ordered && (in.op.Has(isa.Stores) || in.has(flagMutable)) && in.op.Format != isa.Scratch {
		w.add(pending{reg: memoryOrder, queue: q})
	}
	regs := in.defs
	if q == queueExport {
		regs = in.args
	}
	for _, o := range regs {
		for i := isa.Reg(0); o.isReg() && i < isa.Reg(o.size); i++ {
			if q != queueExport || w.count[o.reg+i] == 0 {
				w.add(pending{reg: o.reg + i, queue: q})
			}
		}
	}
}
