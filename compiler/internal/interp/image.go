package interp

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

func (w *wave) image(v *ir.Value) {
	switch {
	case v.Tex&ir.TexResidency != 0:
		w.query(v)
	case v.Has(ir.Reads | ir.Writes):
		w.access(v)
	case v.Sampler != nil:
		w.filter(v)
	default:
		w.query(v)
	}
}

// integers returns an operand of an image operation, or zeros if it is absent.
func (w *wave) integers(v *ir.Value, arg ir.TexArgs, lane int, tolerance *Tolerance) (words [3]uint32) {
	if a := v.TexArg(arg); a != nil {
		for c := range int(a.Type.Comps) {
			x := w.register(a, c).at(lane)
			words[c], *tolerance = uint32(x.bits), max(*tolerance, x.asBits(32))
		}
	}
	return words
}

func (l *locator) locateTexel(lane int) location {
	at := location{wrap: math.MaxUint64}
	at.memory, at.tolerance = l.described(device.Image, lane)
	operand := func(arg ir.TexArgs) [3]uint32 { return l.integers(l.v, arg, lane, &at.tolerance) }
	coord := operand(ir.TexCoord)
	for axis, offset := range operand(ir.TexOffset) {
		coord[axis] += offset
	}
	at.address = device.TexelAddress(coord, operand(ir.TexLod)[0], operand(ir.TexSample)[0])
	return at
}

func (w *wave) query(v *ir.Value) {
	uniformity := w.uniformity(v)
	for c := range int(v.Type.Comps) {
		cells := w.cells(v, c)
		for lane := range device.Lanes(w.exec) {
			d, s := w.descriptor(v, 0, v.Res, lane)
			if v.Tex&ir.TexResidency != 0 {
				cells[lane] = cell{uint64(w.World.Residency(d)), max(s, uniformity)}
				continue
			}
			extent, level := w.World.Extent(v.Res, d), w.integers(v, ir.TexLod, lane, &s)[0]
			x := extent.Levels
			switch v.Op {
			case ir.OpImageSize:
				x = extent.At(v.Res.Dim, level)[c]
				if level >= max(extent.Levels, 1) {
					s = Undefined
				}
			case ir.OpImageSamples:
				x = extent.Samples
			}
			cells[lane] = cell{uint64(x), max(s, uniformity)}
		}
	}
}

// A lookup is one lane's filtered read, with the errors of its operands.
type lookup struct {
	device.Lookup
	coordError, otherError float64
	// unknown is nonzero if an operand is unknown, and unknownCoord if one is
	// that the quad's derivatives come from.
	unknown, unknownCoord Tolerance
}

// floats returns an operand of a filtered read, and the sum of its errors.
func (w *wave) floats(v *ir.Value, arg ir.TexArgs, lane, n int, unknown *Tolerance) (floats [3]float32, e float64) {
	if a := v.TexArg(arg); a != nil {
		for c := range min(n, int(a.Type.Comps)) {
			x := w.register(a, c).at(lane)
			floats[c], e = math.Float32frombits(uint32(x.bits)), e+x.tolerance.now()
			if !x.tolerance.Known() {
				*unknown = max(*unknown, x.tolerance)
			}
		}
	}
	return floats, e
}

func (w *wave) lookup(v *ir.Value, lane int) (l lookup) {
	coord, axes := v.TexArg(ir.TexCoord), v.Res.Dim.Axes()
	if v.Tex&ir.TexFaces != 0 {
		axes = 2
	}
	l.Coord, l.coordError = w.floats(v, ir.TexCoord, lane, axes, &l.unknownCoord)
	if int(coord.Type.Comps) > axes {
		round := w.exactOperation(ir.OpFRound, 32)
		layer := round.apply(w.register(coord, axes).at(lane), cell{}, cell{})
		l.Layer, l.unknown = math.Float32frombits(uint32(layer.bits)), max(layer.tolerance, 0)
		if w.options.AnyDriver && math.Abs(ir.FloatValue(32, w.register(coord, axes).at(lane).bits)-float64(l.Layer)) == 0.5 {
			l.unknown = max(l.unknown, Unspecified)
		}
	}
	operand := func(arg ir.TexArgs) [3]float32 {
		if v.Tex&arg == 0 {
			return [3]float32{}
		}
		floats, e := w.floats(v, arg, lane, 3, &l.unknown)
		l.otherError += e
		return floats
	}
	l.Compare, l.Bias, l.Lod, l.MinLod = operand(ir.TexCompare)[0], operand(ir.TexBias)[0], operand(ir.TexLod)[0], operand(ir.TexMinLod)[0]
	l.Ddx, l.Ddy = operand(ir.TexDdx), operand(ir.TexDdy)
	for axis, offset := range w.integers(v, ir.TexOffset, lane, &l.unknown) {
		l.Offset[axis] = int32(offset)
	}
	if v.Res.Dim == ir.DimCube && v.Tex&ir.TexFaces == 0 {
		l.project(w.options.Bound)
	}
	return l
}

