package stage

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// interpolate reads a component of a fragment's attribute.
func (s *Selector) interpolate(v *ir.Value) mir.Operand {
	var weights []mir.Operand
	if v.Op == ir.OpInterpolate {
		ij := s.Words(v.Args[0])
		weights = s.Several(s.Vector(ij[0]), s.Vector(ij[1]))
	}
	loads := s.Target.Has(isa.LdsParamLoad)
	switch {
	case loads && s.InWholeQuads:
		return s.fromQuad(s.readAttribute(v, isa.LdsParamLoad), weights, int(v.Imm))
	case loads:
		s.LaneTemps = max(s.LaneTemps, 1)
	case weights == nil:
		return s.readAttribute(v, isa.VInterpMovF32)
	}
	result := s.readAttribute(v, mir.OpInterp, weights...)
	s.Last().Flags |= mir.FlagEarlyDefs
	return result
}

func (s *Selector) readAttribute(v *ir.Value, op *isa.Op, args ...mir.Operand) mir.Operand {
	result := s.Define(op, mir.V1, args...)
	s.Last().Imm, s.Last().Channel = int32(slices.Index(s.Locations, v.Base/4)), uint8(v.Base%4)
	s.Last().Vertex = uint8(v.Imm)
	return result
}

// fromQuad interpolates a parameter, whose value at the first vertex and two slopes
// are in three lanes of each quad. Without weights, it reads one of those lanes.
func (s *Selector) fromQuad(parameter mir.Operand, weights []mir.Operand, vertex int) mir.Operand {
	if weights == nil {
		result := s.Define(isa.VMovB32, mir.V1, parameter)
		s.Last().Imm, s.Last().Flags = mir.DPPQuadLane*int32(vertex), mir.FlagDPP|mir.FlagFetchInactive
		return result
	}
	partial := s.Define(isa.VInterpQuadP10F32, mir.V1, parameter, weights[0], parameter)
	return s.Define(isa.VInterpQuadP2F32, mir.V1, parameter, weights[1], partial)
}
