package corpus

import (
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/corpus/internal/foz"
)

// maxLibraries bounds the libraries of one pipeline, and so ends a cycle of
// them. A graphics pipeline has four parts.
const maxLibraries = 16

// graphicsOrder is the order in which stages feed one another.
var graphicsOrder = []string{"vs", "tcs", "tes", "gs", "task", "mesh", "fs"}

// recipes returns a recipe for each stage of a pipeline.
func (s *shelf) recipes(tag foz.Tag, p *foz.Pipeline) ([]*recipe, error) {
	if tag == foz.TagGraphics {
		budget := maxLibraries
		if err := s.link(p, &budget); err != nil {
			return nil, err
		}
	}
	recipes := make([]*recipe, len(p.Stages))
	for i, stage := range p.Stages {
		r := &recipe{entry: stage.Name}
		var err error
		if r.stage, err = stage.ShortName(); err != nil {
			return nil, err
		}
		if r.specialization, err = stage.Specialization(); err != nil {
			return nil, err
		}
		if r.code, err = s.module(stage.Module); err != nil {
			return nil, err
		}
		recipes[i] = r
	}
	if tag == foz.TagGraphics {
		if err := s.addGraphicsState(p, recipes); err != nil {
			return nil, err
		}
	}
	return recipes, nil
}

// link merges p's libraries, and theirs, into p.
func (s *shelf) link(p *foz.Pipeline, budget *int) error {
	for _, hash := range p.Libraries() {
		if *budget--; *budget < 0 {
			return fmt.Errorf("over the limit of %d libraries", maxLibraries)
		}
		library, _, err := find(s, foz.Key{Tag: foz.TagGraphics, Hash: hash}, foz.Entry.Pipeline)
		if err != nil {
			return err
		}
		if err := s.link(library, budget); err != nil {
			return err
		}
		p.Link(library)
		s.markLinked(hash)
	}
	return nil
}

// addGraphicsState gives each stage only the state that bears on it, so that
// pipelines which differ elsewhere share its digest.
func (s *shelf) addGraphicsState(p *foz.Pipeline, stages []*recipe) error {
	slices.SortStableFunc(stages, func(a, b *recipe) int {
		return slices.Index(graphicsOrder, a.stage) - slices.Index(graphicsOrder, b.stage)
	})
	for i, r := range stages {
		r.graphics = true
		if i+1 < len(stages) {
			r.next = stages[i+1]
			if r.next.stage == r.stage {
				return fmt.Errorf("more than one %s stage", r.stage)
			}
		}
		switch r.stage {
		case "vs":
			r.attributes = p.Attributes()
		case "fs":
			pass, err := s.renderPass(p.RenderPass)
			if err != nil {
				return err
			}
			targets, err := p.Targets(pass)
			if err != nil {
				return err
			}
			r.targets = targets
		}
	}
	linkAcrossRasteriser(stages, p.IsLibrary())
	return nil
}

// linkAcrossRasteriser tells the fragment shader and the stage before it about
// each other. A library may yet be given the stage or the targets that it lacks.
func linkAcrossRasteriser(stages []*recipe, library bool) {
	switch n := len(stages); {
	case n > 1 && stages[n-1].stage == "fs" && (!library || len(stages[n-1].targets) > 0):
		producer, fragment := stages[n-2], stages[n-1]
		producer.linked, producer.targets = true, fragment.targets
		fragment.linked, fragment.previous = true, producer
	case n > 0 && stages[n-1].stage != "fs":
		stages[n-1].linked = !library
	}
}
