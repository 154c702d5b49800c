package emu

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/pm4"
)

// An export is an instruction of that kind being executed.
type export struct {
	*wave
	in      *instruction
	covered uint64
	// shift is how many lanes further on each finds its value.
	shift int
}

func (h *driverHost) export(w *wave, in *instruction) {
	e := export{wave: w, in: in, covered: w.exec()}
	isFragment, counts := h.stage == pm4.Fragment, in.imm < isa.ExpPrimitive || in.isDualSource()
	if counts && h.exportedLast {
		panic(violation("follows the export that said it was the last"))
	}
	h.exportedLast = h.exportedLast || counts && in.done
	w.exportedDone = h.exportedLast
	switch {
	case isFragment != (in.imm <= isa.ExpNull || in.isDualSource()):
		panic(violation("has a target that its stage lacks"))
	case isFragment:
		e.covered &= w.start.Live
		h.exportFragment(e)
	case in.imm == isa.ExpPrimitive:
		h.primitives = new(*e.read(0))
	case in.imm < isa.ExpPrimitive:
		h.exportPosition(e)
	default:
		for c := range device.Lanes(uint64(in.mask)) {
			e.send(c, 4*uint32(in.imm-isa.ExpParam0)+uint32(c), unchanged)
		}
	}
}

func unchanged(x uint32) uint32 { return x }

// read returns one of the four sources. For a value that is undefined, ACO may name a
// register that the wave lacks, and the hardware then reads the first.
func (e export) read(source int) *lanes {
	if e.in.src[source] >= v0+len(e.vgprs) {
		return &e.vgprs[0]
	}
	values := e.source(e.in.src[source], e.covered)
	e.exporter[e.in.src[source]] = e.issued[exports]
	return values
}

// send stores an output that is made from a source.
func (e export) send(source int, slot uint32, convert func(uint32) uint32) {
	values := e.read(source)
	e.watch.noteExport(e.wave, slot, e.in.src[source])
	for lane := range device.Lanes(e.covered) {
		e.result.Store(slot, lane, convert(values[lane+e.shift]))
	}
}

func bitsOf(high, low int) func(uint32) uint32 {
	return func(x uint32) uint32 { return uint32(bitField(x).bits(high, low)) }
}

// exportPosition takes the position, and after it those vectors that are enabled.
func (h *driverHost) exportPosition(e export) {
	const hasSize, hasLayer, hasViewport, firstVector, hasRate = 16, 18, 19, 21, 28
	vectors := []uint32{ir.SlotPosition}
	for i, slot := range []uint32{ir.SlotPointSize, ir.SlotDistance, ir.SlotDistance + 4} {
		if h.state.Bit(pm4.VertexOutputs, firstVector+i) {
			vectors = append(vectors, slot)
		}
	}
	if e.in.imm-isa.ExpPos0 >= len(vectors) {
		return
	}
	first := vectors[e.in.imm-isa.ExpPos0]
	for c := range device.Lanes(uint64(e.in.mask)) {
		if first != ir.SlotPointSize || c == 0 && h.state.Bit(pm4.VertexOutputs, hasSize) {
			e.send(c, first+uint32(c), unchanged)
		}
		if first == ir.SlotPointSize && c == 1 && h.state.Bit(pm4.VertexOutputs, hasRate) {
			e.send(c, ir.SlotShadingRate, e.decodeRate)
		}
		if first == ir.SlotPointSize && c == 2 && h.state.Bit(pm4.VertexOutputs, hasLayer) {
			e.send(c, ir.SlotLayer, bitsOf(12, 0))
		}
		if first == ir.SlotPointSize && c == 2 && h.state.Bit(pm4.VertexOutputs, hasViewport) {
			e.send(c, ir.SlotViewport, bitsOf(19, 16))
		}
	}
}

// The formats of an export of colour.
const (
	noColour = iota
	onlyRed
	redAndGreen
	redAndAlpha
	halfFloats
	unsignedNormals
	signedNormals
	unsignedHalves
	signedHalves
)

var unpackHalf = map[int]func(x uint16) uint32{
	halfFloats:      func(x uint16) uint32 { return uint32(ir.OpF2F.Eval(32, 16, uint64(x), 0, 0)) },
	unsignedNormals: func(x uint16) uint32 { return math.Float32bits(float32(x) / math.MaxUint16) },
	signedNormals:   func(x uint16) uint32 { return math.Float32bits(float32(int16(x)) / math.MaxInt16) },
	unsignedHalves:  func(x uint16) uint32 { return uint32(x) },
	signedHalves:    func(x uint16) uint32 { return uint32(int16(x)) },
}

