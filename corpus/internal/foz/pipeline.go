package foz

import (
	"cmp"
	"io"
	"slices"

	"github.com/shaderstat/shaderstat/internal/shader"
)

// Vulkan's constants.
const (
	createLibrary = 0x800

	structureRendering       = 1000044002
	structureLibraries       = 1000290000
	structureGraphicsLibrary = 1000320002
	structureFlags2          = 1000470005

	libraryFragmentOutput = 0x8

	dynamicBlendEnable = 1000455010
	dynamicWriteMask   = 1000455012

	inputRateInstance = 1
	allComponents     = 0xf
)

// A Pipeline is the recorded create info of a pipeline of any kind. Its fields
// follow Vulkan's structures.
type Pipeline struct {
	Flags      uint64
	Stage      *Stage // moved to Stages on decoding
	Stages     []Stage
	RenderPass Hash
	Subpass    uint32

	VertexInputState *vertexInputState
	ColorBlendState  *colorBlendState
	DynamicState     struct{ DynamicState []uint32 }
	PNext            []extension
}

type vertexInputState struct {
	Attributes []shader.Attribute
	Bindings   []struct{ Binding, InputRate uint32 }
}

type colorBlendState struct {
	Attachments []struct{ ColorWriteMask, BlendEnable uint32 }
}

// An extension is the union of the structures in a pNext chain that matter here.
type extension struct {
	SType                  uint32
	Flags                  uint64
	ColorAttachmentFormats []uint32
	Libraries              []Hash
}

// Pipeline decodes a pipeline entry in the archive r.
func (e Entry) Pipeline(r io.ReaderAt) (*Pipeline, error) {
	rec, err := e.record(r)
	if err != nil {
		return nil, err
	}
	p := cmp.Or(rec.GraphicsPipelines[e.Hash], rec.ComputePipelines[e.Hash], rec.RaytracingPipelines[e.Hash])
	if p == nil {
		return nil, errNoObject
	}
	if p.Stage != nil {
		p.Stages, p.Stage = append(p.Stages, *p.Stage), nil
	}
	return p, nil
}

// extension returns a structure of the pNext chain, or a zero one.
func (p *Pipeline) extension(sType uint32) extension {
	for _, e := range p.PNext {
		if e.SType == sType {
			return e
		}
	}
	return extension{}
}

// IsLibrary reports whether p is a part for other pipelines to link.
func (p *Pipeline) IsLibrary() bool {
	return (p.Flags|p.extension(structureFlags2).Flags)&createLibrary != 0
}

// Libraries returns the graphics pipeline libraries that p links.
func (p *Pipeline) Libraries() []Hash { return p.extension(structureLibraries).Libraries }

// Link adds a library's stages and state to p.
func (p *Pipeline) Link(library *Pipeline) {
	p.Stages = append(p.Stages, library.Stages...)
	p.DynamicState.DynamicState = append(p.DynamicState.DynamicState, library.DynamicState.DynamicState...)
	p.VertexInputState = cmp.Or(p.VertexInputState, library.VertexInputState)
	p.ColorBlendState = cmp.Or(p.ColorBlendState, library.ColorBlendState)
	if p.RenderPass == 0 {
		p.RenderPass, p.Subpass = library.RenderPass, library.Subpass
	}
	// Other parts carry the rendering structure too, but only for its view mask.
	if parts := library.extension(structureGraphicsLibrary); parts.SType == 0 || parts.Flags&libraryFragmentOutput != 0 {
		if rendering := library.extension(structureRendering); len(rendering.ColorAttachmentFormats) > 0 {
			p.PNext = slices.Insert(p.PNext, 0, rendering)
		}
	}
}

// Attributes returns the vertex inputs in order of location.
func (p *Pipeline) Attributes() []shader.Attribute {
	if p.VertexInputState == nil {
		return nil
	}
	perInstance := map[uint32]bool{}
	for _, b := range p.VertexInputState.Bindings {
		perInstance[b.Binding] = b.InputRate == inputRateInstance
	}
	attributes := slices.Clone(p.VertexInputState.Attributes)
	for i := range attributes {
		attributes[i].PerInstance = perInstance[attributes[i].Binding]
	}
	slices.SortStableFunc(attributes, func(a, b shader.Attribute) int { return cmp.Compare(a.Location, b.Location) })
	return attributes
}

// Targets returns the colour attachments by location. The pass is nil under
// dynamic rendering. State that is left to draw time is taken to be what needs
// the most from a shader: every component written, and blending on.
func (p *Pipeline) Targets(pass *RenderPass) ([]shader.Target, error) {
	formats := p.extension(structureRendering).ColorAttachmentFormats
	if pass != nil {
		var err error
		if formats, err = pass.ColorFormats(p.Subpass); err != nil {
			return nil, err
		}
	}
	anyMask := slices.Contains(p.DynamicState.DynamicState, dynamicWriteMask)
	anyBlend := slices.Contains(p.DynamicState.DynamicState, dynamicBlendEnable)
	targets := make([]shader.Target, len(formats))
	for i, format := range formats {
		t := shader.Target{Format: format, WriteMask: allComponents, Blend: anyBlend}
		if p.ColorBlendState != nil && i < len(p.ColorBlendState.Attachments) {
			state := p.ColorBlendState.Attachments[i]
			t.Blend = t.Blend || state.BlendEnable != 0
			if !anyMask {
				t.WriteMask = state.ColorWriteMask
			}
		}
		targets[i] = t
	}
	return targets, nil
}
