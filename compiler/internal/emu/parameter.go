package emu

import (
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// RDNA3 interpolates in two steps. A load leaves a parameter in these lanes of each quad,
// and arithmetic then reads it from there, whether they are active or not.
const (
	laneOfOrigin = iota
	laneOfFirstSlope
	laneOfSecondSlope
)

func (d *decoder) parameterLoad(w bitField) {
	d.opcode(isa.LDSDIR, w.bits(21, 20))
	d.execute, d.dst, d.allowed = (*wave).loadParameter, v0+w.bits(7, 0), w.bits(19, 16)
	d.imm, d.mask = w.bits(15, 10), w.bits(9, 8)
}

// loadParameter writes all lanes of each quad that has an active one.
func (w *wave) loadParameter(in *instruction) {
	w.checkPrimitive()
	const firstLanes = 0x1111111111111111
	active := w.exec()
	quads := (active | active>>1 | active>>2 | active>>3) & firstLanes
	target, primitive := w.target(in.dst, quads*0xf), -1
	var a device.Attribute
	for lane := range device.Lanes(quads) {
		if p := w.start.Primitive[lane]; int(p) != primitive {
			a, primitive = w.host.attribute(w, in, p), int(p)
		}
		*(*[4]uint32)(target[lane:]) = [4]uint32{laneOfOrigin: a.P0, laneOfFirstSlope: a.P10, laneOfSecondSlope: a.P20}
	}
	w.issue(parameters, in.dst, 1)
}

func (d *decoder) quadInterpolation(w, x bitField) {
	d.opcode(isa.VINTERP, w.bits(22, 16))
	d.dst, d.src = v0+w.bits(7, 0), [4]int{x.bits(8, 0), x.bits(17, 9), x.bits(26, 18)}
	d.allowed, d.opSel, d.clamp, d.neg = w.bits(10, 8), w.bits(14, 11), w.bit(15), x.bits(31, 29)
	d.finishVector()
	d.execute, d.meaning = (*wave).interpolateQuad, quadStep(d.op)
}

// quadStep returns the meaning of an interpolation, whose operands have been widened.
func quadStep(op *isa.Op) meaning {
	single := number{'f', 32}
	m := floatMeaning("fma", single, 32)
	if op.Dst == isa.F16 {
		fma, narrow := m, conversion("", number{'f', 16}, single)
		m.compute = func(a, b, c uint64) uint64 { return narrow.compute(fma.compute(a, b, c), 0, 0) }
		m.truncated = func(a, b, c uint64) uint64 { return narrow.truncated(fma.truncated(a, b, c), 0, 0) }
	}
	if strings.Contains(op.Name, "_rtz_") {
		m.compute = m.truncated
	}
	return m
}

// interpolateQuad multiplies a slope by a weight. The first step adds the origin, and the
// second the lane's own result of the first. As on RDNA2, denormals are taken to survive.
func (w *wave) interpolateQuad(in *instruction) {
	w.drain(exports, in.allowed)
	w.retire()
	var x [3]column
	active := w.exec()
	for i := range x {
		w.fetch(in, i, &x[i], active)
		for lane := 0; lane < len(x[i]) && in.types[i] == isa.F16; lane++ {
			x[i][lane] = ir.OpF2F.Eval(32, 16, x[i][lane], 0, 0)
		}
	}
	if strings.Contains(in.op.Name, "_p10_") {
		broadcast(&x[0], laneOfFirstSlope)
		broadcast(&x[2], laneOfOrigin)
	} else {
		broadcast(&x[0], laneOfSecondSlope)
	}
	result := &x[0]
	apply(w.arithmeticOf(in), result, &x, active)
	if in.clamp {
		w.finishFloat(in, result, active)
	}
	w.deliver(in, result, active)
}

// broadcast gives all lanes of each quad the value of one.
func broadcast(x *column, from int) {
	for lane := range x {
		x[lane] = x[lane&^3+from]
	}
}
