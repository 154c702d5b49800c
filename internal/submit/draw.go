package submit

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"github.com/shaderstat/shaderstat/internal/dispatch"
	"github.com/shaderstat/shaderstat/internal/vk"
)

const (
	// targetSize is the width and the height of the attachments.
	targetSize = 64
	// viewportSize is large, so that few triangles are culled for being small.
	viewportSize = 16384
	// vertexStride is the largest that every device allows.
	vertexStride = 2048
)

// A drawState is what a draw needs to know of a pipeline and its libraries.
type drawState struct {
	InputAssemblyState *struct{ Topology uint32 }
	MultisampleState   *struct{ RasterizationSamples uint32 }
	DynamicState       struct{ DynamicState []uint32 }
}

func (s *drawState) add(text []byte) error {
	var part drawState
	err := json.Unmarshal(text, &part)
	s.InputAssemblyState = cmp.Or(part.InputAssemblyState, s.InputAssemblyState)
	s.MultisampleState = cmp.Or(part.MultisampleState, s.MultisampleState)
	s.DynamicState.DynamicState = append(s.DynamicState.DynamicState, part.DynamicState.DynamicState...)
	return err
}

func (s *drawState) isDynamic(state uint32) bool {
	return slices.Contains(s.DynamicState.DynamicState, state)
}

func (s *drawState) samples() uint32 {
	if s.MultisampleState == nil || s.isDynamic(dynamicSamples) {
		return 1
	}
	return max(s.MultisampleState.RasterizationSamples, 1)
}

// VkDynamicStates.
const (
	dynamicViewport, dynamicScissor   = 0, 1
	dynamicShadingRate                = 1000226000
	dynamicTopology                   = 1000267002
	dynamicViewports, dynamicScissors = 1000267003, 1000267004
	dynamicStride                     = 1000267005
	dynamicVertexInput                = 1000352000
	dynamicWriteEnable                = 1000381000
	dynamicSamples, dynamicSampleMask = 1000455005, 1000455006
	dynamicBlendEnable                = 1000455010
	dynamicBlendEquation              = 1000455011
	dynamicWriteMask                  = 1000455012
)

// switches has the command for each state that can bear on code, and is off at zero.
var switches = map[uint32]string{
	1000267000: "vkCmdSetCullMode",
	1000377001: "vkCmdSetRasterizerDiscardEnable",
	1000455004: "vkCmdSetPolygonModeEXT",
	1000455007: "vkCmdSetAlphaToCoverageEnableEXT",
	1000455008: "vkCmdSetAlphaToOneEnableEXT",
	1000455009: "vkCmdSetLogicOpEnableEXT",
	1000455014: "vkCmdSetConservativeRasterizationModeEXT",
	1000455019: "vkCmdSetProvokingVertexModeEXT",
	1000455020: "vkCmdSetLineRasterizationModeEXT",
}

func (j *job) draw() {
	const dontCare, store = 2, 0
	w := j.work
	var attachments []vk.Value
	for _, view := range j.targets {
		attachments = append(attachments, vk.Structure(vk.Header(attachmentInfo, 0), vk.Pointer(view), vk.Words(generalLayout, 0),
			vk.Pointer(0), vk.Words(0, dontCare, store), vk.Words(0, 0, 0, 0)))
	}
	j.command("vkCmdBeginRendering", j.Chained(renderingInfo, vk.Words(0, 0, 0, targetSize, targetSize),
		vk.Words(1, w.ViewMask, uint32(len(attachments))), vk.Pointer(j.Put(attachments...))))
	for _, state := range j.pipeline.state.DynamicState.DynamicState {
		j.checkDynamic(state)
		j.setState(state)
	}
	for i, r := range w.Resources {
		if r.Kind != dispatch.VertexBuffer {
			continue
		}
		var stride uintptr
		if j.pipeline.state.isDynamic(dynamicStride) {
			stride = j.Put(vk.U64(vertexStride))
		}
		j.command("vkCmdBindVertexBuffers2", uintptr(r.Binding), 1, j.Put(vk.Pointer(j.buffer)), j.Put(vk.U64(j.offsets[i])), j.Put(vk.U64(r.Bytes)), stride)
	}
	j.command("vkCmdDraw", uintptr(w.Vertices), 1, uintptr(w.FirstVertex), uintptr(w.FirstInstance))
	j.command("vkCmdEndRendering")
}

