package emu

import (
	"math"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// shapes gives each image dimension's axes, and whether a layer or face, and a
// sample number, follow them.
var shapes = [8]struct {
	axes                  int
	layered, multisampled bool
}{
	isa.Dim1D: {axes: 1}, isa.Dim2D: {axes: 2}, isa.Dim3D: {axes: 3}, isa.DimCube: {axes: 2, layered: true},
	isa.Dim1DArray: {axes: 1, layered: true}, isa.Dim2DArray: {axes: 2, layered: true},
	isa.Dim2DMSAA: {axes: 2, multisampled: true}, isa.Dim2DMSAAArray: {2, true, true},
}

// An imageAction is what an opcode does with an image.
type imageAction uint8

const (
	otherImageAction imageAction = iota // is not emulated
	loadTexel
	storeTexel
	updateTexel
	sampleTexels // this and the later ones have a sampler
	gatherTexels
	queryLevel
)

var imageActions = map[string]imageAction{
	"load": loadTexel, "store": storeTexel, "atomic": updateTexel, "sample": sampleTexels, "gather4": gatherTexels,
}

// imageOperands says what an opcode has besides coordinates.
type imageOperands struct {
	action                                imageAction
	offset, bias, compare, gradients, g16 bool
	level, levelZero, minLevel            bool
}

func imageOperandsOf(op *isa.Op) imageOperands {
	words := strings.Split(op.Name, "_")
	has := func(word string) bool { return slices.Contains(words, word) }
	o := imageOperands{
		action: imageActions[words[1]],
		offset: has("o"), bias: has("b"), compare: has("c"), gradients: has("d"), g16: has("g16"),
		level: has("l") || has("mip"), levelZero: has("lz"), minLevel: has("cl"),
	}
	if op == isa.ImageGetLod {
		o.action = queryLevel
	}
	return o
}

// An addressReader reads an image instruction's address operands in turn.
type addressReader struct {
	*wave
	in    *instruction
	taken int
	upper *lanes // the register whose upper half comes next, if any
}

func (r *addressReader) word() *lanes {
	reg := r.in.src[0] + r.taken
	if r.taken > 0 && r.in.addresses != nil {
		last := min(r.taken, len(r.in.addresses))
		if r.taken > last && last+1 < r.in.chip.MaxAddresses {
			panic(violation("has too few coordinates"))
		}
		reg = r.in.addresses[last-1] + r.taken - last
	}
	r.taken++
	return r.source(reg, r.exec())
}

// next returns a word, or a half.
func (r *addressReader) next(isHalf bool) (x lanes) {
	switch {
	case !isHalf:
		return *r.word()
	case r.upper == nil:
		r.upper = r.word()
		for lane, word := range r.upper {
			x[lane] = word & 0xffff
		}
	default:
		for lane, word := range r.upper {
			x[lane] = word >> 16
		}
		r.upper = nil
	}
	return x
}

// endGroup makes the next operand start a register.
func (r *addressReader) endGroup() { r.upper = nil }

func (r *addressReader) texelAddresses() (addresses column) {
	shape, a16 := shapes[r.in.dim], r.in.a16
	var coord [3]lanes
	var level, sample lanes
	for i := range shape.axes {
		coord[i] = r.next(a16)
	}
	if shape.layered {
		coord[shape.axes] = r.next(a16)
	}
	if shape.multisampled {
		sample = r.next(a16)
	}
	if r.in.level {
		level = r.next(a16)
	}
	for lane := range addresses {
		addresses[lane] = device.TexelAddress([3]uint32{coord[0][lane], coord[1][lane], coord[2][lane]}, level[lane], sample[lane])
	}
	return addresses
}

// lookups reads the operands of a filtered read.
func (r *addressReader) lookups() *[device.MaxLanes]device.Lookup {
	var lookups [device.MaxLanes]device.Lookup
	take := func(present, isHalf bool, field func(*device.Lookup) *float32) {
		if !present {
			return
		}
		for lane, x := range r.next(isHalf) {
			if isHalf {
				x = uint32(ir.OpF2F.Eval(32, 16, uint64(x), 0, 0))
			}
			*field(&lookups[lane]) = math.Float32frombits(x)
		}
	}
	in, shape := r.in, shapes[r.in.dim]
	if in.offset {
		for lane, packed := range r.word() {
			lookups[lane].Offset = [3]int32{int32(packed), int32(packed >> 8), int32(packed >> 16)}
		}
	}
	take(in.bias, in.a16, func(l *device.Lookup) *float32 { return &l.Bias })
	r.endGroup()
	take(in.compare, false, func(l *device.Lookup) *float32 { return &l.Compare })
	for axis := range shape.axes {
		take(in.gradients, in.g16, func(l *device.Lookup) *float32 { return &l.Ddx[axis] })
	}
	r.endGroup()
	for axis := range shape.axes {
		take(in.gradients, in.g16, func(l *device.Lookup) *float32 { return &l.Ddy[axis] })
	}
	r.endGroup()
	for axis := range shape.axes {
		take(true, in.a16, func(l *device.Lookup) *float32 { return &l.Coord[axis] })
	}
	// The level of detail depends on the face of a cube, but on no layer.
	take(shape.layered && (in.op != isa.ImageGetLod || in.dim == isa.DimCube), in.a16, func(l *device.Lookup) *float32 { return &l.Layer })
	take(in.level, in.a16, func(l *device.Lookup) *float32 { return &l.Lod })
	take(in.minLevel, in.a16, func(l *device.Lookup) *float32 { return &l.MinLod })
	if in.gradients || in.level || in.levelZero {
		return &lookups
	}
	// Derivatives come from the registers of a whole quad, active or not.
	for first := 0; first < len(lookups); first += 4 {
		device.Differentiate((*[4]device.Lookup)(lookups[first:]))
	}
	return &lookups
}
