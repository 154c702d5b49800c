// Package input reads a stage's inputs: vertex attributes, interpolated varyings and
// built-ins.
package input

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/memory"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/ring"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/varying"
	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A Reader reads a stage's input variables.
type Reader struct {
	*value.Table
	Rings    *ring.Set
	State    shader.Pipeline
	Loose    bool // there is no pipeline, and the state is zero
	Robust   shader.Robustness
	Features isa.Features
	// ViewIsDevice makes the index of the view read as that of the device.
	ViewIsDevice bool
	// Rectangular says that the tessellation domain is no triangle.
	Rectangular bool
	// Tiled says that the lanes of a quad are a square of their workgroup, not a row.
	Tiled bool
}

// A place is one in an input variable.
type place struct {
	varying.Position
	reader *Reader
	// barycentric is where to interpolate, or nil if the qualifiers say.
	barycentric *ir.Value
	// vertex is one more than that of a per-vertex input, once it has been chosen.
	vertex uint64
}

// Variable returns the place of an input variable.
func (r *Reader) Variable(ty *value.Type, q value.Qualifiers) value.Place {
	if p, inRing := r.Rings.Input(ty, q); inRing {
		return p
	}
	if q.Has(spv.DecorationBuiltIn) && q.BuiltIn == spv.BuiltInBaryCoordNoPerspKHR {
		q.Present |= 1 << spv.DecorationNoPerspective
	}
	return place{Position: varying.At(q), reader: r}
}

func (in place) Part(t *value.Table, ty *value.Type, i value.Subscript) value.Place {
	t.Spend(len(ty.Members) / 8)
	if i.SSA == nil && uint64(i.N) < uint64(ty.Length) && (ty.HasParts() || !in.Has(spv.DecorationBuiltIn)) {
		if in.PerVertex && in.vertex == 0 {
			in.vertex = 1 + uint64(i.N)
			return in
		}
		in.Position = in.Position.Part(ty, int(i.N))
		return in
	}
	choose := func(in place) value.Place {
		v := t.Load(in, ty)
		if ty.Op == spv.OpTypeVector {
			return computed{t.ExtractAt(v.SSA, i)}
		}
		return memory.Snapshot(t, v).Part(t, ty, i)
	}
	return indexedInput{choose(in), in, choose}
}

// An indexedInput is a place in a copy of some input, all of which has been read
// so that it can be indexed at run time.
type indexedInput struct {
	value.Place
	whole place
	// choose finds the same place in another reading of the whole.
	choose func(place) value.Place
}

func (in indexedInput) Part(t *value.Table, ty *value.Type, i value.Subscript) value.Place {
	return indexedInput{in.Place.Part(t, ty, i), in.whole, func(whole place) value.Place { return in.choose(whole).Part(t, ty, i) }}
}

func (in place) Read(t *value.Table, ty *value.Type) value.Value {
	switch {
	case in.isWeights():
		return value.Value{SSA: in.reader.weights(in.point(t))}
	case in.Has(spv.DecorationBuiltIn):
		return value.Value{SSA: in.reader.builtInInput(in.Position)}
	}
	slot, n := varying.Slot(t, in.Position, ty), int(ty.SSA.Comps)
	if in.vertex != 0 {
		return value.Value{SSA: atVertex(t, slot, ty, in.vertex-1)}
	}
	if ty.SSA.Bits == 64 {
		return value.Value{SSA: t.Vector(n, func(c int) *ir.Value { return in.reader.wideInput(slot+2*uint32(c), ty.Kind) })}
	}
	var v *ir.Value
	switch {
	case t.Shader.Stage == ir.Vertex:
		v = in.reader.attribute(slot, ty.Kind, n)
	case in.Has(spv.DecorationFlat) || ty.Kind != ir.Float:
		v = fragmentInput(t, slot, ty.Kind, n, nil)
	default:
		v = fragmentInput(t, slot, ty.Kind, n, in.point(t))
	}
	return value.Value{SSA: t.Resize(ty.Kind, ty.SSA.Bits, v)}
}

// wideInput reads a scalar of 64 bits, which is never interpolated.
func (r *Reader) wideInput(slot uint32, kind ir.Kind) *ir.Value {
	if r.Shader.Stage == ir.Vertex {
		return r.Bitcast(r.attribute(slot, kind, 2), 64)
	}
	return r.Bitcast(fragmentInput(r.Table, slot, kind, 2, nil), 64)
}

// A computed is a read-only place that holds a scalar.
type computed struct{ scalar *ir.Value }

func (computed) Part(t *value.Table, _ *value.Type, _ value.Subscript) value.Place {
	panic(t.Invalid("the pointer has the wrong type"))
}

func (c computed) Read(*value.Table, *value.Type) value.Value { return value.Value{SSA: c.scalar} }
