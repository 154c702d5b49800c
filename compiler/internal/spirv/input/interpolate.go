package input

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/memory"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/ring"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

func barycentric(t *value.Table, q *value.Qualifiers, centroid, sample bool) *ir.Value {
	s := ir.PerspectiveCenter
	if q.Has(spv.DecorationNoPerspective) {
		s = ir.LinearCenter
	}
	if sample {
		s += ir.PerspectiveSample - ir.PerspectiveCenter
	} else if centroid {
		s += ir.PerspectiveCentroid - ir.PerspectiveCenter
	}
	return t.Sysval(s)
}

// point returns the barycentric pair at which an input is interpolated.
func (in *place) point(t *value.Table) *ir.Value {
	if in.barycentric != nil {
		return in.barycentric
	}
	return barycentric(t, &in.Qualifiers, in.Has(spv.DecorationCentroid), in.Has(spv.DecorationSample))
}

func declareInput(t *value.Table, slot uint32, kind ir.Kind) {
	t.RequireStage(ir.Fragment)
	if t.Shader.Input(slot/4) == nil {
		t.Shader.Inputs = append(t.Shader.Inputs, ir.Input{Location: slot / 4, Kind: kind})
	}
}

// fragmentInput reads n components, which are flat if barycentric is nil.
func fragmentInput(t *value.Table, slot uint32, kind ir.Kind, n int, barycentric *ir.Value) *ir.Value {
	declareInput(t, slot, kind)
	if barycentric == nil {
		return t.Emit(ir.OpLoadInput, ir.Word.Vector(n), ir.Attr{Base: slot})
	}
	return t.Emit(ir.OpInterpolate, ir.Word.Vector(n), ir.Attr{Base: slot}, barycentric)
}

// InterpolateAt translates an extended instruction that reads an input elsewhere in
// the pixel. Its own operands start at firstArg.
func InterpolateAt(t *value.Table, op spv.GLSL, firstArg int) value.Value {
	p, ty := memory.Pointer(t, firstArg)
	in, direct := p.(place)
	indexed, ok := p.(indexedInput)
	if ok {
		in = indexed.whole
	} else if !direct {
		panic(t.Invalid("interpolation of something other than an input"))
	}
	in.barycentric = barycentric(t, &in.Qualifiers, op == spv.GLSLInterpolateAtCentroid, false)
	if op != spv.GLSLInterpolateAtCentroid {
		centre, offset := in.barycentric, t.SSA(firstArg+1)
		if op == spv.GLSLInterpolateAtSample {
			offset = in.reader.Rings.At(ring.SampleOffsets, t.Scalar(firstArg+1), 8).Emit(t, ir.OpLoadBuffer, ir.Word.Vector(2), 0, nil)
		}
		offset = t.Convert(ir.OpF2F, 32, offset)
		for c, along := range []ir.Op{ir.OpDdxFine, ir.OpDdyFine} {
			in.barycentric = t.Add(t.Mul(t.Emit(along, centre.Type, ir.Attr{}, centre), t.Extract(offset, c)), in.barycentric)
		}
	}
	if direct {
		return t.Load(in, ty)
	}
	return t.Load(indexed.choose(in), ty)
}
