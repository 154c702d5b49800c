package lower

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

func queueOf(in *mir.Instr) (isa.Queue, bool) { return in.Op.Queue(len(in.Defs) > 0) }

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

// InsertWaits makes each instruction wait for the registers that it touches. It
// finds what may be pending at the start of each block by iterating over the
// loops, and then emits.
func InsertWaits(p *mir.Program) {
	atStart := make([][]pending, len(p.Blocks))
	for _, first := range p.PrologLoads() {
		for i := range isa.Reg(4) {
			atStart[0] = append(atStart[0], pending{reg: first + i, queue: isa.QueueLoad})
		}
	}
	w := waiter{Program: p}
	stale := slices.Repeat([]bool{true}, len(p.Blocks))
	for i := 0; i < len(p.Blocks) && len(p.Blocks) > 1; i++ {
		if b := p.Blocks[i]; stale[i] {
			w.walk(b, atStart[i])
			stale[i] = false
			for _, succ := range b.Succs {
				if mergePending(&atStart[succ.Index], w.pending) {
					stale[succ.Index], i = true, min(i, succ.Index-1)
				}
			}
		}
	}
	for _, b := range p.Blocks {
		w.out = make([]*mir.Instr, 0, len(b.Instrs)+len(b.Instrs)/8)
		w.walk(b, atStart[b.Index])
		b.Instrs = w.out
	}
}

// WaitAtOnce waits for each instruction that takes time as soon as it has issued,
// and so needs no analysis.
func WaitAtOnce(p *mir.Program) {
	w := waiter{Program: p}
	for _, b := range p.Blocks {
		w.out = []*mir.Instr{}
		if b.Index == 0 {
			w.waitFor(isa.Wait{}) // for a prolog's loads
		}
		for _, in := range b.Instrs {
			w.Origin = in.Origin
			w.emit(in)
			if _, takesTime := queueOf(in); takesTime {
				w.waitFor(isa.Wait{})
			}
		}
		b.Instrs = w.out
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
	*mir.Program
	pending []pending
	count   [isa.NumRegs]uint8 // how many entries each register has
	out     []*mir.Instr       // nil while only the state is wanted
}

func (w *waiter) walk(b *mir.Block, start []pending) {
	w.pending = w.pending[:0]
	clear(w.count[:])
	for _, e := range start {
		w.add(e)
	}
	for i, in := range b.Instrs {
		w.Origin = in.Origin
		need := w.needs(in)
		// Wait once for a whole clause, as far as that is known at its start.
		for k := i + 1; need != isa.WaitForNothing && k < len(b.Instrs) && sameClause(in, b.Instrs[k]); k++ {
			for q, n := range w.needs(b.Instrs[k]) {
				need[q] = min(need[q], n)
			}
		}
		if in.Op.Format == isa.VINTERP {
			in.Wait = isa.WaitForNothing
			in.Wait[isa.QueueParameter], need[isa.QueueParameter] = need[isa.QueueParameter], isa.NoWait
			w.retire(in.Wait)
		}
		if need != isa.WaitForNothing {
			w.waitFor(need)
		}
		w.issue(in)
		if w.out != nil {
			w.emit(in)
		}
	}
}

func (w *waiter) emit(in *mir.Instr) {
	if in.Op == mir.OpBarrier {
		w.out = append(w.out, barrierCode(w.Program, ir.Barrier(in.Imm))...)
	} else {
		w.out = append(w.out, in)
	}
}

func (w *waiter) add(e pending) {
	w.pending = append(w.pending, e)
	w.count[e.reg]++
}

func (w *waiter) needs(in *mir.Instr) isa.Wait {
	need := isa.WaitForNothing
	if len(w.pending) == 0 {
		return need
	}
	touch := func(o *mir.Operand, written bool) {
		for r := o.Reg; o.IsReg() && r < o.Reg+isa.Reg(o.Size) && o.Reg != isa.Null; r++ {
			for i := 0; w.count[r] > 0 && i < len(w.pending); i++ {
				if e := w.pending[i]; e.reg == r && (written || e.queue != isa.QueueExport) {
					need[e.queue] = min(need[e.queue], e.later)
				}
			}
		}
	}
	for i := range in.Args {
		touch(&in.Args[i], false)
	}
	for i := range in.Defs {
		touch(&in.Defs[i], true)
	}
	if in.WritesExec() {
		touch(new(w.Exec()), true)
	}
	if in.Has(mir.FlagLeaves) {
		for _, e := range w.pending {
			if e.reg != memoryOrder {
				need[e.queue] = 0
			}
		}
	}
	if in.Has(mir.FlagAfterStores) && slices.Contains(w.pending, pending{reg: memoryOrder, queue: isa.QueueStore}) {
		need[isa.QueueStore] = 0
	}
	if in.Op == mir.OpBarrier {
		for _, e := range w.pending {
			if part := ir.Barrier(in.Imm); e.reg == memoryOrder && (e.queue == isa.QueueLDS && part&ir.BarrierShared != 0 && w.WavesPerWorkgroup() > 1 ||
				e.queue != isa.QueueLDS && part&(ir.BarrierDevice|ir.BarrierLeave) != 0) {
				need[e.queue] = 0
			}
		}
	}
	return need
}

// shareCounter makes a wait the same for two queues that have one counter, of which
// only the first finishes in order.
func shareCounter(need *isa.Wait, ordered, unordered isa.Queue) {
	need[ordered] = min(need[ordered], need[unordered])
	if need[ordered] == 0 {
		need[unordered] = 0
	}
}

// retire forgets what a wait has drained.
func (w *waiter) retire(need isa.Wait) {
	w.pending = slices.DeleteFunc(w.pending, func(e pending) bool {
		if e.later < need[e.queue] {
			return false
		}
		w.count[e.reg]--
		return true
	})
}

func (w *waiter) waitFor(need isa.Wait) {
	shareCounter(&need, isa.QueueLDS, isa.QueueScalar)
	if w.Target.Has(isa.LdsParamLoad) {
		shareCounter(&need, isa.QueueParameter, isa.QueueExport)
	}
	w.retire(need)
	if w.out == nil {
		return
	}
	// Stores have a counter, and an instruction, of their own.
	stores := isa.WaitForNothing
	stores[isa.QueueStore], need[isa.QueueStore] = need[isa.QueueStore], isa.NoWait
	if need != isa.WaitForNothing {
		w.out = append(w.out, w.NewInstr(isa.SWaitcnt, nil))
		w.out[len(w.out)-1].Wait = need
	}
	if stores != isa.WaitForNothing {
		w.out = append(w.out, w.NewInstr(isa.SWaitcntVscnt, nil, mir.Register(isa.Null, 1)))
		w.out[len(w.out)-1].Wait = stores
	}
}

func (w *waiter) issue(in *mir.Instr) {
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
		case q == isa.QueueLoad || q == isa.QueueLDS || q == isa.QueueParameter:
			e.later = min(e.later+1, w.Target.Counters[q]-1)
		}
	}
	if !ordered && (in.Op.Has(isa.Stores) || in.Has(mir.FlagMutable)) && in.Op.Format != isa.Scratch {
		w.add(pending{reg: memoryOrder, queue: q})
	}
	regs := in.Defs
	if q == isa.QueueExport {
		regs = append(slices.Clip(in.Args), w.Exec()) // it reads even EXEC late
	}
	for _, o := range regs {
		for i := isa.Reg(0); o.IsReg() && i < isa.Reg(o.Size); i++ {
			if q != isa.QueueExport || w.count[o.Reg+i] == 0 {
				w.add(pending{reg: o.Reg + i, queue: q})
			}
		}
	}
}
