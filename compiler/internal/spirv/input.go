package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A varying is a position in an input or output variable.
type varying struct {
	qualifiers
	slot uint64 // in a built-in, the element
}

func newVarying(q qualifiers) varying { return varying{q, 4*uint64(q.location) + uint64(q.component)} }

// at returns the position of part i of a varying of some type.
func (v varying) at(ty *typ, i int) varying {
	switch {
	case ty.op == spv.OpTypeStruct:
		location := v.slot / 4
		for k, m := range ty.members[:i+1] {
			if m.own.has(spv.DecorationLocation) {
				location = uint64(m.own.location)
			}
			if k < i {
				location += m.locations
			}
		}
		q := ty.members[i].own.inherit(&v.qualifiers)
		if q.has(spv.DecorationBuiltIn) {
			return varying{qualifiers: q}
		}
		return varying{q, 4*location + uint64(q.component)}
	case v.has(spv.DecorationBuiltIn):
		v.slot += uint64(i)
	case ty.op == spv.OpTypeVector:
		v.slot += uint64(i) * uint64(ty.elem.slots())
	default:
		v.slot += 4 * uint64(i) * ty.elem.locations
	}
	return v
}

// genericSlot returns the first slot of a scalar or vector that has a location.
// Only three or four components of 64 bits go on into a second one.
func (t *translator) genericSlot(v varying, ty *typ) uint32 {
	n := uint64(ty.slots())
	switch last := (v.slot + n - 1) / 4; {
	case ty.ssa.Bits < 16 || v.slot%4+min(n, 4) > 4 || ty.ssa.Bits == 64 && v.slot%2 != 0:
		panic(t.invalid("an %s does not fit a location", ty.op))
	case last >= ir.NumLocations:
		panic(fault.Limit.Errorf("location %d is past the last, %d", last, ir.NumLocations-1))
	}
	return uint32(v.slot)
}

// An input is a place in an input variable.
type input struct {
	varying
	// barycentric is where to interpolate, or nil if the qualifiers say.
	barycentric *ir.Value
}

func newInput(q qualifiers) input { return input{varying: newVarying(q)} }

func (in input) part(t *translator, ty *typ, i subscript) place {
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

func (in indexedInput) part(t *translator, ty *typ, i subscript) place {
	return indexedInput{in.place.part(t, ty, i), in.whole, func(whole input) place { return in.choose(whole).part(t, ty, i) }}
}

func (in input) read(t *translator, ty *typ) value {
	if in.has(spv.DecorationBuiltIn) {
		return value{ssa: t.builtInInput(in.varying)}
	}
	slot, n := t.genericSlot(in.varying, ty), int(ty.ssa.Comps)
	if ty.ssa.Bits == 64 {
		return value{ssa: t.vector(n, func(c int) *ir.Value { return t.wideInput(slot+2*uint32(c), ty.kind) })}
	}
	var v *ir.Value
	switch {
	case t.options.Stage == ir.Vertex:
		v = t.attribute(slot, ty.kind, n)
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
func (t *translator) wideInput(slot uint32, kind ir.Kind) *ir.Value {
	if t.options.Stage == ir.Vertex {
		return t.bitcast(t.attribute(slot, kind, 2), 64)
	}
	return t.bitcast(t.fragmentInput(slot, kind, 2, nil), 64)
}

// A computed is a read-only place that holds a scalar.
type computed struct{ ssa *ir.Value }

func (computed) part(t *translator, _ *typ, _ subscript) place {
	panic(t.invalid("the pointer has the wrong type"))
}

func (c computed) read(*translator, *typ) value { return value{ssa: c.ssa} }

func (t *translator) barycentric(q *qualifiers, centroid, sample bool) *ir.Value {
	s := ir.PerspectiveCenter
	if q.has(spv.DecorationNoPerspective) {
		s = ir.LinearCenter
	}
	if sample {
		s += ir.PerspectiveSample - ir.PerspectiveCenter
	} else if centroid {
		s += ir.PerspectiveCentroid - ir.PerspectiveCenter
	}
	return t.b.Sysval(s)
}

// fragmentInput reads n components, which are flat if barycentric is nil.
func (t *translator) fragmentInput(slot uint32, kind ir.Kind, n int, barycentric *ir.Value) *ir.Value {
	t.requireStage(ir.Fragment)
	if t.shader.Input(slot/4) == nil {
		t.shader.Inputs = append(t.shader.Inputs, ir.Input{Location: slot / 4, Kind: kind})
	}
	if barycentric == nil {
		return t.b.Emit(ir.OpLoadInput, ir.Word.Vector(n), ir.Attr{Base: slot})
	}
	return t.b.Emit(ir.OpInterpolate, ir.Word.Vector(n), ir.Attr{Base: slot}, barycentric)
}

func (t *translator) interpolateAt(op spv.GLSL) value {
	p, ty := t.pointer(firstArg)
	in, direct := p.(input)
	indexed, ok := p.(indexedInput)
	if ok {
		in = indexed.whole
	} else if !direct {
		panic(t.invalid("%s of something other than an input", op))
	}
	in.barycentric = t.barycentric(&in.qualifiers, op == spv.GLSLInterpolateAtCentroid, false)
	if op != spv.GLSLInterpolateAtCentroid {
		centre, offset := in.barycentric, t.ssa(firstArg+1)
		if op == spv.GLSLInterpolateAtSample {
			offset = t.ringAt(ringSampleOffsets, t.scalar(firstArg+1), 8).emit(t, ir.OpLoadBuffer, ir.Word.Vector(2), 0, nil)
		}
		offset = t.convert(ir.OpF2F, 32, offset)
		for c, along := range []ir.Op{ir.OpDdxFine, ir.OpDdyFine} {
			in.barycentric = t.add(t.mul(t.b.Emit(along, centre.Type, ir.Attr{}, centre), t.extract(offset, c)), in.barycentric)
		}
	}
	if direct {
		return t.load(in, ty)
	}
	return t.load(indexed.choose(in), ty)
}
