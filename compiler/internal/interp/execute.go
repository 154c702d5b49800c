package interp

import (
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// execute runs one instruction in the lanes of exec.
func (w *wave) execute(v *ir.Value) {
	switch {
	case v.IsALU():
		w.alu(v)
	case v.Op == ir.OpConst:
		w.setAll(v, 0, cell{bits: v.Imm})
	case v.Op == ir.OpLoadVar:
		w.loadVariable(v)
	case v.Op == ir.OpStoreVar:
		w.storeVariable(v)
	case v.Space() != ir.NoSpace:
		w.access(v)
	case v.Has(ir.Image):
		w.image(v)
	case v.Has(ir.Quad):
		w.quad(v)
	case v.Op == ir.OpMatrixProduct:
		w.matrixProduct(v)
	case v.Has(ir.Subgroup):
		w.subgroup(v)
	default:
		w.intrinsic(v)
	}
}

func (w *wave) intrinsic(v *ir.Value) {
	switch v.Op {
	case ir.OpUndef:
		for c := range int(v.Type.Comps) {
			w.setAll(v, c, undefined(v.Type.Bits))
		}
	case ir.OpSysval:
		w.sysval(v)
	case ir.OpLoadInput, ir.OpInterpolate, ir.OpLoadVertex:
		w.input(v)
	case ir.OpStoreOutput:
		w.storeOutput(v)
	case ir.OpBufferSize:
		w.bufferSize(v)
	case ir.OpSceneAddress:
		w.sceneAddress(v)
	case ir.OpIntersectRay:
		w.intersectRay(v)
	case ir.OpBarrier:
		w.barrier(ir.Barrier(v.Imm))
	case ir.OpLeeway:
		w.leeway(v)
	case ir.OpDiscardIf, ir.OpDemoteIf:
		w.kill(v)
	case ir.OpIsHelper:
		cells := w.cells(v, 0)
		for lane := range device.Lanes(w.exec) {
			cells[lane] = cell{^w.live >> lane & 1, w.taintOf(1 << lane)}
		}
	default:
		panic("interp: no semantics for " + v.Op.String())
	}
}

func (w *wave) barrier(b ir.Barrier) {
	if b&ir.BarrierWorkgroup != 0 {
		w.phase++
		resumed := w.pause(struct{}{})
		if !resumed { // the wave has been abandoned
			w.running, w.exec = 0, 0
		}
	}
	w.startInterval()
}

func (w *wave) kill(v *ir.Value) {
	killed, u := w.test(w.arg(v, 0))
	w.killOnUnknown(u)
	w.live &^= killed
	if v.Op == ir.OpDiscardIf {
		w.running &^= killed
	}
	w.retired |= w.running &^ wholeQuads(w.live)
	w.running &= wholeQuads(w.live)
	w.exec &= w.running
}
