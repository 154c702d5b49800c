package ir

import "fmt"

// maxInvocations is the largest workgroup of any chip.
const maxInvocations = 1024

// ValidateStage checks that a valid shader does only what its stage can. The front
// end sees to that itself, but people who write IR may not.
func (s *Shader) ValidateStage() error {
	size := s.Workgroup
	if max(size[0], size[1], size[2]) > maxInvocations || s.Invocations() < 1 || s.Invocations() > maxInvocations {
		return fmt.Errorf("a workgroup has 1 to %d invocations", maxInvocations)
	}
	for v := range s.Values() {
		if !s.Stage.allows(v) {
			return fmt.Errorf("%s: the stage %s has no such thing", s.NewPrinter().Value(v), s.Stage)
		}
	}
	return nil
}

func (s Stage) allows(v *Value) bool {
	switch v.Op {
	case OpDiscardIf, OpDemoteIf, OpIsHelper, OpInterpolate:
		return s == Fragment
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
	case value >= FragCoordX && value <= LinearSample, value == FragLayer, value == SmoothLine:
		return s == Fragment
	case value >= LocalIDX && value <= NumWorkgroupsZ:
		return s.HasWorkgroups()
	}
	return true
}
