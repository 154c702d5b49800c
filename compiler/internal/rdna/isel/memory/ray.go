package memory

import (
	"github.com/shaderstat/shaderstat/compiler/internal/bvh"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel/emit"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// SceneAddress reads that of an acceleration structure from its descriptor.
func (s *Selector) SceneAddress(v *ir.Value) []mir.Operand {
	return s.Split(s.descriptor(v.Res, v.Args[0], false))
}

// IntersectRay selects the test of a ray against a node. A chip that can scatter few
// operands takes each vector in adjacent registers.
func (s *Selector) IntersectRay(v *ir.Value) []mir.Operand {
	descriptor := s.Cached(emit.CacheKey{Kind: emit.CachedRawBuffer}, func() mir.Operand {
		var words []mir.Operand
		for _, word := range bvh.Descriptor {
			words = append(words, mir.Word(word))
		}
		return s.Tuple(mir.SGPR, words...)
	})
	args := s.Several(descriptor, mir.Operand{}, mir.Operand{})
	for _, a := range v.Args {
		if s.Target.MaxAddresses < 2+bvh.RayWords {
			args = append(args, s.Tuple(mir.VGPR, s.Words(a)...))
			continue
		}
		for _, word := range s.Words(a) {
			args = append(args, s.Vector(word))
		}
	}
	in, result := s.finishAccess(v, isa.ImageBvh64IntersectRay, 4, args...)
	in.Components, in.Flags = 0xf, mir.FlagUnorm|mir.FlagShortDescriptor
	return result
}
