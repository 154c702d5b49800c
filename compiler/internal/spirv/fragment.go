package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

func (t *translator) isHelper() *ir.Value {
	t.requireStage(ir.Fragment)
	return t.b.Emit(ir.OpIsHelper, ir.Bool, ir.Attr{})
}

func (t *translator) fragmentBuiltIn(in varying) *ir.Value {
	switch in.builtIn {
	case spv.BuiltInFragCoord:
		return t.vec(t.b.Sysval(ir.FragCoordX), t.b.Sysval(ir.FragCoordY), t.fragmentDepth(),
			t.alu(ir.OpFRcp, t.b.Sysval(ir.FragCoordW)))
	case spv.BuiltInFrontFacing:
		return t.b.Sysval(ir.FrontFacing)
	case spv.BuiltInSampleId:
		return t.b.Sysval(ir.SampleID)
	case spv.BuiltInShadingRateKHR:
		return t.b.Sysval(ir.ShadingRate)
	case spv.BuiltInBaryCoordKHR, spv.BuiltInBaryCoordNoPerspKHR:
		return t.weights(in)
	case spv.BuiltInSamplePosition:
		return t.alu(ir.OpFFract, t.sysvals(ir.FragCoordX, 2))
	case spv.BuiltInSampleMask:
		return t.sampleMask()
	case spv.BuiltInHelperInvocation:
		return t.isHelper()
	case spv.BuiltInLayer:
		return t.fragmentInput(ir.SlotLayer, ir.Int, 1, nil)
	case spv.BuiltInViewportIndex:
		return t.fragmentInput(ir.SlotViewport, ir.Int, 1, nil)
	case spv.BuiltInPrimitiveId:
		return t.fragmentInput(slotPrimitiveID, ir.Int, 1, nil)
	case spv.BuiltInPointCoord:
		return t.fragmentInput(slotPointCoord, ir.Float, 2, t.b.Sysval(ir.PerspectiveCenter))
	case spv.BuiltInClipDistance:
		return t.fragmentInput(ir.SlotDistance+t.distance(in.slot), ir.Float, 1, t.b.Sysval(ir.PerspectiveCenter))
	case spv.BuiltInCullDistance:
		return t.fragmentInput(slotCullDistance+t.distance(in.slot), ir.Float, 1, t.b.Sysval(ir.PerspectiveCenter))
	}
	return nil
}

// fragmentDepth returns FragCoord's z, corrected for [isa.Features.SkewedCoarseDepth].
func (t *translator) fragmentDepth() *ir.Value {
	z := t.b.Sysval(ir.FragCoordZ)
	if !t.state.CoarseShading || !t.options.Features.SkewedCoarseDepth {
		return z
	}
	const twoPixelsWide = 1 << 2
	isWide := t.isNonZero(t.with(ir.OpIAnd, t.b.Sysval(ir.ShadingRate), twoPixelsWide))
	slope := t.b.Emit(ir.OpDdxFine, ir.Word, ir.Attr{}, z)
	return t.choose(isWide, t.add(t.times(slope, 1.0/16), z), z)
}

// weights returns the barycentric coordinates. Those of the hardware are in the
// order of the vertices only for plain triangles.
func (t *translator) weights(in varying) *ir.Value {
	if t.state.OtherPrimitives {
		panic(fault.Unsupported.Errorf("built-in %s, unless the pipeline draws filled triangles whose first vertex provokes", in.builtIn))
	}
	if in.builtIn == spv.BuiltInBaryCoordNoPerspKHR {
		in.present |= 1 << spv.DecorationNoPerspective
	}
	ij := t.split(t.barycentric(&in.qualifiers, in.has(spv.DecorationCentroid), in.has(spv.DecorationSample)))
	return t.vec(t.thirdWeight(ij[0], ij[1]), ij[0], ij[1])
}

// sampleMask returns the samples that the invocation stands for. The hardware
// gives all that the primitive covers in the pixel.
func (t *translator) sampleMask() *ir.Value {
	covered := t.b.Sysval(ir.SampleMaskIn)
	if !t.shadesSamples() {
		return covered
	}
	return t.alu(ir.OpIAnd, covered, t.alu(ir.OpIShl, t.uint32(1), t.b.Sysval(ir.SampleID)))
}

// shadesSamples reports whether the shader runs once for each sample, because the
// pipeline says so or because it has an input that differs between them.
func (t *translator) shadesSamples() bool {
	for _, variable := range t.variables(spv.StorageClassInput) {
		q := t.qualifiers(variable.Result)
		if q.isPerSample() || t.pointee(t.typ(variable.Type)).hasPerSampleMember() {
			return true
		}
	}
	return t.state.SampleShading
}

func (q *qualifiers) isPerSample() bool {
	return q.has(spv.DecorationSample) || q.has(spv.DecorationBuiltIn) && (q.builtIn == spv.BuiltInSampleId || q.builtIn == spv.BuiltInSamplePosition)
}

func (ty *typ) hasPerSampleMember() bool {
	for ty.isArray() {
		ty = ty.elem
	}
	for _, m := range ty.members {
		if m.own.isPerSample() {
			return true
		}
	}
	return false
}

// distance checks the number of a clip or cull distance.
func (t *translator) distance(i uint64) uint32 {
	if i >= maxDistances {
		panic(fault.Limit.Errorf("more than %d clip and cull distances", maxDistances))
	}
	return uint32(i)
}
