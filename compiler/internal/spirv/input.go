package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// An inputs reads a stage's input variables.
type inputs struct {
	*table
	rings    *rings
	state    shader.Pipeline
	loose    bool // there is no pipeline, and the state is zero
	robust   shader.Robustness
	features isa.Features
	// viewIsDevice makes the index of the view read as that of the device.
	viewIsDevice bool
	// rectangular says that the tessellation domain is no triangle.
	rectangular bool
}

// An input is a place in an input variable.
type input struct {
	varying
	reader *inputs
	// barycentric is where to interpolate, or nil if the qualifiers say.
	barycentric *ir.Value
}

// newInput returns the place of an input variable.
func (r *inputs) newInput(ty *typ, q qualifiers) place {
	if p, inRing := r.rings.ringInput(ty, q); inRing {
		return p
	}
	return input{varying: newVarying(q), reader: r}
}

func (in input) part(t *table, ty *typ, i subscript) place {
	t.spend(len(ty.members) / 8)
	if i.ssa == nil && uint64(i.n) < uint64(ty.length) && (ty.hasParts() || !in.has(spv.DecorationBuiltIn)) {
		in.varying = in.at(ty, int(i.n))
		return in
	}
	choose := func(in input) place {
		v := t.load(in, ty)
		if ty.op == spv.OpTypeVector {
			return computed{t.extractAt(v.ssa, i)}
		}
		return t.snapshot(v).part(t, ty, i)
	}
	return indexedInput{choose(in), in, choose}
}

// An indexedInput is a place in a copy of some input, all of which has been read
// so that it can be indexed at run time.
type indexedInput struct {
	place
	whole input
	// choose finds the same place in another reading of the whole.
	choose func(input) place
}

func (in indexedInput) part(t *table, ty *typ, i subscript) place {
	return indexedInput{in.place.part(t, ty, i), in.whole, func(whole input) place { return in.choose(whole).part(t, ty, i) }}
}

func (in input) read(t *table, ty *typ) value {
	if in.has(spv.DecorationBuiltIn) {
		return value{ssa: in.reader.builtInInput(in.varying)}
	}
	slot, n := t.genericSlot(in.varying, ty), int(ty.ssa.Comps)
	if ty.ssa.Bits == 64 {
		return value{ssa: t.vector(n, func(c int) *ir.Value { return in.reader.wideInput(slot+2*uint32(c), ty.kind) })}
	}
	var v *ir.Value
	switch {
	case t.Shader.Stage == ir.Vertex:
		v = in.reader.attribute(slot, ty.kind, n)
	case in.has(spv.DecorationFlat) || ty.kind != ir.Float:
		v = t.fragmentInput(slot, ty.kind, n, nil)
	case in.barycentric != nil:
		v = t.fragmentInput(slot, ty.kind, n, in.barycentric)
	default:
		v = t.fragmentInput(slot, ty.kind, n, t.barycentric(&in.qualifiers, in.has(spv.DecorationCentroid), in.has(spv.DecorationSample)))
	}
	return value{ssa: t.resize(ty.kind, ty.ssa.Bits, v)}
}

// wideInput reads a scalar of 64 bits, which is never interpolated.
func (r *inputs) wideInput(slot uint32, kind ir.Kind) *ir.Value {
	if r.Shader.Stage == ir.Vertex {
		return r.bitcast(r.attribute(slot, kind, 2), 64)
	}
	return r.bitcast(r.fragmentInput(slot, kind, 2, nil), 64)
}

// A computed is a read-only place that holds a scalar.
type computed struct{ ssa *ir.Value }

func (computed) part(t *table, _ *typ, _ subscript) place {
	panic(t.invalid("the pointer has the wrong type"))
}

func (c computed) read(*table, *typ) value { return value{ssa: c.ssa} }
