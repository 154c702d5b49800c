package vk

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/internal/vkstate"
)

// kinds says how to make each kind of recorded object.
var kinds = map[string]struct {
	handle string // the kind that references to it name
	create string
	object string // its type, without "Vk"
}{
	"samplers":            {"samplers", "vkCreateSampler", "Sampler"},
	"setLayouts":          {"setLayouts", "vkCreateDescriptorSetLayout", "DescriptorSetLayout"},
	"pipelineLayouts":     {"pipelineLayouts", "vkCreatePipelineLayout", "PipelineLayout"},
	"shaderModules":       {"shaderModules", "vkCreateShaderModule", "ShaderModule"},
	"renderPasses":        {"renderPasses", "vkCreateRenderPass", "RenderPass"},
	"renderPasses2":       {"renderPasses", "vkCreateRenderPass2", "RenderPass"},
	"graphicsPipelines":   {"pipelines", "vkCreateGraphicsPipelines", "Pipeline"},
	"computePipelines":    {"pipelines", "vkCreateComputePipelines", "Pipeline"},
	"raytracingPipelines": {"pipelines", "vkCreateRayTracingPipelinesKHR", "Pipeline"},
}

// These VkPipelineCreateFlags are cleared.
const derivatives, onlyIfCached = 0x2 | 0x4, 0x100 | 0x200

// flags2 is the sType of the structure whose flags stand in for a pipeline's.
const flags2 = "1000470005"

// A Replay owns the objects that have been made for one pipeline.
type Replay struct {
	encoder
	device  *Device
	capture uint64 // the flags that keep what is wanted of a pipeline
	made    []madeObject
	// Recorded lists what [Replay.Create] has made, in order.
	Recorded []Recorded
}

// A Recorded is an object that was made from a recording.
type Recorded struct {
	Kind, Hash string
	Data       []byte
	Handle     uintptr
}

type madeObject struct {
	destroy string // the command
	handle  uintptr
}

// NewReplay returns an empty replay, which adds some flags to each pipeline.
func NewReplay(d *Device, capture uint64) *Replay {
	p := &Replay{device: d, capture: capture}
	p.handles = map[reference]uintptr{}
	p.make = func(object string, info uintptr) (uintptr, error) {
		return p.Own("vkCreate"+object, object, info)
	}
	return p
}

// Own calls a command that makes an object, which lasts as long as the replay.
func (p *Replay) Own(command, object string, args ...uintptr) (uintptr, error) {
	const noAllocator = 0
	handle, err := p.device.Create(command, slices.Concat([]uintptr{p.device.Logical}, args, []uintptr{noAllocator})...)
	if err == nil {
		p.made = append(p.made, madeObject{destroyer(object), handle})
	}
	return handle, err
}

func destroyer(object string) string {
	if object == "DeviceMemory" {
		return "vkFreeMemory"
	}
	return "vkDestroy" + object
}

// Destroy destroys the objects, the latest first.
func (p *Replay) Destroy() {
	for _, m := range slices.Backward(p.made) {
		p.device.Invoke(m.destroy, p.device.Logical, m.handle, 0)
	}
	p.Free()
}

// Create makes an object from Fossilize's JSON, or from SPIR-V. Later ones can refer
// to it by its hash.
func (p *Replay) Create(kindName, hash string, data []byte) (uintptr, error) {
	kind, text := kinds[kindName], data
	var args []uintptr
	var err error
	if kindName == "raytracingPipelines" {
		args = append(args, 0) // not deferred
	}
	switch kind.object {
	case "ShaderModule":
		text = fmt.Appendf(nil, `{"codeSize":%d,"code":%d}`, len(data), p.Place(data))
	case "Pipeline":
		args = append(args, 0, 1) // no cache, one pipeline
		text, err = withCapture(text, p.capture)
	}
	var info uintptr
	if err == nil {
		info, err = p.pointerTo(vkstate.Kinds[kindName], text)
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w", kindName, err)
	}
	handle, err := p.Own(kind.create, kind.object, append(args, info)...)
	p.handles[reference{kind.handle, hash}] = handle
	p.Recorded = append(p.Recorded, Recorded{kindName, hash, data, handle})
	return handle, err
}

// withCapture makes a pipeline stand alone, be compiled, and keep what is wanted.
func withCapture(text json.RawMessage, capture uint64) (json.RawMessage, error) {
	var pipeline object
	var chain []object
	if err := decode(text, &pipeline); err != nil || pipeline == nil {
		return text, err
	}
	if err := decode(pipeline["pNext"], &chain); err != nil {
		return nil, err
	}
	for _, o := range append([]object{pipeline}, chain...) {
		if o != nil && (o["sType"] == nil || string(o["sType"]) == flags2) {
			flags, err := number(o["flags"])
			if err != nil {
				return nil, err
			}
			o["flags"] = fmt.Append(nil, flags&^(derivatives|onlyIfCached)|capture)
		}
	}
	var err error
	pipeline["pNext"], err = json.Marshal(chain)
	if err != nil {
		return nil, err
	}
	return json.Marshal(pipeline)
}
