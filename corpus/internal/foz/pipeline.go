package foz

import (
	"cmp"
	"io"
	"slices"
)

// VkPipelineCreateFlags.
const (
	createUnoptimised  = 0x1
	createViewIsDevice = 0x8
	createLinkTime     = 0x400
	createLibrary      = 0x800
)

// The sTypes of structures in chains.
const (
	structureRendering       = 1000044002
	structureMultiview       = 1000053000
	structureRobustness      = 1000068000
	structureDivisors        = 1000190001
	structureSubgroupSize    = 1000225001
	structureShadingRate     = 1000226001
	structureLocations       = 1000232001
	structureProvokingVertex = 1000254001
	structureLines           = 1000259001
	structureLibraries       = 1000290000
	structureGraphicsLibrary = 1000320002
	structureMutableTypes    = 1000351002
	structureFlags2          = 1000470005
)

// A Pipeline is the recorded create info of a pipeline of any kind. Its fields
// follow Vulkan's structures, and are those that vkstate's table honours.
type Pipeline struct {
	Flags      uint64
	Stage      *Stage // moved to Stages on decoding
	Stages     []Stage
	Layout     Hash
	RenderPass Hash
	Subpass    uint32

	VertexInputState   *vertexInputState
	InputAssemblyState *inputAssemblyState
	TessellationState  *struct{ PatchControlPoints uint32 }
	RasterizationState *rasterizationState
	MultisampleState   *multisampleState
	ColorBlendState    *colorBlendState
	DynamicState       struct{ DynamicState []uint32 }
	PNext              chain

	// Refusal says what else the pipeline has that the embedded compiler cannot do without.
	Refusal error `json:"-"`
	// parts are those that the pipeline has, with its libraries.
	parts part
	// libraryLayouts are those of its libraries.
	libraryLayouts []Hash
}

// A chain is a structure's pNext.
type chain []extension

// An extension is the union of the structures in a chain that are honoured.
type extension struct {
	SType uint32
	Flags uint64

	Libraries                                    []Hash
	RequiredSubgroupSize                         int
	StorageBuffers, UniformBuffers, VertexInputs uint32
	MutableDescriptorTypeLists                   [][]uint32

	ViewMask                 uint32
	ViewMasks                []uint32
	ColorAttachmentFormats   []uint32
	ColorAttachmentLocations []uint32
	VertexBindingDivisors    []struct{ Binding, Divisor uint32 }
	LineRasterizationMode    uint32
	ProvokingVertexMode      uint32
	FragmentSize             struct{ Width, Height uint32 }
	CombinerOps              [2]uint32
}

// find returns a structure of the chain, or a zero one.
func (c chain) find(sType uint32) extension {
	for _, e := range c {
		if e.SType == sType {
			return e
		}
	}
	return extension{}
}

// Pipeline decodes a pipeline entry in the archive r.
func (e Entry) Pipeline(r io.ReaderAt) (*Pipeline, error) {
	p, o, err := decode[Pipeline](e, r)
	if err != nil {
		return nil, err
	}
	if p.Stage != nil {
		p.Stages, p.Stage = append(p.Stages, *p.Stage), nil
	}
	if wide := p.PNext.find(structureFlags2); wide.SType != 0 {
		p.Flags = wide.Flags
	}
	for i := range p.Stages {
		p.Stages[i].Origin, p.Stages[i].Owner = p, p
	}
	p.Refusal, p.parts = o.Check(), p.ownParts()
	return p, nil
}

// IsLibrary reports whether p is a part for other pipelines to link.
func (p *Pipeline) IsLibrary() bool { return p.Flags&createLibrary != 0 }

// Unoptimised reports whether the application asked for a quick compilation.
func (p *Pipeline) Unoptimised() bool { return p.Flags&createUnoptimised != 0 }

// Libraries returns the graphics pipeline libraries that p links.
func (p *Pipeline) Libraries() []Hash { return p.PNext.find(structureLibraries).Libraries }

// Layouts returns the layouts that p and its libraries name. Each may leave out
// sets that another has.
func (p *Pipeline) Layouts() []Hash {
	return slices.DeleteFunc(append([]Hash{p.Layout}, p.libraryLayouts...), func(h Hash) bool { return h == 0 })
}

// A part is some of VkGraphicsPipelineLibraryFlagsEXT.
type part uint64

const (
	partVertexInput part = 1 << iota
	partPreRasterization
	partFragmentShader
	partFragmentOutput
	allParts = 1<<iota - 1
)

func (p *Pipeline) ownParts() part {
	stated := p.PNext.find(structureGraphicsLibrary)
	switch {
	case stated.SType != 0:
		return part(stated.Flags)
	case p.IsLibrary() || len(p.Libraries()) > 0:
		return 0
	}
	return allParts
}

// has reports whether the state of a part is known. That of a whole pipeline
// is, even where it needs none.
func (p *Pipeline) has(wanted part) bool { return !p.IsLibrary() || p.parts&wanted != 0 }

// Link adds a library's stages and state to p. The stages stay as the library
// compiled them, unless p asks for them to be optimised together.
func (p *Pipeline) Link(library *Pipeline) {
	for _, stage := range library.Stages {
		if p.Flags&createLinkTime != 0 {
			stage.Owner = p
		}
		p.Stages = append(p.Stages, stage)
	}
	p.parts |= library.parts
	p.Refusal = cmp.Or(p.Refusal, library.Refusal)
	p.libraryLayouts = append(p.libraryLayouts, library.Layouts()...)
	p.DynamicState.DynamicState = append(p.DynamicState.DynamicState, library.DynamicState.DynamicState...)
	p.VertexInputState = cmp.Or(p.VertexInputState, library.VertexInputState)
	p.InputAssemblyState = cmp.Or(p.InputAssemblyState, library.InputAssemblyState)
	p.TessellationState = cmp.Or(p.TessellationState, library.TessellationState)
	p.RasterizationState = cmp.Or(p.RasterizationState, library.RasterizationState)
	p.MultisampleState = cmp.Or(p.MultisampleState, library.MultisampleState)
	p.ColorBlendState = cmp.Or(p.ColorBlendState, library.ColorBlendState)
	if p.RenderPass == 0 {
		p.RenderPass, p.Subpass = library.RenderPass, library.Subpass
	}
	for _, e := range library.PNext {
		switch {
		case e.SType != structureRendering && e.SType != structureLocations && e.SType != structureShadingRate:
		case library.parts&partFragmentOutput != 0:
			// Other parts carry the rendering structure too, but only for its view mask.
			p.PNext = slices.Insert(p.PNext, 0, e)
		default:
			e.ColorAttachmentFormats = nil
			p.PNext = append(p.PNext, e)
		}
	}
}
