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

// lazyInputs returns a lazyInput for each stage of a pipeline.
func (a *archive) lazyInputs(tag foz.Tag, p *foz.Pipeline) ([]*lazyInput, error) {
	if tag == foz.TagGraphics {
		budget := maxLibraries
		if err := a.resolver.link(p, &budget); err != nil {
			return nil, err
		}
	}
	return a.linkedInputs(tag, p)
}

// linkedInputs is lazyInputs for a pipeline that has been given its libraries.
func (a *archive) linkedInputs(tag foz.Tag, p *foz.Pipeline) ([]*lazyInput, error) {
	inputs := make([]*lazyInput, len(p.Stages))
	stages := make([]graphicsStage, len(p.Stages))
	for i := range p.Stages {
		l, err := a.resolver.lazyInput(&p.Stages[i])
		if err != nil {
			return nil, err
		}
		a.addState(l, p, &p.Stages[i])
		inputs[i], stages[i] = l, graphicsStage{l, &p.Stages[i]}
	}
	if tag == foz.TagGraphics {
		return inputs, a.resolver.addGraphicsState(p, stages)
	}
	return inputs, nil
}

func (r *resolver) lazyInput(stage *foz.Stage) (*lazyInput, error) {
	name, err := stage.ShortName()
	if err != nil {
		return nil, err
	}
	specialization, err := stage.Specialization()
	if err != nil {
		return nil, err
	}
	code, err := r.module(stage.Module)
	return &lazyInput{
		code: code, entry: stage.Name, stage: name, specialization: specialization,
		subgroupSize: stage.SubgroupSize(), viewIsDevice: stage.Origin.ViewIsDevice(),
	}, err
}

// link merges p's libraries, and theirs, into p.
func (r *resolver) link(p *foz.Pipeline, budget *int) error {
	for _, hash := range p.Libraries() {
		*budget--
		if *budget < 0 {
			return fmt.Errorf("over the limit of %d libraries", maxLibraries)
		}
		library, _, err := find(r, foz.Key{Tag: foz.TagGraphics, Hash: hash}, foz.Entry.Pipeline)
		if err != nil {
			return err
		}
		if err := r.link(library, budget); err != nil {
			return err
		}
		p.Link(library)
		r.markLinked(hash)
	}
	return nil
}

// A graphicsStage is a lazyInput, and what it is being made from.
type graphicsStage struct {
	*lazyInput
	recorded *foz.Stage
}

func (r *resolver) addGraphicsState(p *foz.Pipeline, stages []graphicsStage) error {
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
		if err := r.addStageState(current, next); err != nil {
			return err
		}
		if err := r.noteEdits(p, current.lazyInput, next.lazyInput); err != nil {
			return err
		}
	}
	return nil
}

// addStageState gives a stage what its owner knows, which may be a library that
// lacks the other stages, the vertex input or the targets.
func (r *resolver) addStageState(current, next graphicsStage) error {
	owner := current.recorded.Owner
	pass, err := r.renderPass(owner.RenderPass)
	if err != nil {
		return err
	}
	if pass != nil {
		current.refusal = cmp.Or(current.refusal, refusalOf(pass.Refusal))
	}
	if next.lazyInput != nil && next.recorded.Owner == owner {
		current.next = next.lazyInput
		if merges(current.stage, next.stage) {
			next.feeder = current.lazyInput
		}
	}
	state := &shader.Pipeline{Multiview: owner.Multiview(pass)}
	current.graphics = state
	switch current.stage {
	case "vs":
		owner.AddVertexState(state)
	case "tcs":
		state.PatchVertices = owner.PatchVertices()
	case "gs":
		state.OtherProvoking = !owner.FirstVertexProvokes()
	}
	switch {
	case current.stage == "fs":
		state.Linked = current.previous != nil
		return owner.AddFragmentState(state, pass)
	case current.next != nil && next.stage == "fs":
		state.Linked, next.previous = true, current.lazyInput
		return owner.AddFragmentState(state, pass)
	case next.lazyInput == nil:
		state.Linked = owner.HasFragmentPart()
	}
	return nil
}

func (r *resolver) noteEdits(p *foz.Pipeline, l, next *lazyInput) error {
	var attributes []shader.Attribute
	var targets []shader.Target
	switch l.stage {
	case "vs":
		attributes = p.Attributes()
	case "fs":
		pass, err := r.renderPass(p.RenderPass)
		if err != nil {
			return err
		}
		targets, err = p.Targets(pass)
		if err != nil {
			return err
		}
	}
	l.edited = describeEdits(attributes, targets, next)
	return nil
}
