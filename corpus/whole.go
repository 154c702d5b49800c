package corpus

import (
	"slices"

	"github.com/shaderstat/shaderstat/corpus/internal/foz"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// Whole returns the pipeline that the shader is a stage of, or nil if there is none.
// It has no stages if it is a library or traces rays, and so cannot be drawn with.
func (s Shader) Whole() (*shader.Whole, error) {
	if s.pipeline == nil {
		return nil, nil
	}
	a, key := s.pipeline.archive, s.pipeline.key
	p, _, err := find(a.resolver, key, foz.Entry.Pipeline)
	if err != nil {
		return nil, err
	}
	whole := new(shader.Whole)
	if p.IsLibrary() || key.Tag == foz.TagRayTracing {
		return whole, nil
	}
	if key.Tag == foz.TagGraphics {
		err = a.resolver.settle(p, whole)
		if err != nil {
			return nil, err
		}
	}
	inputs, err := a.linkedInputs(key.Tag, p)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(inputs, func(a, b *lazyInput) int {
		return slices.Index(graphicsOrder, a.stage) - slices.Index(graphicsOrder, b.stage)
	})
	for _, l := range inputs {
		in, err := l.load()
		if err != nil {
			return nil, err
		}
		whole.Stages = append(whole.Stages, in)
	}
	return whole, nil
}

// settle links a graphics pipeline, and notes what it draws to.
func (r *resolver) settle(p *foz.Pipeline, whole *shader.Whole) error {
	budget := maxLibraries
	if err := r.link(p, &budget); err != nil {
		return err
	}
	p.Settle()
	pass, err := r.renderPass(p.RenderPass)
	if err != nil {
		return err
	}
	whole.ViewMask = p.ViewMask(pass)
	targets, err := p.Targets(pass)
	for _, t := range targets {
		whole.Targets = append(whole.Targets, t.Format)
	}
	return err
}
