package corpus

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/corpus/internal/foz"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// maxLibraries bounds the libraries of one pipeline, and so ends a cycle of
// them. A graphics pipeline has four parts.
const maxLibraries = 16

// graphicsOrder is the order in which stages feed one another.
var graphicsOrder = []string{"vs", "tcs", "tes", "gs", "task", "mesh", "fs"}

// recipes returns a recipe for each stage of a pipeline.
func (a *archive) recipes(tag foz.Tag, p *foz.Pipeline) ([]*recipe, error) {
	if tag == foz.TagGraphics {
		budget := maxLibraries
		if err := a.shelf.link(p, &budget); err != nil {
			return nil, err
		}
	}
	recipes := make([]*recipe, len(p.Stages))
	stages := make([]graphicsStage, len(p.Stages))
	for i := range p.Stages {
		r, err := a.shelf.recipe(&p.Stages[i])
		if err != nil {
			return nil, err
		}
		a.addState(r, p, &p.Stages[i])
		recipes[i], stages[i] = r, graphicsStage{r, &p.Stages[i]}
	}
	if tag == foz.TagGraphics {
		return recipes, a.shelf.addGraphicsState(p, stages)
	}
	return recipes, nil
}

func (s *shelf) recipe(stage *foz.Stage) (*recipe, error) {
	name, err := stage.ShortName()
	if err != nil {
		return nil, err
	}
	specialization, err := stage.Specialization()
	if err != nil {
		return nil, err
	}
	code, err := s.module(stage.Module)
	return &recipe{
		code: code, entry: stage.Name, stage: name, specialization: specialization,
		subgroupSize: stage.SubgroupSize(), viewIsDevice: stage.Origin.ViewIsDevice(),
	}, err
}

// link merges p's libraries, and theirs, into p.
func (s *shelf) link(p *foz.Pipeline, budget *int) error {
	for _, hash := range p.Libraries() {
		*budget--
		if *budget < 0 {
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

// A graphicsStage is a recipe, and what it is being made from.
type graphicsStage struct {
	*recipe
	recorded *foz.Stage
}

func (s *shelf) addGraphicsState(p *foz.Pipeline, stages []graphicsStage) error {
	slices.SortStableFunc(stages, func(a, b graphicsStage) int {
		return slices.Index(graphicsOrder, a.stage) - slices.Index(graphicsOrder, b.stage)
	})
	for i, current := range stages {
		var next graphicsStage // zero after the last
		if i+1 < len(stages) {
			next = stages[i+1]
			if next.stage == current.stage {
				return fmt.Errorf("more than one %s stage", current.stage)
			}
		}
		if err := s.addStageState(current, next); err != nil {
			return err
		}
		if err := s.noteEdits(p, current.recipe, next.recipe); err != nil {
			return err
		}
	}
	return nil
}

// addStageState gives a stage what its owner knows, which may be a library that
// lacks the other stages, the vertex input or the targets.
func (s *shelf) addStageState(current, next graphicsStage) error {
	owner := current.recorded.Owner
	pass, err := s.renderPass(owner.RenderPass)
	if err != nil {
		return err
	}
	if pass != nil {
		current.refusal = cmp.Or(current.refusal, refusalOf(pass.Refusal))
	}
	if next.recipe != nil && next.recorded.Owner == owner {
		current.next = next.recipe
	}
	state := &shader.Pipeline{Multiview: owner.Multiview(pass)}
	current.graphics = state
	if current.stage == "vs" {
		owner.AddVertexState(state)
	}
	switch {
	case current.stage == "fs":
		state.Linked = current.previous != nil
		return owner.AddFragmentState(state, pass)
	case current.next != nil && next.stage == "fs":
		state.Linked, next.previous = true, current.recipe
		return owner.AddFragmentState(state, pass)
	case next.recipe == nil:
		state.Linked = owner.HasFragmentPart()
	}
	return nil
}

func (s *shelf) noteEdits(p *foz.Pipeline, r, next *recipe) error {
	var attributes []shader.Attribute
	var targets []shader.Target
	switch r.stage {
	case "vs":
		attributes = p.Attributes()
	case "fs":
		pass, err := s.renderPass(p.RenderPass)
		if err != nil {
			return err
		}
		targets, err = p.Targets(pass)
		if err != nil {
			return err
		}
	}
	r.edited = describeEdits(attributes, targets, next)
	return nil
}
