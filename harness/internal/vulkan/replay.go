package vulkan

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/corpus"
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

// VkPipelineCreateFlags.
const (
	derivatives       = 0x2 | 0x4
	captureStatistics = 0x40
	captureListings   = 0x80
	onlyIfCached      = 0x100 | 0x200
)

// flags2 is the sType of the structure whose flags stand in for a pipeline's.
const flags2 = "1000470005"

// A Driver creates pipelines on one device. It keeps the device for as long as
// the pipelines come from the same application.
type Driver struct {
	// Device is a part of the name of the device to use, or empty.
	Device string

	device      *device
	application string
}

// Compile creates a pipeline and describes its executables, with their listings
// if those are wanted.
func (d *Driver) Compile(r *corpus.Recording, listings bool) ([]Executable, error) {
	if err := d.openFor(r.Application); err != nil {
		return nil, err
	}
	for _, o := range r.Objects {
		if err := d.device.check(o); err != nil {
			return nil, err
		}
	}
	p := newReplay(d.device, listings)
	defer p.destroy()
	var handle uintptr
	for _, o := range r.Objects {
		var err error
		handle, err = p.create(o)
		if err != nil {
			return nil, err
		}
	}
	return d.device.executables(handle, listings)
}

func (d *Driver) openFor(application string) error {
	if d.device != nil && d.application == application {
		return nil
	}
	if d.device != nil {
		d.device.close()
		d.device = nil
	}
	device, err := findDevice(d.Device, application)
	if err != nil {
		return err
	}
	if err := device.open(); err != nil {
		device.close()
		return err
	}
	d.device, d.application = device, application
	return nil
}

// A replay is the objects that have been made for one pipeline.
type replay struct {
	encoder
	device  *device
	capture uint64 // the flags that keep what is wanted of a pipeline
	made    []madeObject
}

type madeObject struct {
	object string
	handle uintptr
}

func newReplay(d *device, listings bool) *replay {
	p := &replay{device: d, capture: captureStatistics}
	if listings {
		p.capture |= captureListings
	}
	p.handles = map[reference]uintptr{}
	p.make = func(object string, info uintptr) (uintptr, error) {
		return p.call("vkCreate"+object, object, info)
	}
	return p
}

// call calls a command that makes an object, which lasts as long as the replay.
func (p *replay) call(command, object string, args ...uintptr) (uintptr, error) {
	const noAllocator = 0
	handle, err := p.device.create(command, slices.Concat([]uintptr{p.device.logical}, args, []uintptr{noAllocator})...)
	if err == nil {
		p.made = append(p.made, madeObject{object, handle})
	}
	return handle, err
}

func (p *replay) destroy() {
	for _, m := range slices.Backward(p.made) {
		p.device.invoke("vkDestroy"+m.object, p.device.logical, m.handle, 0)
	}
	p.free()
}

func (p *replay) create(o corpus.Object) (uintptr, error) {
	kind, text := kinds[o.Kind], o.Data
	var args []uintptr
	var err error
	if o.Kind == "raytracingPipelines" {
		args = append(args, 0) // not deferred
	}
	switch kind.object {
	case "ShaderModule":
		text = fmt.Appendf(nil, `{"codeSize":%d,"code":%d}`, len(o.Data), p.place(o.Data))
	case "Pipeline":
		args = append(args, 0, 1) // no cache, one pipeline
		text, err = withCapture(text, p.capture)
	}
	var info uintptr
	if err == nil {
		info, err = p.pointerTo(vkstate.Kinds[o.Kind], text)
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w", o.Kind, err)
	}
	handle, err := p.call(kind.create, kind.object, append(args, info)...)
	p.handles[reference{kind.handle, o.Hash}] = handle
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
	if pipeline["pNext"], err = json.Marshal(chain); err != nil {
		return nil, err
	}
	return json.Marshal(pipeline)
}
