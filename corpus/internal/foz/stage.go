package foz

import (
	"cmp"
	"fmt"

	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/vkstate"
)

// A Stage is one shader of a pipeline.
type Stage struct {
	Module             Hash
	Name               string
	Stage              uint32 // a VkShaderStageFlagBits
	SpecializationInfo struct {
		Data       []byte
		MapEntries []struct{ ConstantID, Offset, Size uint32 }
	}
	PNext chain

	// Origin is the pipeline or library that lists the stage, and Owner the one
	// with whose state it is compiled.
	Origin, Owner *Pipeline `json:"-"`
}

// SubgroupSize returns the size that the stage requires, or 0.
func (s *Stage) SubgroupSize() int { return s.PNext.find(structureSubgroupSize).RequiredSubgroupSize }

// Robustness returns what the stage asks for, or else its pipeline, or else the
// application.
func (s *Stage) Robustness(app *vkstate.Application) shader.Robustness {
	const disabled, robust, robust2 = 1, 2, 3
	device := uint32(disabled)
	if app.Has(vkstate.Robustness2Features, "robustBufferAccess2") {
		device = robust2
	} else if app.Has(vkstate.CoreFeatures, "robustBufferAccess") {
		device = robust
	}
	asked := s.PNext.find(structureRobustness)
	if asked.SType == 0 {
		asked = s.Origin.PNext.find(structureRobustness)
	}
	return shader.Robustness{
		UniformBuffers: cmp.Or(asked.UniformBuffers, device) == robust2,
		StorageBuffers: cmp.Or(asked.StorageBuffers, device) == robust2,
		Vertices:       s.Stage == vertexStage && cmp.Or(asked.VertexInputs, device) != disabled,

		NullDescriptors: app.Has(vkstate.Robustness2Features, "nullDescriptor"),
	}
}

const vertexStage, fragmentStage = 0x1, 0x10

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