func (h *driverHost) exportFragment(e export) {
	const mayKill = 6
	if e.in.endsFragments() && h.state.Bit(pm4.DepthControl, mayKill) {
		e.result.Live = e.covered
	}
	switch {
	case e.in.imm == isa.ExpDepth:
		h.exportDepth(e)
	case e.in.imm < isa.ExpDepth:
		h.exportColour(e, e.in.imm)
	case e.in.isDualSource():
		h.exportDualSource(e)
	}
}

// exportDualSource takes both colours of the even fragments, or of the odd ones, from
// pairs of lanes.
func (h *driverHost) exportDualSource(e export) {
	const evenLanes = 0x5555555555555555
	parity := e.in.imm - isa.ExpDualSource0
	e.covered &= evenLanes << parity
	for colour := range 2 {
		e.shift = colour - parity
		h.exportColour(e, colour)
	}
}

// exportColour sends the n'th export to the n'th target that the shader is said to write.
func (h *driverHost) exportColour(e export, n int) {
	var targets []uint32
	for target := range 8 {
		if h.state.Bits(pm4.ShaderMask, 4*target+3, 4*target) != 0 {
			targets = append(targets, uint32(target))
		}
	}
	format := h.state.Bits(pm4.ColourFormats, 4*n+3, 4*n)
	unpack := unpackHalf[format]
	if n >= len(targets) || format == noColour {
		return
	}
	first := 4 * targets[n]
	for c := range device.Lanes(e.in.exportedChannels(unpack != nil)) {
		switch {
		case unpack != nil:
			e.send(c/2, first+uint32(c), func(x uint32) uint32 { return unpack(uint16(x >> (c % 2 * 16))) })
		case format == redAndAlpha && c == 1:
			e.send(c, first+3, unchanged)
		case format > redAndAlpha || c == 0 || c == 1 && format == redAndGreen:
			e.send(c, first+uint32(c), unchanged)
		}
	}
}

func (h *driverHost) exportDepth(e export) {
	if e.in.compressed || h.chip.PlainExports && h.state.Bits(pm4.DepthFormat, 3, 0) == unsignedHalves {
		channels := e.in.exportedChannels(true)
		if channels&0x3 != 0 {
			e.send(0, ir.SlotStencil, bitsOf(23, 16))
		}
		if channels&0xc != 0 {
			e.send(1, ir.SlotSampleMask, bitsOf(15, 0))
		}
		return
	}
	for c := range device.Lanes(uint64(e.in.mask & 0x7)) {
		e.send(c, ir.SlotDepth+uint32(c), unchanged)
	}
}

// Vertices are what a vertex shader exported, in the lanes in which they were launched.
type Vertices struct {
	// Kept has those that belong to a primitive that was not culled.
	Kept         uint64
	AreTriangles bool
	// Parameters are in the driver's order, which only its fragment shader knows.
	Parameters [4 * ir.NumLocations]*[device.MaxLanes]uint32
	// exported has the lanes as they were. A parameter of a primitive is in that one's lane.
	exported *device.WaveResult
}

// assemble follows the exported primitives to their vertices, which culling moves.
func (h *driverHost) assemble() error {
	const isNull, rasterisesNothing = 31, 22
	exported, result := h.outcome.Waves[0], new(device.WaveResult)
	each := h.verticesPerPrimitive()
	for lane := range bits.OnesCount64(exported.Live) / each * each {
		from := lane
		if h.stage == pm4.NGG {
			if h.primitives == nil || bitField(h.primitives[lane/each]).bit(isNull) {
				continue
			}
			from = bitField(h.primitives[lane/each]).bits(lane%each*10+8, lane%each*10)
		}
		if from >= device.MaxLanes {
			return fmt.Errorf("primitive %d is exported with a vertex that the workgroup lacks", lane/each)
		}
		result.Live |= 1 << lane
		for slot, values := range exported.Outputs {
			if values != nil {
				result.Store(uint32(slot), lane, values[from])
			}
		}
	}
	if h.state.Bit(pm4.ClipControl, rasterisesNothing) {
		result.Live = 0
	}
	h.outcome.Waves[0], h.outcome.Vertices = result, &Vertices{Kept: result.Live, AreTriangles: each == 3, exported: exported}
	copy(h.outcome.Vertices.Parameters[:], result.Outputs[:])
	return nil
}

// allocate takes any request, since the exports show what was drawn.
func (*driverHost) allocate(*wave) {}
