package foz

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/internal/shader"
)

// VkDynamicStates.
const (
	dynamicShadingRate     = 1000226000
	dynamicTopology        = 1000267002
	dynamicVertexInput     = 1000352000
	dynamicPatchVertices   = 1000377000
	dynamicPolygonMode     = 1000455004
	dynamicAlphaToCoverage = 1000455007
	dynamicAlphaToOne      = 1000455008
	dynamicBlendEnable     = 1000455010
	dynamicBlendEquation   = 1000455011
	dynamicWriteMask       = 1000455012
	dynamicProvokingVertex = 1000455019
	dynamicLineMode        = 1000455020
)

type vertexInputState struct {
	Attributes []struct{ Location, Binding, Format, Offset uint32 }
	Bindings   []struct{ Binding, InputRate uint32 }
	PNext      chain
}

type inputAssemblyState struct{ Topology uint32 }

type rasterizationState struct {
	PolygonMode uint32
	PNext       chain
}

type multisampleState struct{ SampleShadingEnable, AlphaToCoverageEnable, AlphaToOneEnable uint32 }

type colorBlendState struct{ Attachments []blendAttachment }

type blendAttachment struct {
	ColorWriteMask, BlendEnable, ColorBlendOp uint32
	SrcColorBlendFactor, DstColorBlendFactor  uint32
	SrcAlphaBlendFactor, DstAlphaBlendFactor  uint32
}

// isDynamic reports whether any of some states is left to draw time.
func (p *Pipeline) isDynamic(states ...uint32) bool {
	return slices.ContainsFunc(p.DynamicState.DynamicState, func(s uint32) bool { return slices.Contains(states, s) })
}

// HasFragmentPart reports whether it is settled which fragment shader p has, if any.
func (p *Pipeline) HasFragmentPart() bool { return p.has(partFragmentShader) }

// ViewIsDevice reports whether a shader reads the device's index for the view's.
func (p *Pipeline) ViewIsDevice() bool { return p.Flags&createViewIsDevice != 0 }

// Multiview reports whether p draws to several views. The pass is nil under
// dynamic rendering.
func (p *Pipeline) Multiview(pass *RenderPass) bool {
	return p.ViewMask(pass) != 0
}

// ViewMask returns the views that p draws to, if it has several.
func (p *Pipeline) ViewMask(pass *RenderPass) uint32 {
	if pass != nil {
		return pass.viewMask(p.Subpass)
	}
	return p.PNext.find(structureRendering).ViewMask
}

// AddVertexState fills in the state that bears on a vertex shader.
func (p *Pipeline) AddVertexState(state *shader.Pipeline) {
	const pointList, pointMode = 0, 2
	state.Prolog = p.isDynamic(dynamicVertexInput) || !p.has(partVertexInput)
	if !state.Prolog {
		state.Attributes = p.Attributes()
	}
	state.NoPoints = p.knowsPrimitives() && p.InputAssemblyState.Topology != pointList && p.RasterizationState.PolygonMode != pointMode
}

// knowsPrimitives reports whether the topology and the polygon mode are fixed,
// and no stage comes between the vertex shader and the rasteriser.
func (p *Pipeline) knowsPrimitives() bool {
	return p.InputAssemblyState != nil && p.RasterizationState != nil && !p.isDynamic(dynamicTopology, dynamicPolygonMode) &&
		!slices.ContainsFunc(p.Stages, func(s Stage) bool { return s.Stage != vertexStage && s.Stage != fragmentStage })
}

// Attributes returns the vertex inputs in order of location.
func (p *Pipeline) Attributes() (attributes []shader.Attribute) {
	const perInstance = 1
	input := p.VertexInputState
	if input == nil {
		return nil
	}
	for _, a := range input.Attributes {
		attribute := shader.Attribute{Location: a.Location, Binding: a.Binding, Format: a.Format, Offset: a.Offset}
		for _, b := range input.Bindings {
			attribute.PerInstance = attribute.PerInstance || b.Binding == a.Binding && b.InputRate == perInstance
		}
		for _, d := range input.PNext.find(structureDivisors).VertexBindingDivisors {
			if attribute.PerInstance && d.Binding == a.Binding && d.Divisor != 1 {
				attribute.Divisor = cmp.Or(d.Divisor, shader.AllInstances)
			}
		}
		attributes = append(attributes, attribute)
	}
	slices.SortStableFunc(attributes, func(a, b shader.Attribute) int { return cmp.Compare(a.Location, b.Location) })
	return attributes
}

