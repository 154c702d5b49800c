package emu

import "github.com/shaderstat/shaderstat/compiler/internal/isa"

const allLanes = ^uint64(0)

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// scalar executes the SOP1, SOP2 and SOPC formats, and the arithmetic of SOPK.
func (w *wave) scalar(in *instruction) {
	n := in.op.Dst.Dwords(0)
	switch in.op {
	case isa.SMovB32, isa.SMovB64:
		w.moveScalar(in, in.src[0], n)
	case isa.SCmovB32, isa.SCmovB64:
		if w.scc {
			w.moveScalar(in, in.src[0], n)
		}
	case isa.SCselectB32, isa.SCselectB64:
		w.moveScalar(in, in.src[truth(!w.scc)], n)
	case isa.SGetpcB64:
		w.setScalar(in.dst, n, w.nextAddress())
	case isa.SSetpcB64:
		w.host.jump(w, w.scalarValue(in.src[0], 2, allLanes))
	case isa.SSwappcB64:
		address := w.scalarValue(in.src[0], 2, allLanes)
		w.setScalar(in.dst, n, w.nextAddress())
		w.host.jump(w, address)
	default:
		w.scalarArithmetic(in, n)
	}
}

func (w *wave) scalarArithmetic(in *instruction, n int) {
	op, needed := in.op, allLanes
	// A swap by three exclusive ors is a move too.
	if op == isa.SXorB32 && (in.dst == in.src[0] || in.dst == in.src[1]) {
		needed = 0
	}
	var x [2]uint64
	for i, t := range op.Src {
		x[i] = w.uniformSource(in, in.src[i], t, needed)
	}
	if op.Has(isa.WritesExec) {
		w.changeExec(in, x[0], n)
		return
	}
	if op.Has(isa.Accumulates) {
		x[1] = w.scalarValue(in.dst, n, allLanes)
	}
	result := in.compute(x[0], x[1], truth(w.scc))
	if in.carryOut != nil {
		w.scc = in.carryOut(x[0], x[1], truth(w.scc)) != 0
	} else if op.Has(isa.WritesSCC) {
		w.scc = result != 0
	}
	if n > 0 {
		w.setScalar(in.dst, n, result)
	}
}

// changeExec combines a mask with EXEC, and saves the old value or the new.
func (w *wave) changeExec(in *instruction, mask uint64, n int) {
	saved := w.scalarValue(int(isa.Exec), n, allLanes)
	result := in.compute(mask, saved, 0)
	switch in.op {
	case isa.SAndn1WrexecB32, isa.SAndn1WrexecB64, isa.SAndn2WrexecB32, isa.SAndn2WrexecB64:
		saved = result
	}
	w.setScalar(in.dst, n, saved)
	w.setScalar(int(isa.Exec), n, result)
	w.scc = result != 0
}

func (w *wave) moveScalar(in *instruction, from, n int) {
	written := [2]uint64{allLanes, allLanes}
	x := w.uniformSource(in, from, in.op.Dst, 0)
	if from < sourceZero && from != int(isa.Null) {
		copy(written[:n], w.written[from:])
	}
	w.setScalar(in.dst, n, x)
	if in.dst < int(isa.M0) {
		copy(w.written[in.dst:], written[:n])
	} else if written[0]&written[1] == 0 && !w.lenient {
		panic(violation("sets a special register from one that was never written"))
	}
}

func (w *wave) nextAddress() uint64 { return w.address + 4*uint64(w.pc) }
