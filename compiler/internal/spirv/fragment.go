package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

func (t *table) isHelper() *ir.Value {
	t.requireStage(ir.Fragment)
	return t.Emit(ir.OpIsHelper, ir.Bool, ir.Attr{})
}

func (r *inputs) fragmentBuiltIn(in varying) *ir.Value {
	switch in.builtIn {
	case spv.BuiltInFragCoord:
		return r.vec(r.Sysval(ir.FragCoordX), r.Sysval(ir.FragCoordY), r.fragmentDepth(),
			r.alu(ir.OpFRcp, r.Sysval(ir.FragCoordW)))
	case spv.BuiltInFrontFacing:
		return r.Sysval(ir.FrontFacing)
	case spv.BuiltInSampleId:
		return r.Sysval(ir.SampleID)
	case spv.BuiltInShadingRateKHR:
		return r.Sysval(ir.ShadingRate)
	case spv.BuiltInBaryCoordKHR, spv.BuiltInBaryCoordNoPerspKHR:
		return r.weights(in)
	case spv.BuiltInSamplePosition:
		return r.alu(ir.OpFFract, r.sysvals(ir.FragCoordX, 2))
	case spv.BuiltInSampleMask:
		return r.sampleMask()
	case spv.BuiltInHelperInvocation:
		return r.isHelper()
	case spv.BuiltInLayer:
		return r.fragmentInput(ir.SlotLayer, ir.Int, 1, nil)
	case spv.BuiltInViewportIndex:
		return r.fragmentInput(ir.SlotViewport, ir.Int, 1, nil)
	case spv.BuiltInPrimitiveId:
		return r.fragmentInput(slotPrimitiveID, ir.Int, 1, nil)
	case spv.BuiltInPointCoord:
		return r.fragmentInput(slotPointCoord, ir.Float, 2, r.Sysval(ir.PerspectiveCenter))
	case spv.BuiltInClipDistance:
		return r.fragmentInput(ir.SlotDistance+distance(in.slot), ir.Float, 1, r.Sysval(ir.PerspectiveCenter))
	case spv.BuiltInCullDistance:
		return r.fragmentInput(slotCullDistance+distance(in.slot), ir.Float, 1, r.Sysval(ir.PerspectiveCenter))
	}
	return nil
}

// fragmentDepth returns FragCoord's z, corrected for [isa.Features.SkewedCoarseDepth].
func (r *inputs) fragmentDepth() *ir.Value {
	z := r.Sysval(ir.FragCoordZ)
	if !r.state.CoarseShading || !r.features.SkewedCoarseDepth {
		return z
	}
	const twoPixelsWide = 1 << 2
	isWide := r.isNonZero(r.with(ir.OpIAnd, r.Sysval(ir.ShadingRate), twoPixelsWide))
	slope := r.Emit(ir.OpDdxFine, ir.Word, ir.Attr{}, z)
	return r.choose(isWide, r.add(r.times(slope, 1.0/16), z), z)
}

// weights returns the barycentric coordinates. Those of the hardware are in the
// order of the vertices only for plain triangles.
func (r *inputs) weights(in varying) *ir.Value {
	if r.state.OtherPrimitives {
		panic(fault.Unsupported.Errorf("built-in %s, unless the pipeline draws filled triangles whose first vertex provokes", in.builtIn))
	}
	if in.builtIn == spv.BuiltInBaryCoordNoPerspKHR {
		in.present |= 1 << spv.DecorationNoPerspective
	}
	ij := r.Split(r.barycentric(&in.qualifiers, in.has(spv.DecorationCentroid), in.has(spv.DecorationSample)))
	return r.vec(r.thirdWeight(ij[0], ij[1]), ij[0], ij[1])
}

// sampleMask returns the samples that the invocation stands for. The hardware
// gives all that the primitive covers in the pixel.
func (r *inputs) sampleMask() *ir.Value {
	covered := r.Sysval(ir.SampleMaskIn)
	if !r.shadesSamples() {
		return covered
	}
	return r.alu(ir.OpIAnd, covered, r.alu(ir.OpIShl, r.uint32(1), r.Sysval(ir.SampleID)))
}

// shadesSamples reports whether the shader runs once for each sample, because the
// pipeline says so or because it has an input that differs between them.
func (r *inputs) shadesSamples() bool {
	for _, variable := range r.module.variables(spv.StorageClassInput) {
		q := r.qualifiers(variable.Result)
		if isPerSample(&q) || hasPerSampleMember(r.pointee(r.typ(variable.Type))) {
			return true
		}
	}
	return r.state.SampleShading
}

func isPerSample(q *qualifiers) bool {
	return q.has(spv.DecorationSample) || q.has(spv.DecorationBuiltIn) && (q.builtIn == spv.BuiltInSampleId || q.builtIn == spv.BuiltInSamplePosition)
}

func hasPerSampleMember(ty *typ) bool {
	for ty.isArray() {
		ty = ty.elem
	}
	for _, m := range ty.members {
		if isPerSample(&m.own) {
			return true
		}
	}
	return false
}

// distance checks the number of a clip or cull distance.
func distance(i uint64) uint32 {
	if i >= maxDistances {
		panic(fault.Limit.Errorf("more than %d clip and cull distances", maxDistances))
	}
	return uint32(i)
}
