package emu

import (
	"math"
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/pm4"
)

// launch fills the registers as the hardware does. The SGPRs get the driver's user
// data, and then whichever values of the hardware's own the driver has enabled.
func (h *driverHost) launch(w *wave) {
	w.mode = h.state.FloatMode(h.stage)
	words := h.state.UserData(h.stage)
	switch h.stage {
	case pm4.Compute:
		words = append(words, h.launchWorkgroup(w)...)
	case pm4.Fragment:
		words = append(words, h.launchFragments(w)...)
	case pm4.NGG:
		words = append(h.launchPrimitives(w), words...)
	default:
		const streamsOut = 12
		unused(h.state.Bits(h.stage.Resources2(), streamsOut, streamsOut))
		h.setVertexIDs(w, v0)
	}
	for i, x := range append(words, scratchOffset) {
		w.setScalar(i, 1, uint64(x))
	}
}

// fill sets a VGPR in all lanes that the wave has, if the wave has that register.
func (w *wave) fill(reg int, value func(lane int) uint32) {
	if reg >= v0+len(w.vgprs) {
		return
	}
	target := w.target(reg, allLanes)
	for lane := range w.binary.WaveSize {
		target[lane] = value(lane)
	}
}

func (w *wave) fillSysval(reg int, s ir.Sysval, component int) {
	w.fill(reg, func(lane int) uint32 { return w.start.Sysvals[s][lane][component] })
}

func (h *driverHost) launchWorkgroup(w *wave) (words []uint32) {
	const hasID, hasSize = 7, 10
	resources, sysvals := h.stage.Resources2(), &w.start.Sysvals
	for axis := range 3 {
		if h.state.Bits(pm4.WorkgroupSize+4*pm4.Register(axis), 15, 0) != int(w.iface.Workgroup[axis]) {
			panic(unmodelled("is launched in workgroups of another shape"))
		}
		if h.state.Bit(resources, hasID+axis) {
			words = append(words, sysvals[ir.WorkgroupIDX+ir.Sysval(axis)][0][0])
		}
		if axis <= h.state.Bits(resources, 12, 11) && !h.chip.PackedLocalIDs {
			w.fillSysval(v0+axis, ir.LocalIDX+ir.Sysval(axis), 0)
		}
	}
	if h.chip.PackedLocalIDs {
		enabled := uint32(1)<<(isa.LocalIDBits*(h.state.Bits(resources, 12, 11)+1)) - 1
		w.fill(v0, func(lane int) uint32 { return w.packedLocalIDs(lane) & enabled })
	}
	if h.state.Bit(resources, hasSize) {
		number := sysvals[ir.SubgroupID][0][0]
		words = append(words, number<<20|number<<6|uint32(len(w.world.Workgroups[0])))
	}
	return words
}

// setVertexIDs fills the four registers of a vertex. They count from the draw's first.
func (h *driverHost) setVertexIDs(w *wave, first int) {
	sysvals := &w.start.Sysvals
	w.fill(first, func(lane int) uint32 { return sysvals[ir.VertexIndex][lane][0] - h.work.FirstVertex })
	w.fill(first+2, func(lane int) uint32 { return uint32(lane / h.verticesPerPrimitive()) })
	w.fill(first+3, func(lane int) uint32 { return sysvals[ir.InstanceIndex][lane][0] - h.work.FirstInstance })
}

func (h *driverHost) verticesPerPrimitive() int {
	const points, lines, lineStrip, linesWithAdjacency, lineStripWithAdjacency = 1, 2, 3, 10, 11
	switch h.state.Bits(pm4.PrimitiveType, 5, 0) {
	case points:
		return 1
	case lines, lineStrip, linesWithAdjacency, lineStripWithAdjacency:
		return 2
	}
	return 3
}

