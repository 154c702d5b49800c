package rdna

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

func queueOf(in *instr) (isa.Queue, bool) { return in.op.Queue(len(in.defs) > 0) }

// A pending register is still to be written, or read by an export.
type pending struct {
	reg   isa.Reg
	queue isa.Queue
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
	for _, first := range p.PrologLoads() {
		for i := range isa.Reg(4) {
			atStart[0] = append(atStart[0], pending{reg: first + i, queue: isa.QueueLoad})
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
		for k := i + 1; need != isa.WaitForNothing && k < len(b.instrs) && sameClause(in, b.instrs[k]); k++ {
			for q, n := range w.needs(b.instrs[k]) {
				need[q] = min(need[q], n)
			}
		}
		if need != isa.WaitForNothing {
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

func (w *waiter) needs(in *instr) isa.Wait {
	need := isa.WaitForNothing
	if len(w.pending) == 0 {
		return need
	}
	touch := func(o *operand, written bool) {
		for r := o.reg; o.isReg() && r < o.reg+isa.Reg(o.size) && o.reg != isa.Null; r++ {
			for i := 0; w.count[r] > 0 && i < len(w.pending); i++ {
				if e := w.pending[i]; e.reg == r && (written || e.queue != isa.QueueExport) {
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
			if part := ir.Barrier(in.imm); e.reg == memoryOrder && (e.queue == isa.QueueLDS && part&ir.BarrierShared != 0 && w.wavesPerWorkgroup() > 1 ||
				e.queue != isa.QueueLDS && part&ir.BarrierDevice != 0) {
				need[e.queue] = 0
			}
		}
	}
	return need
}

func (w *waiter) waitFor(need isa.Wait) {
	need[isa.QueueLDS] = min(need[isa.QueueLDS], need[isa.QueueScalar])
	if need[isa.QueueLDS] == 0 {
		need[isa.QueueScalar] = 0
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
	// Stores have a counter, and an instruction, of their own.
	stores := isa.WaitForNothing
	stores[isa.QueueStore], need[isa.QueueStore] = need[isa.QueueStore], isa.NoWait
	if need != isa.WaitForNothing {
		w.out = append(w.out, w.newInstr(isa.SWaitcnt, nil))
		w.out[len(w.out)-1].wait = need
	}
	if stores != isa.WaitForNothing {
		w.out = append(w.out, w.newInstr(isa.SWaitcntVscnt, nil, register(isa.Null, 1)))
		w.out[len(w.out)-1].wait = stores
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
		case q == isa.QueueLoad || q == isa.QueueLDS:
			e.later = min(e.later+1, w.target.Counters[q]-1)
		}
	}
	if !ordered && (in.op.Has(isa.Stores) || in.has(flagMutable)) && in.op.Format != isa.Scratch {
		w.add(pending{reg: memoryOrder, queue: q})
	}
	regs := in.defs
	if q == isa.QueueExport {
		regs = in.args
	}
	for _, o := range regs {
		for i := isa.Reg(0); o.isReg() && i < isa.Reg(o.size); i++ {
			if q != isa.QueueExport || w.count[o.reg+i] == 0 {
				w.add(pending{reg: o.reg + i, queue: q})
			}
		}
	}
}
