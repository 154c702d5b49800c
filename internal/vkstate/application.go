package vkstate

import (
	"encoding/json"
	"fmt"
)

// An Application is what an archive says of the program that it was recorded
// from. Drivers have workarounds by name, and features change the code.
type Application struct {
	// Info is the recorded VkApplicationInfo, and Features its VkPhysicalDeviceFeatures2.
	Info     json.RawMessage `json:"applicationInfo"`
	Features json.RawMessage `json:"physicalDeviceFeatures"`

	enabled map[uint32]features // by sType
}

// features are the members of a structure of features.
type features map[string]uint32

// The sTypes of some structures of features.
const (
	CoreFeatures             = 1000059000
	Robustness2Features      = 1000286000
	ImageRobustnessFeatures  = 1000335000
	ShadingRateFeatures      = 1000226003
	MeshFeatures             = 1000328000
	DescriptorBufferFeatures = 1000316002

	maintenance8Features = 1000574000
)

// ParseApplication reads an archive's entry. With no text, the application has
// the features that let it use a stage or a kind of state, and none of those
// that only make a driver add code.
func ParseApplication(text []byte) (*Application, error) {
	a := &Application{enabled: map[uint32]features{}}
	if len(text) == 0 {
		a.imply(ShadingRateFeatures, 1, 1, 1)
		a.imply(MeshFeatures, 1, 1, 1, 1, 0)
		a.imply(DescriptorBufferFeatures, 1, 0, 0, 1)
		return a, nil
	}
	var recorded struct {
		ApplicationInfo struct {
			EngineName    string
			EngineVersion uint32
		}
		PhysicalDeviceFeatures struct {
			RobustBufferAccess uint32
			PNext              []features
		}
	}
	err := json.Unmarshal(text, &recorded)
	if err == nil {
		err = json.Unmarshal(text, a)
	}
	if err != nil {
		return nil, fmt.Errorf("the application's description: %w", err)
	}
	robust := recorded.PhysicalDeviceFeatures.RobustBufferAccess
	a.imply(CoreFeatures, robust)
	for _, f := range recorded.PhysicalDeviceFeatures.PNext {
		a.enabled[f["sType"]] = f
	}

	// These engines had features before Fossilize recorded them, which
	// fossilize-replay makes up for.
	const dxvk3, vkd3d2141 = 3 << 22, 2<<22 | 14<<12 | 1
	engine, version := recorded.ApplicationInfo.EngineName, recorded.ApplicationInfo.EngineVersion
	if engine == "DXVK" || engine == "vkd3d" {
		a.imply(Robustness2Features, robust, robust, 1)
	}
	if engine == "vkd3d" {
		a.imply(ShadingRateFeatures, 1, 1, 1)
	}
	if engine == "DXVK" && version >= dxvk3 || engine == "vkd3d" && version >= vkd3d2141 {
		a.imply(maintenance8Features, 1)
	}
	return a, nil
}

// imply gives values to the members of a structure, unless it was recorded.
func (a *Application) imply(sType uint32, values ...uint32) {
	if a.enabled[sType] != nil {
		return
	}
	a.enabled[sType] = features{}
	for i, m := range Load().BySType[sType].Members {
		a.enabled[sType][m.Name] = values[i]
	}
}

// Has reports whether the application enabled a feature that the table lists.
func (a *Application) Has(sType uint32, feature string) bool { return a.enabled[sType][feature] != 0 }

// Check applies [CheckCompiler] to the description.
func (a *Application) Check() error {
	if a.Info != nil {
		if err := CheckCompiler("VkApplicationInfo", a.Info); err != nil {
			return err
		}
	}
	if a.Features == nil {
		return nil
	}
	return CheckCompiler("VkPhysicalDeviceFeatures2", a.Features)
}
