package foz

import "slices"

// Settle gives each stage of a linked pipeline the state of the whole, and gives what is
// left to draw time the values that [shader.Whole] describes.
func (p *Pipeline) Settle() {
	for i := range p.Stages {
		p.Stages[i].Owner = p
	}
	if samples := p.MultisampleState; samples != nil {
		p.settle(dynamicAlphaToCoverage, &samples.AlphaToCoverageEnable, 0)
		p.settle(dynamicAlphaToOne, &samples.AlphaToOneEnable, 0)
	}
	for i := 0; p.ColorBlendState != nil && i < len(p.ColorBlendState.Attachments); i++ {
		a := &p.ColorBlendState.Attachments[i]
		p.settle(dynamicWriteMask, &a.ColorWriteMask, 0xf)
		p.settle(dynamicBlendEnable, &a.BlendEnable, 0)
		p.settle(dynamicBlendEquation, &a.BlendEnable, 0) // it passes the colour on
	}
	for i := 0; p.RasterizationState != nil && i < len(p.RasterizationState.PNext); i++ {
		p.settle(dynamicLineMode, &p.RasterizationState.PNext[i].LineRasterizationMode, 0)
	}
	// These bear only on which code can be made.
	kept := []uint32{dynamicVertexInput, dynamicTopology, dynamicPatchVertices, dynamicPolygonMode, dynamicProvokingVertex}
	p.DynamicState.DynamicState = slices.DeleteFunc(p.DynamicState.DynamicState, func(state uint32) bool { return !slices.Contains(kept, state) })
}

func (p *Pipeline) settle(state uint32, field *uint32, value uint32) {
	if p.isDynamic(state) {
		*field = value
	}
}
