package reflection

import (
	"slices"

	"github.com/shaderstat/shaderstat/internal/shader"
)

// order is that in which the stages of a graphics pipeline run.
var order = []string{"vs", "tcs", "tes", "gs", "task", "mesh", "fs"}

// whole says what the templates do.
func (p *pipeline) whole() (w shader.Whole) {
	state := shader.Pipeline{NoPoints: p.Topology != pointList, OtherPrimitives: p.Topology != triangleList}
	for _, a := range p.Attributes {
		state.Attributes = append(state.Attributes, shader.Attribute{Location: a.Location, Format: a.Format, Offset: a.Offset})
	}
	for i, use := range p.Colors {
		target := shader.Target{WriteMask: 0xf, Blend: p.DualSource && i == 0}
		if use.Attachment != unused {
			target.Format = p.Attachments[use.Attachment].Format
		}
		state.Targets, w.Targets = append(state.Targets, target), append(w.Targets, target.Format)
	}
	slices.SortStableFunc(p.modules, func(a, b shader.Module) int { return slices.Index(order, a.Stage) - slices.Index(order, b.Stage) })
	for i, m := range p.modules {
		// With a layout, however empty, bindings stay as they are numbered.
		in := &shader.Input{Module: m, Layout: new(shader.Layout)}
		in.Module.SubgroupSize = int(p.Subgroup)
		if slices.Contains(order, m.Stage) {
			in.Pipeline = new(state)
		}
		if in.Pipeline != nil && i+1 < len(p.modules) {
			in.Pipeline.Next = &p.modules[i+1]
		}
		w.Stages = append(w.Stages, in)
	}
	return w
}
