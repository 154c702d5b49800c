package vulkan

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/internal/vkstate"
)

// check fails if the device cannot be given an object. A driver need not survive
// what it does not support, and may pass over it in silence.
func (d *device) check(o corpus.Object) error {
	structure, known := vkstate.Kinds[o.Kind]
	switch {
	case !known:
		return unsupported("cannot replay %s", o.Kind)
	case o.Kind == "shaderModules":
		return d.checkModule(o.Data)
	}
	err := vkstate.CheckDriver(structure, o.Data, d.extensions)
	if refusal, ok := errors.AsType[vkstate.Refusal](err); ok {
		return unsupported("%s", refusal)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", o.Kind, err)
	}
	if kinds[o.Kind].object == "Pipeline" {
		return d.checkSubgroupSizes(o.Data)
	}
	return nil
}

func (d *device) checkSubgroupSizes(pipeline []byte) error {
	type stage struct {
		Stage uint32
		PNext []struct{ RequiredSubgroupSize uint32 }
	}
	var p struct {
		Stage  stage
		Stages []stage
	}
	if err := json.Unmarshal(pipeline, &p); err != nil {
		return err
	}
	for _, s := range append(p.Stages, p.Stage) {
		for _, link := range s.PNext {
			if size := link.RequiredSubgroupSize; size != 0 && !d.hasSubgroupSize(size, s.Stage) {
				return unsupported("the driver lacks subgroups of %d in stage %#x", size, s.Stage)
			}
		}
	}
	return nil
}

// hasSubgroupSize reports whether a pipeline may require a size of a stage.
func (d *device) hasSubgroupSize(size, stage uint32) bool {
	const sizeControl = 1000225000
	control := d.query(getProperties, sizeControl)
	least, most, stages := control.u32(headerSize), control.u32(headerSize+4), control.u32(headerSize+12)
	return least <= size && size <= most && stages&stage != 0
}
