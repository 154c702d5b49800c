package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

func (t *table) barycentric(q *qualifiers, centroid, sample bool) *ir.Value {
	s := ir.PerspectiveCenter
	if q.has(spv.DecorationNoPerspective) {
		s = ir.LinearCenter
	}
	if sample {
		s += ir.PerspectiveSample - ir.PerspectiveCenter
	} else if centroid {
		s += ir.PerspectiveCentroid - ir.PerspectiveCenter
	}
	return t.Sysval(s)
}

// fragmentInput reads n components, which are flat if barycentric is nil.
func (t *table) fragmentInput(slot uint32, kind ir.Kind, n int, barycentric *ir.Value) *ir.Value {
	t.requireStage(ir.Fragment)
	if t.Shader.Input(slot/4) == nil {
		t.Shader.Inputs = append(t.Shader.Inputs, ir.Input{Location: slot / 4, Kind: kind})
	}
	if barycentric == nil {
		return t.Emit(ir.OpLoadInput, ir.Word.Vector(n), ir.Attr{Base: slot})
	}
	return t.Emit(ir.OpInterpolate, ir.Word.Vector(n), ir.Attr{Base: slot}, barycentric)
}

// interpolateAt translates an extended instruction that reads an input elsewhere in
// the pixel. Its own operands start at firstArg.
func (t *table) interpolateAt(op spv.GLSL, firstArg int) value {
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
			offset = in.reader.rings.ringAt(ringSampleOffsets, t.scalar(firstArg+1), 8).emit(t, ir.OpLoadBuffer, ir.Word.Vector(2), 0, nil)
		}
		offset = t.convert(ir.OpF2F, 32, offset)
		for c, along := range []ir.Op{ir.OpDdxFine, ir.OpDdyFine} {
			in.barycentric = t.add(t.mul(t.Emit(along, centre.Type, ir.Attr{}, centre), t.extract(offset, c)), in.barycentric)
		}
	}
	if direct {
		return t.load(in, ty)
	}
	return t.load(indexed.choose(in), ty)
}
