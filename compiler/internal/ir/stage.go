package ir

import (
	"errors"
	"fmt"
)

// maxInvocations is the largest workgroup of any chip.
const maxInvocations = 1024

// ValidateStage checks that a valid shader does only what its stage and its
// declarations allow. The front
// end sees to that itself, but people who write IR may not.
func (s *Shader) ValidateStage() error {
	size := s.Workgroup
	if max(size[0], size[1], size[2]) > maxInvocations || s.Invocations() < 1 || s.Invocations() > maxInvocations {
		return fmt.Errorf("a workgroup has 1 to %d invocations", maxInvocations)
	}
	if s.Merge != (Merge{}) && (!s.IsMerged() || !s.isValidMerge()) {
		return errors.New("the stages cannot be merged so")
	}
	for v := range s.Values() {
		if misfit := s.misfit(v); misfit != "" {
			return fmt.Errorf("%s: %s", s.NewPrinter().Value(v), misfit)
		}
	}
	return nil
}

// misfit says how an instruction disagrees with the declarations, if it does.
func (s *Shader) misfit(v *Value) string {
	isColour := v.Op == OpStoreOutput && s.Stage == Fragment && v.Base < SlotPosition
	switch {
	case !s.allows(v):
		return fmt.Sprintf("the stage %s has no such thing", s.Stage)
	case isColour && !s.Epilog && s.Target(v.Base/4) == nil:
		return fmt.Sprintf("there is no target %d", v.Base/4)
	case v.Has(Image) && v.Tex&TexCoord != 0 && int(v.TexArg(TexCoord).Type.Comps) < v.Res.Dim.Axes():
		return fmt.Sprintf("the image needs %d coordinates", v.Res.Dim.Axes())
	}
	return ""
}

func (i *Interface) allows(v *Value) bool {
	switch {
	case v.Op == OpSysval && Sysval(v.Imm) >= PatchID:
		return i.IsMerged()
	case i.IsMerged() && (v.Op == OpStoreOutput || v.Op == OpDiscardIf):
		return i.ExportsVertices()
	}
	return i.Stage.allows(v) || i.FirstStage().allows(v)
}

func (s Stage) allows(v *Value) bool {
	switch v.Op {
	case OpDiscardIf, OpDemoteIf, OpIsHelper, OpInterpolate, OpLoadVertex:
		return s == Fragment
	case OpBarrier:
		return s == Fragment || !v.IsInterlock()
	case OpMatrixProduct:
		return s == Compute
	case OpLoadInput:
		return s == Fragment || s == Vertex
	case OpStoreOutput:
		return s == Fragment || s.MakesVertex()
	case OpSysval:
		return s.has(Sysval(v.Imm))
	}
	return true
}

func (s Stage) has(value Sysval) bool {
	switch {
	case value <= BaseInstance:
		return s == Vertex
	case value >= FragCoordX && value <= LinearSample, value >= FragLayer:
		return s == Fragment
	case value >= LocalIDX && value <= NumWorkgroupsZ:
		return s.HasWorkgroups()
	}
	return true
}
