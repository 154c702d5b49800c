package emu

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/pm4"
	"github.com/shaderstat/shaderstat/internal/dispatch"
)

func pointCoordinate(channel int) device.Attribute {
	p := device.PointCoordinates[channel%2]
	return device.Attribute{P0: math.Float32bits(p[0]), P10: math.Float32bits(p[1] - p[0]), P20: math.Float32bits(p[2] - p[0])}
}

// attribute finds a parameter of the vertex shader as the hardware does.
func (h *driverHost) attribute(_ *wave, in *instruction, primitive uint8) device.Attribute {
	const isDefault, isFlat, isPerPrimitive, isPointCoordinate, hasHalves = 5, 10, 12, 17, 19
	perVertex, perPrimitive := h.state.Bits(pm4.InputControl, 5, 0), h.state.Bits(pm4.InputControl, 13, 9)
	control := bitField(h.state[pm4.AttributeSource+4*pm4.Register(in.imm)])
	switch {
	case in.imm >= perVertex+perPrimitive:
		panic(violation("has no such attribute"))
	case control.bit(isPointCoordinate):
		return pointCoordinate(in.mask)
	case control.bit(isDefault) && !control.bit(isFlat):
		// One bit makes the fourth channel 1, and the other the first three.
		return device.Attribute{P0: math.Float32bits(float32(truth(control.bit(9 - in.mask/3))))}
	}
	slot := 4*control.bits(4, 0) + in.mask
	if h.Vertices == nil || h.Vertices.exported.Outputs[slot] == nil {
		return device.Attribute{}
	}
	if in.imm >= perVertex || control.bit(isPerPrimitive) {
		return device.Attribute{P0: h.Vertices.exported.Outputs[slot][h.Triangles[primitive]]}
	}
	corners := [3]uint32(h.Vertices.Parameters[slot][3*h.Triangles[primitive]:])
	switch {
	case control.bit(isDefault): // with isFlat, this asks for the value at each vertex
		return device.Attribute{P0: corners[0], P10: corners[1], P20: corners[2]}
	case in.op.Format == isa.VOP3:
		corners = widenCorners(corners, 16*truth(in.high))
	case in.op == isa.LdsParamLoad && control.bit(hasHalves):
		return packAttributes(plane(widenCorners(corners, 0)), plane(widenCorners(corners, 16)))
	}
	if control.bit(isFlat) {
		return device.Attribute{P0: corners[0]}
	}
	return plane(corners)
}

// plane returns the attribute that has some values at a triangle's corners.
func plane(corners [3]uint32) device.Attribute {
	slope := func(to int) uint32 {
		return math.Float32bits(math.Float32frombits(corners[to]) - math.Float32frombits(corners[0]))
	}
	return device.Attribute{P0: corners[0], P10: slope(1), P20: slope(2)}
}

func widenCorners(corners [3]uint32, shift uint64) [3]uint32 {
	for i, x := range corners {
		corners[i] = unpackHalf[halfFloats](uint16(x >> shift))
	}
	return corners
}

func packAttributes(low, high device.Attribute) device.Attribute {
	pack := func(low, high uint32) uint32 {
		return uint32(ir.OpF2F.Eval(16, 32, uint64(low), 0, 0) | ir.OpF2F.Eval(16, 32, uint64(high), 0, 0)<<16)
	}
	return device.Attribute{P0: pack(low.P0, high.P0), P10: pack(low.P10, high.P10), P20: pack(low.P20, high.P20)}
}

// attributeRing knows the ring by its address. The stride must be what the hardware was
// told, since that finds the parameters by it.
func (h *driverHost) attributeRing(w *wave, in *instruction) (ringStore, bool) {
	const parameterBytes = 16
	d := w.bufferDescriptor(in.src[1])
	if h.stage != pm4.NGG || d.address != uint64(h.state[pm4.AttributeRing])<<16&dispatch.AddressMask {
		return ringStore{}, false
	}
	unused(int(truth(in.offen)))
	parameters := 1 + h.state.Bits(pm4.ParameterCounts, 5, 1) + h.state.Bits(pm4.ParameterCounts, 12, 8)
	if d.stride != parameterBytes*parameters || in.imm+in.op.Bytes > d.stride || !w.hasRingOffset(in) {
		panic(violation("stores outside the vertex's attributes"))
	}
	return ringStore{slot: uint32(in.imm / 4)}, true
}
