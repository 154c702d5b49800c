package vulkan

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/shaderstat/shaderstat/corpus"
)

// kinds says how to make each kind of recorded object.
var kinds = map[string]struct{ structure, create, destroy string }{
	"samplers":          {"Sampler", "vkCreateSampler", "vkDestroySampler"},
	"setLayouts":        {"SetLayout", "vkCreateDescriptorSetLayout", "vkDestroyDescriptorSetLayout"},
	"pipelineLayouts":   {"Layout", "vkCreatePipelineLayout", "vkDestroyPipelineLayout"},
	"shaderModules":     {"Module", "vkCreateShaderModule", "vkDestroyShaderModule"},
	"renderPasses":      {"RenderPass", "vkCreateRenderPass", "vkDestroyRenderPass"},
	"renderPasses2":     {"RenderPass2", "vkCreateRenderPass2", "vkDestroyRenderPass"},
	"graphicsPipelines": {"Graphics", "vkCreateGraphicsPipelines", "vkDestroyPipeline"},
	"computePipelines":  {"Compute", "vkCreateComputePipelines", "vkDestroyPipeline"},
}

// VkPipelineCreateFlags.
const (
	derivatives       = 0x2 | 0x4
	captureStatistics = 0x40
	captureListings   = 0x80
	onlyIfCached      = 0x100 | 0x200
)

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
	e := &encoder{handles: map[reference]uintptr{}, extensions: d.device.extensions}
	defer e.free()
	capture := uint64(captureStatistics)
	if listings {
		capture |= captureListings
	}
	var handle uintptr
	for _, o := range r.Objects {
		var err error
		if handle, err = d.device.replay(e, o, capture); err != nil {
			return nil, err
		}
		defer d.device.invoke(kinds[o.Kind].destroy, d.device.logical, handle, 0)
		// References do not tell the two versions of a render pass apart.
		e.handles[reference{strings.TrimSuffix(o.Kind, "2"), o.Hash}] = handle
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

func (d *device) replay(e *encoder, o corpus.Object, capture uint64) (uintptr, error) {
	kind, ok := kinds[o.Kind]
	if !ok {
		return 0, unsupported("cannot replay %s", o.Kind)
	}
	text, args := o.Data, []uintptr{d.logical}
	var err error
	switch kind.destroy {
	case "vkDestroyShaderModule":
		text = fmt.Appendf(nil, `{"codeSize":%d,"code":%d}`, len(o.Data), e.place(o.Data))
	case "vkDestroyPipeline":
		args = append(args, 0, 1) // no cache, one pipeline
		text, err = withCapture(text, capture)
	}
	var info uintptr
	if err == nil {
		info, err = e.pointerTo(kind.structure, text)
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w", o.Kind, err)
	}
	return d.create(kind.create, append(args, info, 0)...)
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
		if o != nil && (o["sType"] == nil || structures()[string(o["sType"])] == structures()["Flags2"]) {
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
