package emu

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

const allLanes = ^uint64(0)

// scalar executes the SOP1, SOP2 and SOPC formats.
func (w *wave) scalar(in *instruction) {
	op, n := in.op, in.op.Dst.Dwords(0)
	switch op {
	case isa.SMov.B32, isa.SMov.B64:
		w.moveScalar(in, in.src[0], n)
		return
	case isa.SSetpcB64:
		w.jump(w.scalarValue(in.src[0], 2, allLanes))
		return
	case isa.SCselect.B32, isa.SCselect.B64:
		if w.scc {
			w.moveScalar(in, in.src[0], n)
		} else {
			w.moveScalar(in, in.src[1], n)
		}
		return
	}
	var x [2]uint64
	// A swap by three exclusive ors is a move too.
	swaps := op == isa.SXor.B32 && (in.dst == in.src[0] || in.dst == in.src[1])
	for i, t := range op.Src {
		if swaps {
			x[i] = w.uniformSource(in, in.src[i], t, 0)
		} else {
			x[i] = w.uniformSource(in, in.src[i], t, allLanes)
		}
	}
	if op.Has(isa.WritesExec) {
		old := w.scalarValue(int(isa.Exec), n, allLanes)
		w.setScalar(in.dst, n, old)
		w.setScalar(int(isa.Exec), n, in.compute(x[0], old, 0))
		w.scc = w.exec() != 0
		return
	}
	result, scc := w.scalarResult(in, x[0], x[1])
	if op.Has(isa.WritesSCC) {
		w.scc = scc
	}
	if n > 0 {
		w.setScalar(in.dst, n, result)
	}
}

func (w *wave) jump(address uint64) {
	if address == epilogAddress {
		w.runEpilog()
		return
	}
	w.pc = int(address-codeAddress) / 4
}

// scalarResult returns an instruction's result, and its SCC if it sets that.
func (w *wave) scalarResult(in *instruction, a, b uint64) (uint64, bool) {
	switch in.op {
	case isa.SGetpcB64:
		return codeAddress + 4*uint64(w.pc), false
	case isa.SAddcU32:
		if w.scc {
			a++
		}
		fallthrough
	case isa.SAddU32:
		return a + b, a+b > ir.Ones(32)
	}
	result := in.compute(a, b, 0)
	if shift := slices.Index(isa.SLshlAdd[:], in.op); shift > 0 {
		return result, a<<shift+b > ir.Ones(32)
	}
	switch in.op {
	case isa.SSubU32:
		return result, b > a
	case isa.SMinI32, isa.SMinU32, isa.SMaxI32, isa.SMaxU32:
		return result, result != b
	}
	return result, result != 0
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
	} else if written[0]&written[1] == 0 {
		panic(violation("sets a special register from one that was never written"))
	}
}

// control executes the SOPP and SOPK formats.
func (w *wave) control(in *instruction) {
	taken := false
	switch in.op {
	case isa.SMovkI32:
		w.setScalar(in.dst, 1, uint64(in.imm))
	case isa.SSetregB32:
		half := bitField(in.imm).bits(5, 0) - isa.FlatScratchLo
		if half&^1 != 0 || bitField(in.imm).bits(15, 6) != 31<<5 {
			panic(violation("sets an unknown hardware register"))
		}
		w.scratchBase[half] = uint32(w.scalarValue(in.dst, 1, allLanes))
	case isa.SWaitcnt:
		w.wait(bitField(in.imm))
	case isa.SEndpgm:
		w.end()
	case isa.SBranch:
		taken = true
	case isa.SCbranchScc0, isa.SCbranchScc1:
		taken = w.scc == (in.op == isa.SCbranchScc1)
	case isa.SCbranchExecz, isa.SCbranchExecnz:
		taken = (w.exec() == 0) == (in.op == isa.SCbranchExecz)
	}
	if taken {
		w.pc += in.imm
	}
}
