package reflection

import (
	"math"

	"github.com/shaderstat/shaderstat/internal/spv"
)

// Every device allows a vertex shader 16 attributes. Floats have the first of them.
const floatAttributes, integerAttributes = 12, 4

// A feed hands out the components of a vertex shader's attributes.
type feed struct {
	*builder
	attributes       []attribute
	loaded           [floatAttributes + integerAttributes]uint32
	floats, integers uint32 // how many have been taken
}

// next returns a float or an unsigned integer. When the components run out, they are
// used again, each time with another constant added.
func (f *feed) next(scalar *dataType) uint32 {
	taken, first, count := &f.floats, uint32(0), uint32(4*floatAttributes)
	if scalar.op != spv.OpTypeFloat {
		taken, first, count = &f.integers, floatAttributes, 4*integerAttributes
	}
	round, location, component := *taken/count, first+*taken%count/4, *taken%4
	*taken++
	if f.loaded[location] == 0 {
		f.loaded[location] = f.load(f.variable(spv.StorageClassInput, field{vectorOf(scalar, 4), decorations{spv.DecorationLocation: location}}))
		f.attributes = append(f.attributes, attribute{location, formatOf(scalar), 16 * location})
	}
	x := f.value(spv.OpCompositeExtract, scalar, f.loaded[location], component)
	switch {
	case round == 0:
		return x
	case scalar.op == spv.OpTypeFloat:
		return f.value(spv.OpFAdd, scalar, x, f.value(spv.OpBitcast, scalar, f.constant(math.Float32bits(float32(round)/8))))
	}
	return f.value(spv.OpIAdd, scalar, x, f.constant(round))
}
