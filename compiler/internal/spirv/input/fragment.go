package input

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/varying"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// IsHelper reads whether the invocation is a helper.
func IsHelper(t *value.Table) *ir.Value {
	t.RequireStage(ir.Fragment)
	return t.Emit(ir.OpIsHelper, ir.Bool, ir.Attr{})
}

func (r *Reader) fragmentBuiltIn(in varying.Position) *ir.Value {
	switch in.BuiltIn {
	case spv.BuiltInFragCoord:
		return r.Vec(r.Sysval(ir.FragCoordX), r.Sysval(ir.FragCoordY), r.fragmentDepth(),
			r.ALU(ir.OpFRcp, r.Sysval(ir.FragCoordW)))
	case spv.BuiltInFrontFacing:
		return r.Sysval(ir.FrontFacing)
	case spv.BuiltInSampleId:
		return r.Sysval(ir.SampleID)
	case spv.BuiltInShadingRateKHR:
		return r.Sysval(ir.ShadingRate)
	case spv.BuiltInFragSizeEXT:
		return r.fragmentSize()
	case spv.BuiltInFragInvocationCountEXT:
		if r.shadesSamples() {
			panic(fault.Unsupported.Errorf("built-in %s, with sample shading", in.BuiltIn))
		}
		return r.Word(1)
	case spv.BuiltInFullyCoveredEXT:
		return r.IsNonZero(r.Sysval(ir.FullyCovered))
	case spv.BuiltInSamplePosition:
		return r.ALU(ir.OpFFract, r.Sysvals(ir.FragCoordX, 2))
	case spv.BuiltInSampleMask:
		return r.sampleMask()
	case spv.BuiltInHelperInvocation:
		return IsHelper(r.Table)
	case spv.BuiltInLayer:
		return fragmentInput(r.Table, ir.SlotLayer, ir.Int, 1, nil)
	case spv.BuiltInViewportIndex:
		return fragmentInput(r.Table, ir.SlotViewport, ir.Int, 1, nil)
	case spv.BuiltInPrimitiveId:
		return fragmentInput(r.Table, varying.SlotPrimitiveID, ir.Int, 1, nil)
	case spv.BuiltInPointCoord:
		return fragmentInput(r.Table, varying.SlotPointCoord, ir.Float, 2, r.Sysval(ir.PerspectiveCenter))
	case spv.BuiltInClipDistance:
		return fragmentInput(r.Table, ir.SlotDistance+distance(in.Slot), ir.Float, 1, r.Sysval(ir.PerspectiveCenter))
	case spv.BuiltInCullDistance:
		return fragmentInput(r.Table, varying.SlotCullDistance+distance(in.Slot), ir.Float, 1, r.Sysval(ir.PerspectiveCenter))
	}
	return nil
}

// fragmentDepth returns FragCoord's z, corrected for [isa.Features.SkewedCoarseDepth].
func (r *Reader) fragmentDepth() *ir.Value {
	z := r.Sysval(ir.FragCoordZ)
	if !r.State.CoarseShading || !r.Features.SkewedCoarseDepth {
		return z
	}
	const twoPixelsWide = 1 << 2
	isWide := r.IsNonZero(r.WithInt(ir.OpIAnd, r.Sysval(ir.ShadingRate), twoPixelsWide))
	slope := r.Emit(ir.OpDdxFine, ir.Word, ir.Attr{}, z)
	return r.Select(isWide, r.Add(r.Times(slope, 1.0/16), z), z)
}

// fragmentSize returns how many pixels the fragment covers each way.
func (r *Reader) fragmentSize() *ir.Value {
	rate := r.Sysval(ir.ShadingRate)
	exponents := r.Vec(r.Shift(ir.OpUShr, rate, 2), r.WithInt(ir.OpIAnd, rate, 3))
	return r.ALU(ir.OpIShl, r.IntLike(exponents, 1), exponents)
}

// sampleMask returns the samples that the invocation stands for. The hardware
// gives all that the primitive covers in the pixel.
func (r *Reader) sampleMask() *ir.Value {
	covered := r.Sysval(ir.SampleMaskIn)
	if !r.shadesSamples() {
		return covered
	}
	return r.ALU(ir.OpIAnd, covered, r.ALU(ir.OpIShl, r.Word(1), r.Sysval(ir.SampleID)))
}

// shadesSamples reports whether the shader runs once for each sample, because the
// pipeline says so or because it has an input that differs between them.
func (r *Reader) shadesSamples() bool {
	for _, variable := range r.Module.Variables(spv.StorageClassInput) {
		q := r.Qualifiers(variable)
		if isPerSample(&q) || hasPerSampleMember(r.Pointee(r.Type(r.Module.Definition(variable).Type))) {
			return true
		}
	}
	return r.State.SampleShading
}

func isPerSample(q *value.Qualifiers) bool {
	return q.Has(spv.DecorationSample) || q.Has(spv.DecorationBuiltIn) && (q.BuiltIn == spv.BuiltInSampleId || q.BuiltIn == spv.BuiltInSamplePosition)
}

func hasPerSampleMember(ty *value.Type) bool {
	for ty.IsArray() {
		ty = ty.Elem
	}
	for _, m := range ty.Members {
		if isPerSample(&m.Own) {
			return true
		}
	}
	return false
}

// distance checks the number of a clip or cull distance.
func distance(i uint64) uint32 {
	if i >= varying.MaxDistances {
		panic(fault.Limit.Errorf("more than %d clip and cull distances", varying.MaxDistances))
	}
	return uint32(i)
}
