package foz

import "fmt"

// A Stage is one shader of a pipeline.
type Stage struct {
	Module             Hash
	Name               string
	Stage              uint32 // a VkShaderStageFlagBits
	SpecializationInfo struct {
		Data       []byte
		MapEntries []struct{ ConstantID, Offset, Size uint32 }
	}
}

var stageNames = map[uint32]string{
	0x1: "vs", 0x2: "tcs", 0x4: "tes", 0x8: "gs", 0x10: "fs", 0x20: "cs", 0x40: "task", 0x80: "mesh",
	0x100: "rgen", 0x200: "rahit", 0x400: "rchit", 0x800: "rmiss", 0x1000: "rint", 0x2000: "rcall",
}

// ShortName returns the short name of the stage's kind, such as vs.
func (s *Stage) ShortName() (string, error) {
	name, ok := stageNames[s.Stage]
	if !ok {
		return "", fmt.Errorf("unknown stage %#x", s.Stage)
	}
	return name, nil
}

// Specialization returns the value of each overridden constant by its ID, or
// nil if there are none.
func (s *Stage) Specialization() (map[uint32][]byte, error) {
	info := &s.SpecializationInfo
	if len(info.MapEntries) == 0 {
		return nil, nil
	}
	values := make(map[uint32][]byte, len(info.MapEntries))
	for _, e := range info.MapEntries {
		if int64(e.Offset)+int64(e.Size) > int64(len(info.Data)) {
			return nil, fmt.Errorf("specialization constant %d lies outside its data", e.ConstantID)
		}
		// Vulkan lets an entry that the shader does not use have any size, and
		// no constant is wider than 64 bits.
		values[e.ConstantID] = info.Data[e.Offset:][:min(e.Size, 8)]
	}
	return values, nil
}
