package device

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A Lookup holds the operands of a filtered read. Those that it lacks are zero,
// so a read at level zero equals one that states no level.
type Lookup struct {
	// Coord has the image's axes. A cube has two, s and t between 1 and 2.
	Coord [3]float32
	// Layer is rounded to the nearest even. A cube's is face + 8 * layer.
	Layer                      float32
	Compare, Bias, Lod, MinLod float32
	Ddx, Ddy                   [3]float32 // given, or set by [Differentiate]
	Offset                     [3]int32   // only the low six bits count
}

// Differentiate gives the lookups of a quad their implicit derivatives.
func Differentiate(quad *[4]Lookup) {
	for lane := range quad {
		for axis, origin := range quad[0].Coord {
			quad[lane].Ddx[axis], quad[lane].Ddy[axis] = quad[1].Coord[axis]-origin, quad[2].Coord[axis]-origin
		}
	}
}

// Slope bounds how fast a float that a [Texture] returns changes with any one
// float operand, other than the layer.
const Slope = 2

const (
	numOperands   = 17
	integerLevels = 8
	// The channels of the waveform: four each for samples and for the gathers
	// of each component, and then the two of a level query.
	gatherChannel = 4
	lodChannel    = 20
)

// A Texture is an image seen through a sampler. It holds no texels: each result
// is a periodic function of a weighted sum of all operands. So a wrong operand
// shows, and a small error stays small.
type Texture struct {
	seed    uint64
	integer bool
	null    bool
	plain   *Memory // has the colour, if the image has only one
	weights [numOperands]float64
}

// Texture pairs an image with a sampler. A combined descriptor is both.
func (w *World) Texture(image, sampler Descriptor) *Texture {
	kind := w.texelKind(image)
	t := &Texture{seed: w.values.hash(forTextures, image.hash(), w.identifySampler(sampler).hash()), integer: kind == ir.Int || kind == ir.Uint}
	t.null = w.IsNull(image)
	if w.IsPlain(image) {
		t.plain = w.Image(image)
	}
	for i := range t.weights {
		t.weights[i] = 0.1 + 0.25*unit(mix(t.seed, uint64(i)))
	}
	return t
}

func (t *Texture) phase(l *Lookup) (sum float64) {
	operands := [numOperands]float32{
		l.Coord[0], l.Coord[1], l.Coord[2], float32(math.RoundToEven(float64(l.Layer))), l.Compare, l.Bias, l.Lod, l.MinLod,
		l.Ddx[0], l.Ddx[1], l.Ddx[2], l.Ddy[0], l.Ddy[1], l.Ddy[2],
		float32(l.Offset[0] & 63), float32(l.Offset[1] & 63), float32(l.Offset[2] & 63),
	}
	for i, x := range operands {
		sum += float64(float64(x) * t.weights[i])
	}
	if sum-sum != 0 {
		return 0
	}
	return sum
}

// wave is a triangle wave between 0.02 and 0.98.
func (t *Texture) wave(phase float64, channel int) float64 {
	h := mix(t.seed, uint64(numOperands+channel))
	x := float64(phase*(1+float64(h&0xff)/0x100)) + unit(h)
	return 0.02 + float64(1.92*math.Abs(x-math.Floor(x)-0.5))
}

func (t *Texture) texels(l *Lookup, first int) (texels [4]uint32) {
	if t.null {
		return texels
	}
	if t.plain != nil {
		return t.plainTexels(first)
	}
	phase := t.phase(l)
	for c := range texels {
		if x := t.wave(phase, first+c); t.integer {
			texels[c] = uint32(x * integerLevels)
		} else {
			texels[c] = math.Float32bits(float32(x))
		}
	}
	return texels
}

// IsInteger reports whether the texels are integers.
func (t *Texture) IsInteger() bool { return t.integer }

// Sample returns a filtered texel. A comparison's result is its first component.
func (t *Texture) Sample(l *Lookup) [4]uint32 { return t.texels(l, 0) }

// Steady reports whether an integer sample stays the same when the errors of
// its operands add up to at most e.
func (t *Texture) Steady(l *Lookup, e float64) bool {
	phase := t.phase(l)
	for c := range 4 {
		if x := t.wave(phase, c); math.Floor(integerLevels*(x-Slope*e)) != math.Floor(integerLevels*(x+Slope*e)) {
			return false
		}
	}
	return true
}

