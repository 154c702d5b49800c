package isel

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// fragment is the state of a fragment shader's helper lanes.
//
// A wave starts with only its live lanes in EXEC. If anything reads other
// lanes, it enters whole-quad mode, and stays in it through the last top-level
// instruction or construct that does. Meanwhile, stores leave the helpers out.
type fragment struct {
	wholeQuads bool
	// live holds the lanes that are neither helpers nor discarded.
	live variable
	// quadsEnd is the first top-level value that needs no helpers, if the
	// shader has stores or later discards that make it worth dropping them there.
	quadsEnd  *ir.Value
	demotes   bool
	discarded bool // some discard has been selected
	// exitsWithLanes says that EXEC may not be empty when the last live lane is killed.
	exitsWithLanes bool
	// countsHelpers says that subgroup operations would notice a dead quad.
	countsHelpers bool
}

func (s *selector) beginFragment() {
	dropsHelpers := false
	for v := range s.shader.Values() {
		// Any lane will do for reading a uniform value, or the next index of a waterfall.
		seesLanes := v.Has(ir.Subgroup) && (v.Op != ir.OpReadFirst || v.Args[0].Divergent && v.Access&ir.NonUniform == 0)
		isInput := v.IsInput()
		switch {
		case v.NeedsQuad() || seesLanes || v.Has(ir.LaneState), isInput && s.Target.Has(isa.LdsParamLoad):
			s.wholeQuads, s.quadsEnd = true, nil
		case s.quadsEnd == nil && v.Block.AtTopLevel() && v.Op != ir.OpPhi && v.Op != ir.OpBranch:
			s.quadsEnd = v
		}
		dropsHelpers = dropsHelpers || v.Has(ir.Visible) || v.IsKill() && s.quadsEnd != nil
		s.demotes = s.demotes || v.Op == ir.OpDemoteIf
		s.countsHelpers = s.countsHelpers || seesLanes
		if isInput && !slices.Contains(s.Locations, v.Base/4) {
			s.Locations = append(s.Locations, v.Base/4)
		}
	}
	slices.Sort(s.Locations)
	if !dropsHelpers {
		s.quadsEnd = nil
	}
	s.live = s.newVariable(s.Masks(isa.SMov, s.Exec()))
	if s.wholeQuads {
		s.SetExec(isa.SWQM, s.Exec())
		s.Last().Flags |= mir.FlagResume
	}
	if len(s.Locations) > 0 {
		s.Emit(isa.SMov.B32, []mir.Operand{mir.Register(isa.M0, 1)}, s.Arg(isa.ArgPrimitive, 0)[0]).Flags |= mir.FlagEffect
	}
}

func (s *selector) leaveQuadsAt(v *ir.Value) {
	if v == s.quadsEnd {
		s.leaveQuads()
	}
}

func (s *selector) leaveQuads() {
	if s.wholeQuads {
		s.SetExec(isa.SMov, s.variables[s.live])
		s.wholeQuads = false
	}
}

func (s *selector) isHelper() mir.Operand { return s.Masks(isa.SNot, s.variables[s.live]) }

// kill selects a discard or a demote. Without helpers, they are the same.
func (s *selector) kill(v *ir.Value) {
	if s.EarlyExit == nil {
		s.EarlyExit = &mir.Block{End: s.Origin}
	}
	s.kills++
	s.discarded = s.discarded || v.Op == ir.OpDiscardIf
	killed := s.Mask(v.Args[0])
	if !s.wholeQuads && len(s.saved) == 0 {
		s.SetExec(isa.SAndN2, s.Exec(), killed)
		s.Effect(isa.SCbranchScc0).Target = s.EarlyExit
		s.variables[s.live] = s.Masks(isa.SMov, s.Exec())
		return
	}
	s.exitsWithLanes = true
	if len(s.saved) > 0 {
		killed = s.Masks(isa.SAnd, killed, s.Exec())
	}
	live := s.Masks(isa.SAndN2, s.variables[s.live], killed)
	s.variables[s.live] = live
	s.Effect(isa.SCbranchScc0).Target = s.EarlyExit
	op, mask := isa.SAndN2, killed
	if s.wholeQuads && (v.Op == ir.OpDemoteIf || s.countsHelpers) {
		op, mask = isa.SAnd, s.Masks(isa.SWQM, live)
		if v.Op == ir.OpDiscardIf {
			mask = s.Masks(isa.SAndN2, mask, killed)
		}
	}
	for _, saved := range s.saved {
		s.variables[saved] = s.Masks(op, s.variables[saved], mask)
	}
	s.SetExec(op, s.Exec(), mask)
	s.maybeEmpty = len(s.saved) > 0
}
