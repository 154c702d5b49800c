package link

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// numSlots counts the slots that have a location. Built-ins are never linked.
const numSlots = 4 * ir.NumLocations

// A mode is a way to read an input. The hardware sets it for a whole location,
// whereas each instruction chooses its own barycentrics.
type mode int

const (
	smooth mode = iota
	flat
	perVertex
	numModes
)

func modeOf(input *ir.Value) mode {
	switch input.Op {
	case ir.OpInterpolate:
		return smooth
	case ir.OpLoadVertex:
		return perVertex
	}
	return flat
}

// A Plan says how values get from a producer to a fragment shader.
type Plan struct {
	// routes lists what the rasteriser carries, in the order of the packed slots.
	routes []route
	inputs [numModes][numSlots]source
}

// A route takes an output from the slot that it was declared in to its packed one.
type route struct{ from, to uint32 }

// A source is what stands for an input: a packed slot, or else a constant. An
// input that is not written, or whose value does not matter, is zero.
type source struct {
	routed     bool
	slot, bits uint32
}

// NewPlan returns nil if the inputs do not fit, which can only happen if the
// fragment shader mixes flat and smooth ones in a location.
func NewPlan(producer, fragment *Summary) *Plan {
	p, next := new(Plan), uint32(0)
	for m := range numModes {
		first := len(p.routes)
		for slot, out := range producer.outputs {
			if !fragment.reads[m][slot] {
				continue
			}
			if !out.varies {
				p.inputs[m][slot].bits = out.bits
				continue
			}
			i := slices.IndexFunc(p.routes[first:], func(r route) bool { return r.from == out.first })
			if i < 0 {
				if next == numSlots {
					return nil
				}
				i, p.routes = len(p.routes)-first, append(p.routes, route{out.first, next})
				next++
			}
			p.inputs[m][slot] = source{routed: true, slot: p.routes[first+i].to}
		}
		next = (next + 3) &^ 3
	}
	return p
}

// Carries reports whether the output in a declared slot is needed.
func (p *Plan) Carries(slot uint32) bool {
	return slot >= numSlots || slices.ContainsFunc(p.routes, func(r route) bool { return r.from == slot })
}

// Apply rewrites either of the shaders that the plan was made for. What it leaves
// dead is for the optimiser to remove.
func (p *Plan) Apply(s *ir.Shader) {
	if s.Stage == ir.Fragment {
		p.moveInputs(s)
	} else {
		p.moveOutputs(s)
	}
}

func (p *Plan) moveOutputs(s *ir.Shader) {
	var data [numSlots]*ir.Value
	for v := range s.Body.Last.Values() {
		if v.Op == ir.OpStoreOutput && v.Base < numSlots {
			data[v.Base] = v.Data()
			v.Remove()
		}
	}
	b := s.At(s.Body.Last.End())
	for _, r := range p.routes {
		if data[r.from] != nil {
			b.Emit(ir.OpStoreOutput, ir.Void, ir.Attr{Base: r.to}, data[r.from])
		}
	}
}

func (p *Plan) moveInputs(s *ir.Shader) {
	var kinds [ir.NumLocations]ir.Kind
	for v := range s.Values() {
		if !readsLocation(v) {
			continue
		}
		b := s.Replacing(v)
		var comps [4]*ir.Value
		for c := range uint32(v.Type.Comps) {
			from := p.inputs[modeOf(v)][v.Base+c]
			if !from.routed {
				comps[c] = b.Word(from.bits)
				continue
			}
			comps[c] = b.Emit(v.Op, ir.Word, ir.Attr{Imm: v.Imm, Base: from.slot}, v.Args...)
			// The kind only shapes test inputs, among which integers must be small.
			kinds[from.slot/4] = max(kinds[from.slot/4], s.Input(v.Base/4).Kind, ir.Float)
		}
		v.Replace(b.Vec(comps[:v.Type.Comps]...))
	}
	var inputs []ir.Input
	for location, kind := range kinds {
		if kind != ir.Untyped {
			inputs = append(inputs, ir.Input{Location: uint32(location), Kind: kind})
		}
	}
	for _, in := range s.Inputs {
		if in.Location >= ir.NumLocations {
			inputs = append(inputs, in)
		}
	}
	s.Inputs = inputs
}

func readsLocation(v *ir.Value) bool {
	return v.IsInput() && v.Base < numSlots
}
