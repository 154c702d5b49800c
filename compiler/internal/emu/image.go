package emu

import (
	"math"
	"math/bits"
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

// An imageAccess reads an instruction's address operands in turn.
type imageAccess struct {
	*wave
	in    *instruction
	image device.Descriptor
	taken int
}

func (a *imageAccess) next() *lanes {
	reg := a.in.src[0] + a.taken
	if a.taken > 0 && a.in.addresses != nil {
		if a.taken > len(a.in.addresses) {
			panic(violation("has too few coordinates"))
		}
		reg = a.in.addresses[a.taken-1]
	}
	a.taken++
	return a.source(reg, a.exec())
}

func (w *wave) accessImage(in *instruction) {
	a := imageAccess{wave: w, in: in, image: w.descriptor(in.src[1], 8).Descriptor}
	var texels [device.MaxLanes][4]uint32
	mask := in.mask
	switch words := strings.Split(in.op.Name, "_"); {
	case words[1] == "sample" || words[1] == "gather4" || in.op == isa.ImageGetLod:
		a.filter(words, &texels)
		if words[1] == "gather4" {
			mask = 0xf
		}
	case in.op.Has(isa.Stores):
		a.write()
		return
	default:
		memory, addresses := w.world.Image(a.image), a.texelAddresses()
		for lane := range device.Lanes(w.exec()) {
			for c := range device.Lanes(uint64(mask)) {
				texels[lane][c] = uint32(memory.Load(addresses[lane]+4*uint64(c), 4))
			}
		}
	}
	n := 0
	for c := range device.Lanes(uint64(mask)) {
		target := w.target(in.dst+n, w.exec())
		for lane := range device.Lanes(w.exec()) {
			target[lane] = texels[lane][c]
		}
		n++
	}
	if in.tfe {
		status := w.source(in.dst+n, w.exec())
		for lane := range device.Lanes(w.exec()) {
			status[lane] |= w.world.Residency(a.image)
		}
		n++
	}
	w.issue(vectorMemory, in.dst, n)
}

func (a *imageAccess) texelAddresses() (addresses column) {
	shape, zeros := shapes[a.in.dim], new(lanes)
	coord, level, sample := [3]*lanes{zeros, zeros, zeros}, zeros, zeros
	for i := range shape.axes {
		coord[i] = a.next()
	}
	if shape.layered {
		coord[shape.axes] = a.next()
	}
	if shape.multisampled {
		sample = a.next()
	}
	if strings.HasSuffix(a.in.op.Name, "_mip") {
		level = a.next()
	}
	for lane := range addresses {
		addresses[lane] = device.TexelAddress([3]uint32{coord[0][lane], coord[1][lane], coord[2][lane]}, level[lane], sample[lane])
	}
	return addresses
}

// write stores texels, or applies an atomic.
func (a *imageAccess) write() {
	in := *a.in
	if _, isAtomic := atomics[in.op]; !isAtomic {
		unused(in.mask & (in.mask + 1))
		in.op = isa.BufferStoreFormat[4*max(bits.Len(uint(in.mask)), 1)]
	}
	access := vectorAccess(&in, whole(a.world.Image(a.image)), math.MaxUint64)
	access.addresses = a.texelAddresses()
	a.perform(&in, access)
}

// lookups reads the operands that the words of a mnemonic call for.
func (a *imageAccess) lookups(words []string) *[device.MaxLanes]device.Lookup {
	var lookups [device.MaxLanes]device.Lookup
	take := func(present bool, field func(*device.Lookup) *float32) {
		if present {
			for lane, x := range a.next() {
				*field(&lookups[lane]) = math.Float32frombits(x)
			}
		}
	}
	has, shape := func(word string) bool { return slices.Contains(words, word) }, shapes[a.in.dim]
	if has("o") {
		for lane, packed := range a.next() {
			lookups[lane].Offset = [3]int32{int32(packed), int32(packed >> 8), int32(packed >> 16)}
		}
	}
	take(has("b"), func(l *device.Lookup) *float32 { return &l.Bias })
	take(has("c"), func(l *device.Lookup) *float32 { return &l.Compare })
	for axis := range shape.axes {
		take(has("d"), func(l *device.Lookup) *float32 { return &l.Ddx[axis] })
	}
	for axis := range shape.axes {
		take(has("d"), func(l *device.Lookup) *float32 { return &l.Ddy[axis] })
	}
	for axis := range shape.axes {
		take(true, func(l *device.Lookup) *float32 { return &l.Coord[axis] })
	}
	take(shape.layered, func(l *device.Lookup) *float32 { return &l.Layer })
	take(has("l"), func(l *device.Lookup) *float32 { return &l.Lod })
	take(has("cl"), func(l *device.Lookup) *float32 { return &l.MinLod })
	// Derivatives come from the registers of a whole quad, active or not.
	for first := 0; first < len(lookups) && !has("d") && !has("l") && !has("lz"); first += 4 {
		device.Differentiate((*[4]device.Lookup)(lookups[first:]))
	}
	return &lookups
}

func (a *imageAccess) filter(words []string, texels *[device.MaxLanes][4]uint32) {
	sampler := a.descriptor(a.in.src[2], 4)
	if sampler.kind != samplerHandle && sampler.kind != shortHandle {
		panic(violation("has no sampler in " + registerName(a.in.src[2])))
	}
	texture, lookups := a.world.Texture(a.image, sampler.Descriptor), a.lookups(words)
	if !a.world.HasView(a.image, func(r *ir.Resource) bool { return r.Dim == ir.DimCube == (a.in.dim == isa.DimCube) }) {
		panic(violation("has the wrong dimension for its image"))
	}
	for lane := range device.Lanes(a.exec()) {
		switch l := &lookups[lane]; words[1] {
		case "sample":
			texels[lane] = texture.Sample(l)
		case "gather4":
			texels[lane] = texture.Gather(l, bits.TrailingZeros(uint(a.in.mask))%4)
		default:
			texels[lane] = texture.QueryLod(l)
		}
	}
}
