package emu

import (
	"math"
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// An imageAccess is an image instruction whose image is known.
type imageAccess struct {
	addressReader
	image device.Descriptor
}

func (w *wave) accessImage(in *instruction) {
	image, exists := w.host.image(w, in.src[1])
	a := imageAccess{addressReader{wave: w, in: in}, image}
	if !exists {
		a.accessNothing()
		return
	}
	var result texels
	switch in.action {
	case storeTexel:
		a.write()
	case updateTexel:
		a.update()
	case loadTexel:
		a.fetchTexels(&result)
		a.deliverTexels(vectorMemory, &result, in.mask)
	case gatherTexels:
		a.filter(&result)
		a.deliverTexels(sampling, &result, 0xf)
	default:
		a.filter(&result)
		a.deliverTexels(sampling, &result, in.mask)
	}
}

// accessNothing is an access through a null descriptor, which reads zeros.
func (a *imageAccess) accessNothing() {
	in, u, n := a.in, sampling, bits.OnesCount(uint(a.in.mask))
	switch {
	case in.action == storeTexel, in.action == updateTexel && !in.glc:
		return
	case in.action == updateTexel && in.op.Has(isa.Compares):
		u, n = vectorMemory, n/2
	case in.action == updateTexel, in.action == loadTexel:
		u = vectorMemory
	case in.action == gatherTexels:
		n = 4
	}
	a.issue(u, in.dst, a.deliverLoaded(u, in.dst, make([]lanes, n), layoutOf(in)))
}

// deliverTexels writes the channels of a mask to adjacent registers.
func (a *imageAccess) deliverTexels(u unit, result *texels, mask int) {
	in, channels := a.in, result[:0]
	for c := range device.Lanes(uint64(mask)) {
		channels = append(channels, result[c])
	}
	if in.d16 {
		a.narrow(channels, a.host.texelKind(a.wave, a.image))
	}
	n := a.deliverLoaded(u, in.dst, channels, layoutOf(in))
	if in.tfe || in.lwe {
		a.reportResidency(in.dst+n, a.world.Residency(a.image)*uint32(truth(in.tfe)))
		n++
	}
	a.issue(u, in.dst, n)
}

func (a *imageAccess) fetchTexels(result *texels) {
	memory, addresses := a.world.Image(a.image), a.texelAddresses()
	for lane := range device.Lanes(a.exec()) {
		for c := range device.Lanes(uint64(a.in.mask)) {
			result[c][lane] = uint32(memory.Load(addresses[lane]+4*uint64(c), 4))
		}
	}
}

func (a *imageAccess) texelAccess() *access {
	access := vectorAccess(a.in, whole(a.world.Image(a.image)), math.MaxUint64)
	access.addresses = a.texelAddresses()
	return access
}

// write stores zero in the channels that are not in the mask.
func (a *imageAccess) write() {
	in, mask := a.in, uint64(a.in.mask)
	var given, all texels
	channels := given[:bits.OnesCount64(mask)]
	a.collect(in.src[3], channels, layoutOf(in), a.exec())
	if in.d16 {
		a.widen(channels, a.host.texelKind(a.wave, a.image))
	}
	for c := range device.Lanes(mask) {
		all[c], channels = channels[0], channels[1:]
	}
	a.storeWords(a.texelAccess(), all[:a.host.storedChannels(mask)], 4)
}

// update applies an atomic. The mask covers its operands, and so gives their size.
func (a *imageAccess) update() {
	words := bits.OnesCount(uint(a.in.mask))
	if a.in.op.Has(isa.Compares) {
		words /= 2
	}
	if words != 1 && words != 2 {
		panic(violation("has a mask that fits no atomic"))
	}
	access := a.texelAccess()
	access.expected = access.data + words
	a.performAtomic(a.in, access, 4*words)
}

func (a *imageAccess) filter(result *texels) {
	texture, lookups := a.world.Texture(a.image, a.host.sampler(a.wave, a.in.src[2])), a.lookups()
	if !a.world.HasView(a.image, func(r *ir.Resource) bool { return r.Dim == ir.DimCube == (a.in.dim == isa.DimCube) }) {
		panic(violation("has the wrong dimension for its image"))
	}
	for lane := range device.Lanes(a.exec()) {
		var texel [4]uint32
		switch l := &lookups[lane]; a.in.action {
		case sampleTexels:
			texel = texture.Sample(l)
		case gatherTexels:
			texel = texture.Gather(l, bits.TrailingZeros(uint(a.in.mask))%4)
		default:
			texel = texture.QueryLod(l)
		}
		for c, x := range texel {
			result[c][lane] = x
		}
	}
}