// project turns a direction into coordinates on a cube's face.
func (l *lookup) project(bounded bool) {
	x, y, z := float64(l.Coord[0]), float64(l.Coord[1]), float64(l.Coord[2])
	face, s, t, major := cubeFace(x, y, z, -1)
	scale, steepness := 1/(2*major), 0.0
	for _, d := range []*[3]float32{&l.Ddx, &l.Ddy} {
		_, ds, dt, dm := cubeFace(float64(d[0]), float64(d[1]), float64(d[2]), face)
		*d = [3]float32{float32((ds - s*dm/major) * scale), float32((dt - t*dm/major) * scale)}
		steepness += (math.Abs(ds) + math.Abs(dt) + math.Abs(dm)) / major
	}
	l.Coord, l.Layer = [3]float32{float32(s*scale + 1.5), float32(t*scale + 1.5)}, 8*max(l.Layer, 0)+float32(face)
	if !bounded {
		return
	}
	// Near an edge, rounding chooses the face.
	if e := l.coordError; !(major > 0x1p-60 && major < 0x1p60) || e > 0 && major-max(math.Abs(s), math.Abs(t)) <= 2*e {
		l.unknownCoord = max(l.unknownCoord, Unspecified)
	}
	l.coordError = 2*l.coordError/major + 16*precisions[1].roundoff
	l.otherError = l.otherError*max(1, 2/major) + 2*steepness*l.coordError
}

// cubeFace returns a vector's components along a face's s and t, and outwards.
// A face of -1 stands for the one that the vector points at.
func cubeFace(x, y, z float64, face int) (_ int, s, t, out float64) {
	if face < 0 {
		face = int(ir.CubeFace(x, y, z)[0])
	}
	axes := [...][3]float64{{-z, -y, x}, {z, -y, -x}, {x, z, y}, {x, -z, -y}, {x, -y, z}, {-x, -y, -z}}[face]
	return face, axes[0], axes[1], axes[2]
}

// filter executes a sample, a gather or a query of the level.
func (w *wave) filter(v *ir.Value) {
	uniformity := w.uniformity(v)
	var cells [4]*[device.MaxLanes]cell
	for c := range int(v.Type.Comps) {
		cells[c] = w.cells(v, c)
	}
	for first := 0; first < device.MaxLanes; first += 4 {
		var quad [4]lookup
		lanes := w.exec & (0xf << first)
		for lane := range device.Lanes(lanes) {
			quad[lane%4] = w.lookup(v, lane)
		}
		if v.NeedsQuad() && lanes != 0 {
			w.differentiate(&quad, first)
		}
		for lane := range device.Lanes(lanes) {
			texels, tolerance := w.texels(v, lane, &quad[lane%4])
			if uniformity != 0 {
				tolerance = uniformity
			}
			for c := range int(v.Type.Comps) {
				cells[c][lane] = cell{uint64(texels[c]), tolerance}
			}
		}
	}
}

func (w *wave) differentiate(quad *[4]lookup, first int) {
	lookups := [4]device.Lookup{quad[0].Lookup, quad[1].Lookup, quad[2].Lookup, quad[3].Lookup}
	device.Differentiate(&lookups)
	unknown, e := w.taintOf(0xf<<first), 0.0
	if w.exec>>first&0xf != 0xf {
		unknown = Undefined
	}
	for i := range 3 {
		unknown, e = max(unknown, quad[i].unknownCoord), e+2*quad[i].coordError
	}
	if w.options.AnyDriver {
		unknown, e = max(unknown, quad[3].unknownCoord), e+2*(quad[3].coordError+skew(quad))
	}
	for i := range quad {
		quad[i].Lookup, quad[i].unknown, quad[i].otherError = lookups[i], max(quad[i].unknown, unknown), quad[i].otherError+e
	}
}

func (w *wave) texels(v *ir.Value, lane int, l *lookup) (texels [4]uint32, _ Tolerance) {
	image, imageTolerance := w.descriptor(v, 0, v.Res, lane)
	sampler, samplerTolerance := w.descriptor(v, 1, v.Sampler, lane)
	key := [2]device.Descriptor{image, sampler}
	if w.texture == nil || key != w.textureKey {
		w.texture, w.textureKey = w.World.Texture(image, sampler), key
	}
	switch v.Op {
	case ir.OpSample:
		texels = w.texture.Sample(&l.Lookup)
	case ir.OpGather:
		texels = w.texture.Gather(&l.Lookup, int(v.Imm))
	default:
		texels = w.texture.QueryLod(&l.Lookup)
	}
	if s := max(imageTolerance, samplerTolerance); s != 0 {
		w.losePath(s)
		return texels, s
	}
	switch e, unknown := l.coordError+l.otherError, max(l.unknown, l.unknownCoord); {
	case unknown != 0:
		return texels, unknown
	case e == 0:
		return texels, 0
	case v.Res.Texel == ir.Float && !w.texture.IsInteger() || v.Op == ir.OpQueryLod:
		return texels, within(device.Slope*e + 2*precisions[1].roundoff)
	case v.Op == ir.OpSample && w.texture.IsInteger() && w.texture.Steady(&l.Lookup, e):
		return texels, 0
	}
	return texels, Unspecified
}