// launchPrimitives starts an NGG workgroup of one wave, in which a lane has both a
// vertex and a primitive. Each primitive has the next few vertices. It returns the
// SGPRs that come before the user data.
func (h *driverHost) launchPrimitives(w *wave) []uint32 {
	const passesThrough = 25
	each := uint32(h.verticesPerPrimitive())
	vertices := uint32(bits.OnesCount64(w.start.Active))
	primitives := vertices / each
	corner := func(lane int, k uint32) uint32 { return (uint32(lane)*each + k) * uint32(truth(k < each)) }
	if h.state.Bit(pm4.StagesEnabled, passesThrough) {
		w.fill(v0, func(lane int) uint32 { return corner(lane, 0) | corner(lane, 1)<<10 | corner(lane, 2)<<20 })
	} else {
		w.fill(v0, func(lane int) uint32 { return corner(lane, 0) | corner(lane, 1)<<16 })
		w.fill(v0+1, func(lane int) uint32 { return corner(lane, 2) })
	}
	w.fill(v0+2, func(lane int) uint32 { return uint32(lane) })
	w.fill(v0+3, func(int) uint32 { return 0 })
	h.setVertexIDs(w, v0+5)
	w.setScalar(int(isa.Exec), 2, ir.Ones(uint8(w.binary.WaveSize)))
	const oneWave = 1 << 28
	address, offset := pm4.MergedAddress, uint32(scratchOffset)
	if h.chip.AttributeRing {
		address, offset = pm4.MergedAddress11, ringOffset
	}
	return []uint32{
		h.state[address], h.state[address+4],
		vertices<<12 | primitives<<22, vertices | primitives<<8 | oneWave,
		0, offset, 0, 0,
	}
}

// The inputs of a fragment shader, by their bits in [pm4.InputsEnabled].
const (
	pullModel, lineStipple                      = 3, 7
	positionX, positionW                        = 8, 11
	frontFace, ancillary, coverage, pixelNumber = 12, 13, 14, 15
)

var barycentricInputs = map[int]ir.Sysval{
	0: ir.PerspectiveSample, 1: ir.PerspectiveCenter, 2: ir.PerspectiveCentroid,
	4: ir.LinearSample, 5: ir.LinearCenter, 6: ir.LinearCentroid,
}

func (h *driverHost) launchFragments(w *wave) []uint32 {
	reg := v0
	for input := range device.Lanes(uint64(h.state.Bits(pm4.InputsPlaced, pixelNumber, 0))) {
		if h.state.Bit(pm4.InputsEnabled, input) {
			h.setFragmentInput(w, reg, input)
		}
		switch {
		case input == pullModel:
			reg += 3
		case input < lineStipple:
			reg += 2
		default:
			reg++
		}
	}
	const hasProvokingVertex, hasCollisions = 27, 25
	words := []uint32{primitiveToken}
	if h.state.Bit(h.stage.Resources2(), hasCollisions) {
		words = append(words, w.collide())
	}
	if h.state.Bit(h.stage.Resources1, hasProvokingVertex) {
		words = append(words, 0)
	}
	return words
}

func (h *driverHost) setFragmentInput(w *wave, reg, input int) {
	const faceIsInteger = 24
	sysvals := &w.start.Sysvals
	pixel := func(s ir.Sysval, lane int) uint32 { return uint32(math.Float32frombits(sysvals[s][lane][0])) }
	switch {
	case input == pullModel || input == lineStipple:
		panic(unmodelled("is launched with an input that is not emulated"))
	case input < lineStipple:
		w.fillSysval(reg, barycentricInputs[input], 0)
		w.fillSysval(reg+1, barycentricInputs[input], 1)
	case input <= positionW:
		w.fillSysval(reg, ir.FragCoordX+ir.Sysval(input-positionX), 0)
	case input == frontFace && h.state.Bit(pm4.Barycentrics, faceIsInteger):
		w.fillSysval(reg, ir.FrontFacing, 0)
	case input == frontFace:
		w.fill(reg, func(lane int) uint32 { return math.Float32bits(2*float32(sysvals[ir.FrontFacing][lane][0]) - 1) })
	case input == ancillary:
		w.fill(reg, func(lane int) uint32 { return sysvals[ir.FragLayer][lane][0]<<16 | sysvals[ir.SampleID][lane][0]<<8 })
	case input == coverage:
		w.fillSysval(reg, ir.SampleMaskIn, 0)
	default:
		w.fill(reg, func(lane int) uint32 { return pixel(ir.FragCoordX, lane) | pixel(ir.FragCoordY, lane)<<16 })
	}
}
