package vulkan

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/internal/vk"
	"github.com/shaderstat/shaderstat/internal/vkstate"
)

// checkObject fails if the device cannot be given an object. A driver need not survive
// what it does not support, and may pass over it in silence.
func checkObject(d *vk.Device, o corpus.Object) error {
	structure, known := vkstate.Kinds[o.Kind]
	switch {
	case !known:
		return unsupported("cannot replay %s", o.Kind)
	case o.Kind == "shaderModules":
		return checkModule(d, o.Data)
	}
	err := vkstate.CheckDriver(structure, o.Data, d.Extensions)
	if refusal, ok := errors.AsType[vkstate.Refusal](err); ok {
		return unsupported("%s", refusal)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", o.Kind, err)
	}
	if strings.HasSuffix(o.Kind, "Pipelines") {
		return checkSubgroupSizes(d, o.Data)
	}
	return nil
}

// A stage is a VkPipelineShaderStageCreateInfo.
type stage struct {
	Stage uint32
	PNext []struct{ RequiredSubgroupSize uint32 }
}

func stagesOf(pipeline []byte) ([]stage, error) {
	var p struct {
		Stage  stage
		Stages []stage
	}
	err := json.Unmarshal(pipeline, &p)
	return slices.DeleteFunc(append(p.Stages, p.Stage), func(s stage) bool { return s.Stage == 0 }), err
}

func checkSubgroupSizes(d *vk.Device, pipeline []byte) error {
	stages, err := stagesOf(pipeline)
	if err != nil {
		return err
	}
	for _, s := range stages {
		for _, link := range s.PNext {
			if size := link.RequiredSubgroupSize; size != 0 && !hasSubgroupSize(d, size, s.Stage) {
				return unsupported("the driver lacks subgroups of %d in stage %#x", size, s.Stage)
			}
		}
	}
	return nil
}

// hasSubgroupSize reports whether a pipeline may require a size of a stage.
func hasSubgroupSize(d *vk.Device, size, stage uint32) bool {
	const sizeControl = 1000225000
	control := d.Query(vk.GetProperties, sizeControl)
	least, most, stages := control.U32(vk.HeaderSize), control.U32(vk.HeaderSize+4), control.U32(vk.HeaderSize+12)
	return least <= size && size <= most && stages&stage != 0
}

func unsupported(format string, args ...any) error {
	return &vk.Error{Kind: "unsupported", Detail: fmt.Sprintf(format, args...)}
}