// Gather returns a component of four texels. A comparison gathers component 0.
func (t *Texture) Gather(l *Lookup, component int) [4]uint32 {
	return t.texels(l, gatherChannel+4*component)
}

// QueryLod returns the level that would be read, and the one before clamping.
func (t *Texture) QueryLod(l *Lookup) [4]uint32 {
	if t.null {
		return [4]uint32{}
	}
	phase := t.phase(l)
	return [4]uint32{math.Float32bits(float32(t.wave(phase, lodChannel))), math.Float32bits(float32(t.wave(phase, lodChannel+1)))}
}

// TexelAddress returns where a texel lies in [World.Image]. coord has the axes,
// then the layer, then zeros. Coordinates wrap at 16 bits, and samples at eight.
func TexelAddress(coord [3]uint32, level, sample uint32) uint64 {
	return uint64(uint16(coord[0]))<<4 | uint64(uint16(coord[1]))<<20 | uint64(uint16(coord[2]))<<36 |
		uint64(level&31)<<52 | uint64(sample&7)<<57
}

// A Shape is what an image's descriptor says. Each kind of view reads it in its
// own way, so one descriptor can serve them all.
type Shape struct {
	Width, Height uint32 // of level 0
	// Depth is that of level 0, or the number of layers, those before FirstLayer included.
	Depth, FirstLayer uint32
	// LastLevel is also the base 2 logarithm of the number of samples.
	FirstLevel, LastLevel uint32
}

// Shape returns that of an image, whose view leaves out a level and a cube's
// worth of layers.
func (w *World) Shape(image Descriptor) Shape {
	draw := func(key, n uint64) uint32 { return uint32(w.values.hash(forSizes, image.hash(), key) % n) }
	s := Shape{
		Width: 2 * (24 + draw(0, 64)), Height: 2 * (24 + draw(1, 64)),
		Depth: 6 * (2 + draw(2, 4)), FirstLayer: 6, FirstLevel: 1, LastLevel: 2 + draw(4, 3),
	}
	if w.realImages {
		s.Width, s.Height = realSize, realSize
	}
	if w.HasView(image, func(r *ir.Resource) bool { return r.Dim == ir.DimCube }) {
		s.Height = s.Width
	}
	if w.HasView(image, func(r *ir.Resource) bool { return r.Multisampled }) {
		s.LastLevel = min(s.LastLevel, 3) // no image has more than eight samples
	}
	return s
}

// TexelCount returns the length of a texel buffer. Its descriptor has that where
// a buffer's has its size.
func (w *World) TexelCount(d Descriptor) uint32 {
	if w.IsNull(d) || w.HasView(d, (*ir.Resource).IsBuffer) {
		return uint32(w.Buffer(d).Size)
	}
	return w.Shape(d).Width / 2
}

// An Extent is the dimensions of a view of an image.
type Extent struct {
	Size            [3]uint32 // of its first level, along each axis that the image has
	Layers          uint32    // for a cube, the number of cubes
	Levels, Samples uint32
}

// Extent returns the dimensions that an image has when it is seen as a resource.
func (w *World) Extent(r *ir.Resource, image Descriptor) Extent {
	if w.IsNull(image) {
		return Extent{}
	}
	s := w.Shape(image)
	e := Extent{Layers: s.Depth - s.FirstLayer, Levels: s.LastLevel - s.FirstLevel + 1, Samples: 1}
	if r.Multisampled {
		e.Levels, e.Samples, s.FirstLevel = 1, 1<<s.LastLevel, 0
	}
	e.Size = [3]uint32{s.Width >> s.FirstLevel, s.Height >> s.FirstLevel, s.Depth >> s.FirstLevel}
	switch r.Dim {
	case ir.DimCube:
		e.Layers /= 6
	case ir.DimBuffer:
		e.Size[0] = w.TexelCount(image)
	}
	return e
}

// At returns what image_size does: the axes at a level, then the layers.
func (e Extent) At(dim ir.Dim, level uint32) (size [4]uint32) {
	axes := dim.Axes()
	if dim == ir.DimCube {
		axes = 2
	}
	for i := range axes {
		size[i] = max(e.Size[i]>>level, min(e.Size[i], 1))
	}
	size[axes] = e.Layers
	return size
}

// Residency returns the code that a sparse read gives. An image is wholly in
// memory, or wholly not.
func (w *World) Residency(image Descriptor) uint32 {
	if w.IsNull(image) {
		return 0
	}
	return uint32(w.values.hash(forSizes, image.hash()) % 2)
}
