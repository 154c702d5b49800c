package memory

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

func IsImageQuery(v *ir.Value) bool {
	return v.Op == ir.OpImageSize || v.Op == ir.OpImageLevels || v.Op == ir.OpImageSamples
}

// queryImage works out an image's dimensions from the words of its descriptor.
// The instruction for that would take as long as reading a texel.
func (s *Selector) queryImage(v *ir.Value, descriptor []mir.Operand) []mir.Operand {
	field := func(f isa.Field) mir.Operand { return s.Field(descriptor[f.Word], f) }
	// A null descriptor is all zeros, and so must every answer for it be. Any
	// other has a format, which shares a word with the width.
	one := s.Binary(ir.OpUMin, mir.Word(1), descriptor[isa.ImageWidthLow.Word])
	count := func(first, last isa.Field) mir.Operand {
		return s.Binary(ir.OpIAdd, one, s.Binary(ir.OpISub, field(last), field(first)))
	}
	switch {
	case v.Op == ir.OpImageLevels && v.Res.Multisampled, v.Op == ir.OpImageSamples && !v.Res.Multisampled:
		return s.One(one)
	case v.Op == ir.OpImageLevels:
		return s.One(count(isa.ImageFirstLevel, isa.ImageLastLevel))
	case v.Op == ir.OpImageSamples:
		return s.One(s.Binary(ir.OpIShl, one, field(isa.ImageLastLevel)))
	}
	width := s.SALU(isa.SLshlAdd[isa.ImageWidthLow.Width], field(isa.ImageWidthHigh), field(isa.ImageWidthLow))
	size := s.Several(width, field(isa.ImageHeight), field(isa.ImageDepth))[:v.Res.Dim.Axes()]
	if v.Res.Dim == ir.DimCube {
		size = size[:2]
	}
	level := field(isa.ImageFirstLevel)
	if lod := v.TexArg(ir.TexLod); lod != nil && !lod.Is(0) {
		level = s.Binary(ir.OpIAdd, s.Word(lod), level)
	}
	for i := range size {
		size[i] = s.Binary(ir.OpIAdd, one, size[i])
		if !v.Res.Multisampled {
			size[i] = s.Binary(ir.OpUMax, one, s.Binary(ir.OpUShr, size[i], level))
		}
	}
	layers := count(isa.ImageFirstLayer, isa.ImageDepth)
	if v.Res.Dim == ir.DimCube {
		layers = s.Binary(ir.OpUMulHigh, layers, mir.Word(1<<32/6+1)) // from faces
	}
	return append(size, layers)[:v.Type.Comps]
}