// AddFragmentState fills in the state that bears on a fragment shader.
func (p *Pipeline) AddFragmentState(state *shader.Pipeline, pass *RenderPass) error {
	state.Epilog = !p.has(partFragmentOutput) ||
		p.isDynamic(dynamicBlendEnable, dynamicBlendEquation, dynamicWriteMask, dynamicAlphaToCoverage, dynamicAlphaToOne)

	samples := cmp.Or(p.MultisampleState, new(multisampleState))
	unknown := p.MultisampleState == nil && !p.has(partFragmentOutput)
	state.AlphaToCoverage = unknown || samples.AlphaToCoverageEnable != 0 || p.isDynamic(dynamicAlphaToCoverage)
	state.AlphaToOne = unknown || samples.AlphaToOneEnable != 0 || p.isDynamic(dynamicAlphaToOne)
	state.SampleShading = samples.SampleShadingEnable != 0

	const smooth = 3
	raster := cmp.Or(p.RasterizationState, new(rasterizationState))
	state.SmoothLines = !p.has(partPreRasterization) || p.isDynamic(dynamicLineMode) ||
		raster.PNext.find(structureLines).LineRasterizationMode == smooth
	state.OtherPrimitives = !p.drawsPlainTriangles()

	rate := p.PNext.find(structureShadingRate)
	state.CoarseShading = p.isDynamic(dynamicShadingRate) ||
		max(rate.FragmentSize.Width, rate.FragmentSize.Height) > 1 || rate.CombinerOps != [2]uint32{}

	if !p.has(partFragmentOutput) {
		return nil
	}
	if pass == nil {
		state.Locations = p.PNext.find(structureLocations).ColorAttachmentLocations
	}
	var err error
	state.Targets, err = p.Targets(pass)
	return err
}

func (p *Pipeline) drawsPlainTriangles() bool {
	const fill = 0
	triangles := []uint32{3, 4, 5, 8, 9} // lists, strips and fans, with or without adjacency
	return p.knowsPrimitives() && slices.Contains(triangles, p.InputAssemblyState.Topology) &&
		p.RasterizationState.PolygonMode == fill && p.FirstVertexProvokes()
}

// FirstVertexProvokes reports whether that is known.
func (p *Pipeline) FirstVertexProvokes() bool {
	const firstVertex = 0
	return p.RasterizationState != nil && !p.isDynamic(dynamicProvokingVertex) &&
		p.RasterizationState.PNext.find(structureProvokingVertex).ProvokingVertexMode == firstVertex
}

// PatchVertices returns how many a patch has, or 0 if that is not known.
func (p *Pipeline) PatchVertices() uint32 {
	if p.TessellationState == nil || p.isDynamic(dynamicPatchVertices) {
		return 0
	}
	return p.TessellationState.PatchControlPoints
}

// Targets returns the colour attachments. The pass is nil under dynamic
// rendering. State that is left to draw time is taken to be what needs the most
// from a shader: every component written, and blending on.
func (p *Pipeline) Targets(pass *RenderPass) ([]shader.Target, error) {
	const allComponents = 0xf
	formats := p.PNext.find(structureRendering).ColorAttachmentFormats
	if pass != nil {
		var err error
		formats, err = pass.colorFormats(p.Subpass)
		if err != nil {
			return nil, err
		}
	}
	targets := make([]shader.Target, len(formats))
	for i, format := range formats {
		t := &targets[i]
		*t = shader.Target{Format: format, WriteMask: allComponents, Blend: p.isDynamic(dynamicBlendEnable)}
		if p.ColorBlendState == nil || i >= len(p.ColorBlendState.Attachments) {
			continue
		}
		state := p.ColorBlendState.Attachments[i]
		t.Blend = t.Blend || state.BlendEnable != 0
		if !p.isDynamic(dynamicWriteMask) {
			t.WriteMask = state.ColorWriteMask
		}
		if t.Blend && !p.isDynamic(dynamicBlendEquation) {
			t.IgnoresAlpha, t.IgnoresSecondSource = !state.readsAlpha(), !state.readsSecondSource()
		}
	}
	return targets, nil
}

// VkBlendFactors and a VkBlendOp.
const (
	sourceAlpha, oneMinusSourceAlpha, sourceAlphaSaturate = 6, 7, 14
	secondColor, secondAlpha, oneMinusSecondAlpha         = 15, 17, 18

	lastPlainOp = 4
)

// readsAlpha reports whether the blended colour depends on either source's alpha.
func (a blendAttachment) readsAlpha() bool {
	alphas := []uint32{sourceAlpha, oneMinusSourceAlpha, sourceAlphaSaturate, secondAlpha, oneMinusSecondAlpha}
	return a.ColorBlendOp > lastPlainOp || slices.Contains(alphas, a.SrcColorBlendFactor) || slices.Contains(alphas, a.DstColorBlendFactor)
}

func (a blendAttachment) readsSecondSource() bool {
	return max(a.SrcColorBlendFactor, a.DstColorBlendFactor, a.SrcAlphaBlendFactor, a.DstAlphaBlendFactor) >= secondColor
}