// checkDynamic refuses a state of VK_EXT_extended_dynamic_state3 that the device lacks.
// Each has a feature of its own, and the two are in the same order.
func (j *job) checkDynamic(state uint32) {
	const features, first, last = 1000455000, 1000455002, 1000455032
	if state >= first && state <= last && j.device.Query(vk.GetFeatures, features).U32(vk.HeaderSize+4*int(state-first)) == 0 {
		j.refuse("the pipeline leaves state to draw time that the driver cannot set there")
	}
}

// setState gives what is left to draw time its plainest value: all of each colour is
// written, and nothing else is on. The checker's reference assumes that.
func (j *job) setState(state uint32) {
	size, targets := math.Float32bits(viewportSize), uintptr(len(j.targets))
	viewport, scissor := vk.Words(0, 0, size, size, 0, math.Float32bits(1)), vk.Words(0, 0, targetSize, targetSize)
	each := func(words ...uint32) uintptr { return j.Put(vk.Words(slices.Repeat(words, len(j.targets))...)) }
	switch state {
	case dynamicViewport:
		j.command("vkCmdSetViewport", 0, 1, j.Put(viewport))
	case dynamicViewports:
		j.command("vkCmdSetViewportWithCount", 1, j.Put(viewport))
	case dynamicScissor:
		j.command("vkCmdSetScissor", 0, 1, j.Put(scissor))
	case dynamicScissors:
		j.command("vkCmdSetScissorWithCount", 1, j.Put(scissor))
	case dynamicShadingRate:
		j.command("vkCmdSetFragmentShadingRateKHR", j.Put(vk.Words(1, 1)), j.Put(vk.Words(0, 0)))
	case dynamicTopology:
		j.setTopology()
	case dynamicVertexInput:
		j.setVertexInput()
	case dynamicSamples:
		j.command("vkCmdSetRasterizationSamplesEXT", 1)
	case dynamicSampleMask:
		j.command("vkCmdSetSampleMaskEXT", uintptr(j.pipeline.state.samples()), j.Put(vk.U64(math.MaxUint64)))
	case dynamicWriteEnable:
		j.command("vkCmdSetColorWriteEnableEXT", targets, each(1))
	case dynamicBlendEnable:
		j.command("vkCmdSetColorBlendEnableEXT", 0, targets, each(0))
	case dynamicBlendEquation:
		j.command("vkCmdSetColorBlendEquationEXT", 0, targets, each(1, 0, 0, 1, 0, 0))
	case dynamicWriteMask:
		j.command("vkCmdSetColorWriteMaskEXT", 0, targets, each(0xf))
	default:
		if command := switches[state]; command != "" {
			j.command(command, 0)
		}
	}
}

// setTopology keeps the recorded one, since code may be made for its class.
func (j *job) setTopology() {
	const triangles = 3
	topology := uint32(triangles)
	if recorded := j.pipeline.state.InputAssemblyState; recorded != nil {
		topology = recorded.Topology
	}
	j.command("vkCmdSetPrimitiveTopology", uintptr(topology))
}

func (j *job) setVertexInput() {
	const perVertex, divisor = 0, 1
	var bindings, attributes []vk.Value
	for _, a := range j.work.Attributes {
		bindings = append(bindings, vk.Structure(vk.Header(vertexBindingInfo, 0), vk.Words(a.Location, vertexStride, perVertex, divisor)))
		attributes = append(attributes, vk.Structure(vk.Header(vertexAttributeInfo, 0), vk.Words(a.Location, a.Location, a.Format, 0)))
	}
	n := uintptr(len(bindings))
	j.command("vkCmdSetVertexInputEXT", n, j.Put(bindings...), n, j.Put(attributes...))
}
