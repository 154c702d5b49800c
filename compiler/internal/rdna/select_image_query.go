package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

func isImageQuery(v *ir.Value) bool {
	return v.Op == ir.OpImageSize || v.Op == ir.OpImageLevels || v.Op == ir.OpImageSamples
}

// queryImage works out an image's dimensions from the words of its descriptor.
// The instruction for that would take as long as reading a texel.
func (s *memorySelector) queryImage(v *ir.Value, descriptor []operand) []operand {
	field := func(f isa.Field) operand {
		return s.bitField(ir.OpUBfe, descriptor[f.Word], word(f.Offset), word(f.Width))
	}
	// A null descriptor is all zeros, and so must every answer for it be. Any
	// other has a format, which shares a word with the width.
	one := s.binary(ir.OpUMin, word(1), descriptor[isa.ImageWidthLow.Word])
	count := func(first, last isa.Field) operand {
		return s.binary(ir.OpIAdd, one, s.binary(ir.OpISub, field(last), field(first)))
	}
	switch {
	case v.Op == ir.OpImageLevels && v.Res.Multisampled, v.Op == ir.OpImageSamples && !v.Res.Multisampled:
		return s.one(one)
	case v.Op == ir.OpImageLevels:
		return s.one(count(isa.ImageFirstLevel, isa.ImageLastLevel))
	case v.Op == ir.OpImageSamples:
		return s.one(s.binary(ir.OpIShl, one, field(isa.ImageLastLevel)))
	}
	width := s.salu(isa.SLshlAdd[isa.ImageWidthLow.Width], field(isa.ImageWidthHigh), field(isa.ImageWidthLow))
	size := s.several(width, field(isa.ImageHeight), field(isa.ImageDepth))[:v.Res.Dim.Axes()]
	if v.Res.Dim == ir.DimCube {
		size = size[:2]
	}
	level := field(isa.ImageFirstLevel)
	if lod := v.TexArg(ir.TexLod); lod != nil && !lod.Is(0) {
		level = s.binary(ir.OpIAdd, s.word(lod), level)
	}
	for i := range size {
		if size[i] = s.binary(ir.OpIAdd, one, size[i]); !v.Res.Multisampled {
			size[i] = s.binary(ir.OpUMax, one, s.binary(ir.OpUShr, size[i], level))
		}
	}
	layers := count(isa.ImageFirstLayer, isa.ImageDepth)
	if v.Res.Dim == ir.DimCube {
		layers = s.binary(ir.OpUMulHigh, layers, word(1<<32/6+1)) // from faces
	}
	return append(size, layers)[:v.Type.Comps]
}
