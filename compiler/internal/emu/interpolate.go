package emu

import (
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// primitiveToken is what a fragment shader is given to put into M0.
const primitiveToken = 0x5a17

func (w *wave) checkPrimitive() {
	if w.iface.Stage != ir.Fragment || w.scalarValue(int(isa.M0), 1, allLanes) != primitiveToken {
		panic(violation("has no primitive in M0"))
	}
}

// interpolate executes the VINTRP format, and its forms for 16 bits.
func (w *wave) interpolate(in *instruction) {
	w.checkPrimitive()
	active, isSecond := w.exec(), in.op == isa.VInterpP2F32 || in.op == isa.VInterpP2F16
	unused(in.neg | in.abs | int(truth(in.clamp || in.op == isa.VInterpP1lvF16)))
	var weights, partial lanes
	switch in.op {
	case isa.VInterpP2F32:
		partial = *w.source(in.dst, active)
	case isa.VInterpP2F16:
		partial = *w.source(in.src[1], active)
	}
	if in.op != isa.VInterpMovF32 {
		weights = *w.source(in.src[0], active)
	} else if in.src[0]-v0 > 2 {
		panic(violation("has no such parameter"))
	}
	target, primitive := w.target(in.dst, active), -1
	var a device.Attribute
	for lane := range device.Lanes(active) {
		if p := w.start.Primitive[lane]; int(p) != primitive {
			a, primitive = w.host.attribute(w, in, p), int(p)
		}
		var x uint64
		switch {
		case in.op == isa.VInterpMovF32:
			x = uint64([...]uint32{a.P10, a.P20, a.P0}[in.src[0]-v0])
		case isSecond:
			x = ir.OpFFma.Eval(32, 32, uint64(weights[lane]), uint64(a.P20), uint64(partial[lane]))
		default:
			x = ir.OpFFma.Eval(32, 32, uint64(weights[lane]), uint64(a.P10), uint64(a.P0))
		}
		if in.op == isa.VInterpP2F16 {
			shift := in.opSel >> 3 * 16
			x = uint64(target[lane])&^(0xffff<<shift) | ir.OpF2F.Eval(16, 32, x, 0, 0)<<shift
		}
		target[lane] = uint32(x)
	}
}
