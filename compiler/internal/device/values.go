package device

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// A profile is a distribution of inputs. No single one suits every shader:
// roots and logarithms want positive numbers, clamps want negative ones, indices
// want small integers and bounds want large ones. Seeds take them in turn.
type profile struct {
	low, high float64 // of floats
	special   uint64  // of 16 floats, how many are exactly 0 or 1
	tiny      uint64  // and how many are denormals, if their size has any
	min, max  int64   // of integers; a negative one is only given to signed types
	// variety is the number of primitives or instances in a wave.
	variety int
	// integerGlobals fills global memory, whose types are unknown, with integers.
	integerGlobals bool
	// shortArrays gives few elements to the buffers whose length the shader asks for.
	shortArrays bool
}

var profiles = [...]profile{
	{low: 0.05, high: 1, min: 1, max: 4, variety: 4},
	{low: -1, high: 1.5, special: 1, tiny: 2, min: 0, max: 2, variety: 1, integerGlobals: true},
	{low: 0.02, high: 2, special: 1, tiny: 8, min: 0, max: 24, variety: 8},
	{low: -2, high: 2, special: 3, tiny: 4, min: -1, max: 6, variety: 2, shortArrays: true},
}

// Profiles is the number of consecutive seeds that covers every distribution.
const Profiles = len(profiles)

// values draws numbers by key, so that they do not depend on the order of use.
type values struct {
	seed uint64
	*profile
	// few asks for a wave of a few fragments, in which one can swing a vote.
	few bool
	// denormals is the sum of the float sizes that have some among their inputs.
	denormals uint32
}

func newValues(iface *ir.Interface, seed uint64) values {
	return values{
		seed: mix(seed, 0), profile: &profiles[seed%uint64(Profiles)], few: seed/uint64(Profiles)%2 == 1,
		denormals: iface.FlushDenormals | iface.KeepDenormals,
	}
}

// mix hashes two numbers into one.
func mix(a, b uint64) uint64 {
	const golden = 0x9e3779b97f4a7c15
	x := (a + 1) * golden
	x = (x ^ x>>32 + b) * golden
	x = (x ^ x>>29) * golden
	return x ^ x>>32
}

// The uses of random numbers, which keep their keys apart.
const (
	forMemory uint64 = iota
	forVertices
	forAttributes
	forLaunch
	forTextures
	forSizes
	forNulls
	forScenes
)

func (v values) hash(keys ...uint64) uint64 {
	h := v.seed
	for _, k := range keys {
		h = mix(h, k)
	}
	return h
}

// unit returns a number in [0, 1).
func unit(h uint64) float64 { return float64(h>>11) / (1 << 53) }

// float returns a number for a float of 32 bits.
func (v values) float(h uint64) float64 { return v.sizedFloat(h, 32) }

func (v values) sizedFloat(h uint64, size uint8) float64 {
	switch {
	case h&15 < v.special:
		return float64(h >> 4 & 1)
	case h&15 >= 16-v.tiny && v.denormals&uint32(size) != 0:
		smallestNormal := [...]float64{0x1p-14, 0x1p-126, 0x1p-1022}[size/32]
		return smallestNormal * (v.low + (v.high-v.low)*unit(h)) / 4
	}
	return v.low + (v.high-v.low)*unit(h)
}

// scalar returns the bits of a value of some type.
func (v values) scalar(h uint64, kind ir.Kind, bits uint8) uint64 {
	switch kind {
	case ir.Float:
		return ir.FloatBits(bits, v.sizedFloat(h, bits))
	case ir.Address:
		// Just below a multiple of 4 GiB, so that offsets carry into the high word.
		return (0x100+h%0x100)<<32 - 0x100
	case ir.Untyped:
		return h & ir.Ones(bits)
	}
	n := v.min + int64(h%uint64(v.max-v.min+1))
	if kind == ir.Uint {
		n = max(n, 0)
	}
	return uint64(n) & ir.Ones(bits)
}
